// The arguments of `exec`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crewd/base/json.hpp"
#include "crewd/config/autonomy.hpp"
#include "crewd/config/paths.hpp"

namespace crewd::workbench {

struct ExecArguments {
  std::string command;
  std::string workdir;
  std::string reason;
  config::Environment variables;
  std::vector<std::string> hosts;
  bool terminal = false;
  bool network = false;
  bool elevated = false;
  bool background = false;
  Duration background_after{};
  std::optional<Duration> timeout;
};

[[nodiscard]] Result<std::vector<std::string>> read_call_hosts(const Json& arguments);
[[nodiscard]] Result<ExecArguments> read_exec_arguments(const Json& arguments, const config::Autonomy& autonomy);

}  // namespace crewd::workbench
