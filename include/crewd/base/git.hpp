// Git, run on a repository of our own or on none. It reads no config but ours, so no hook or filter of a folder's ever
// runs. Every call blocks.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

#include "crewd/base/files.hpp"

namespace crewd {

/// One running command. The first failure sticks: after it, reads give nothing and writes are dropped.
class Git {
 public:
  struct Setting {
    fs::path repository = "/dev/null";
    fs::path work_tree;  ///< Where it runs; empty for the repository.
    /// A .gitignore that is a FIFO would hold it for ever.
    std::chrono::seconds longest_silence{120};
    /// Where git is looked for. No agent can put a program in these.
    std::string programs = "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin:/run/current-system/sw/bin";
  };
  /// `diff` and `merge-file` report differences and conflicts with an exit code, beside their output.
  enum class Exit { zero, any_with_output };

  Git(const Setting& setting, std::vector<std::string> arguments);
  ~Git();
  Git(const Git&) = delete;
  Git& operator=(const Git&) = delete;

  void write(std::string_view bytes);
  /// Without the `end`.
  std::string read_until(char end);
  /// At least one byte, unless it has failed.
  std::string read_some(std::size_t most);
  /// Closes its input, and returns the rest of its output.
  Result<std::string> finish(Exit accepted = Exit::zero);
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

}  // namespace crewd
