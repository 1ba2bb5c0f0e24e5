// Bringing the worker to a machine that has only `sh`. The gateway sends the program that it is itself running, with
// the libraries and the loader that it runs on, so no version of anything there matters. Use from the event loop only.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "crewd/base/result.hpp"
#include "crewd/base/task.hpp"
#include "crewd/config/backend.hpp"

namespace crewd::workbench {

/// The input and output of a route.
struct ShellPipe {
  std::function<Task<std::string>()> read;  ///< Empty at the end.
  std::function<Task<Result<>>(std::string)> write;
};

struct Delivered {
  std::string root;   ///< As in Sharing.
  std::string shell;  ///< bash, or else sh.
};

/// Afterwards the pipe is the worker's, and none of what that says has been read. An error without a message means that
/// the shell has ended. Over SSH, workbenches with the same `key` get the same root, one after another.
Task<Result<Delivered>> deliver_worker(ShellPipe pipe, const config::Backend& backend, std::string key);

}  // namespace crewd::workbench
