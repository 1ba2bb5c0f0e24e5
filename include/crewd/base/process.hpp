// A child process in a group of its own, with pipes and no other descriptor of ours. The whole group is killed when
// the Process is destroyed or the gateway dies, however it dies. Use from the event loop only.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "crewd/base/environment.hpp"
#include "crewd/base/result.hpp"
#include "crewd/base/task.hpp"

namespace crewd {

struct Launch {
  /// The program, looked up in the PATH of `environment`, and its arguments.
  std::vector<std::string> command;
  Environment environment;          ///< All of it: nothing is inherited.
  std::filesystem::path directory;  ///< Empty for the gateway's.
  /// Standard error gets a pipe of its own, which must then be drained. Otherwise it joins standard output.
  bool separate_errors = false;
  /// Standard input is /dev/null rather than a pipe.
  bool no_input = false;
};

/// One coroutine at a time may wait in each method. The Process must outlive those waits.
class Process {
 public:
  [[nodiscard]] static Result<std::unique_ptr<Process>> start(const boost::asio::any_io_executor& executor,
                                                              const Launch& launch);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// The next bytes of standard output; empty at its end.
  Task<std::string> read();
  Task<std::string> read_errors();
  /// Fails once the child has closed its input.
  Task<Result<>> write(std::string bytes);
  void close_input();
  /// The exit code, or 128 plus the signal that ended it. The rest of its group lives on until kill().
  Task<int> wait();
  /// Sends the program, and not the rest of its group, SIGTERM.
  void terminate();
  /// Kills the group at once.
  void kill();

 private:
  struct State;
  explicit Process(std::shared_ptr<State> state) : state_(std::move(state)) {}

  std::shared_ptr<State> state_;
};

/// The executable that a name stands for in this PATH; empty when there is none.
[[nodiscard]] std::filesystem::path find_program(const std::string& name, const Environment& environment);

}  // namespace crewd
