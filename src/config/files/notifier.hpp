// Wakes when something may have happened to one of some files. Use from the event loop only.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "crewd/base/task.hpp"

namespace crewd::config {

class Notifier {
 public:
  Notifier();
  ~Notifier();
  Notifier(const Notifier&) = delete;
  Notifier& operator=(const Notifier&) = delete;

  /// Listens for these files from now on. False when the system cannot, and the caller must poll.
  Task<bool> arm(const std::vector<std::filesystem::path>& files);
  /// Returns after an event since arm(). Arm again then, as the way to a file may have changed.
  Task<> wait();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace crewd::config
