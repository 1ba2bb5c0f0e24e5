// Git, run on a repository of our own. It reads no config but ours, so no hook or filter of a folder's ever runs.
// Every call blocks.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

#include "crewd/base/files.hpp"

namespace crewd::undo {

/// One running command. The first failure sticks: after it, reads give nothing and writes are dropped.
class Git {
 public:
  Git(const fs::path& repository, std::vector<std::string> arguments, const fs::path& work_tree = {});
  ~Git();
  Git(const Git&) = delete;
  Git& operator=(const Git&) = delete;

  void write(std::string_view bytes);
  /// Without the `end`.
  std::string read_until(char end);
  /// At least one byte, unless it has failed.
  std::string read_some(std::size_t most);
  /// Closes its input, and returns the rest of its output. Any exit code but 0 is a failure.
  Result<std::string> finish();
  [[nodiscard]] bool failed() const { return failure_.has_value(); }

 private:
  bool receive();
  void stop(std::string why);

  std::string name_;
  pid_t pid_ = 0;
  Descriptor socket_;
  Descriptor errors_;
  std::string received_;
  std::optional<std::string> failure_;
};

}  // namespace crewd::undo
