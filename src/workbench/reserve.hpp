// Reserve: disk space that is held back while commands run, and given up when they have filled the rest, so that the
// database can still be written. Use from the event loop only.
#pragma once

#include "crewd/base/async.hpp"
#include "crewd/base/files.hpp"

namespace crewd::workbench {

class Reserve {
 public:
  explicit Reserve(const fs::path& own) : file_(own / "reserve") {}

  /// Takes as much as it should and can, and leaves a command enough to clean up with.
  Task<> hold();
  /// Whether it is all the room that is left.
  [[nodiscard]] bool is_needed() const;
  void release();

 private:
  fs::path file_;
  bool held_ = false;
};

}  // namespace crewd::workbench
