// Starting another program. Use from any thread.
#pragma once

#include <string>
#include <vector>

#include <sys/types.h>

#include "crewd/base/files.hpp"

namespace crewd {

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

[[nodiscard]] Result<Pipe> open_pipe();

struct Program {
  /// Stands for /dev/null among the descriptors.
  static constexpr int no_stream = -1;

  std::vector<std::string> arguments;    ///< The first is its path.
  std::vector<std::string> environment;  ///< "NAME=value"; it gets no others.
  fs::path directory;                    ///< Empty for ours.
  std::vector<int> descriptors;          ///< They become its 0, 1 and so on; it gets no others.
  /// In place of `descriptors`: the terminal that controls it, and is its 0, 1 and 2.
  fs::path terminal;
};

/// It leads a session of its own, so a signal to `-pid` reaches its children too. An error is the system's cause alone.
[[nodiscard]] Result<pid_t> spawn(Program program);

/// The path of this process's own executable.
[[nodiscard]] fs::path running_program();

}  // namespace crewd
