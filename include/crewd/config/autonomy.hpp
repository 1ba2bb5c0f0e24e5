// How much each agent may do unasked: tools.exec, tools.elevated, tools.fs and sandbox, and crewd.json's ladder.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/clock.hpp"

namespace crewd::config {

struct Backend;

/// Strictest first.
enum class ExecMode {
  deny,
  allowlist,   ///< Only what a standing rule covers.
  ask_always,  ///< Every command needs approval.
  ask,         ///< What no standing rule covers needs approval.
  sandbox,     ///< Runs in the sandbox.
  full,        ///< Runs on the host.
};

enum class WorkspaceAccess { none, read_only, read_write };

struct CommandRule {
  std::string command;               ///< The leading arguments, as in a shell: "npm install".
  std::vector<std::string> secrets;  ///< Names of the gateway's variables.
};

struct Autonomy {
  int level = 3;  ///< The highest step of the ladder that it may take.
  ExecMode exec = ExecMode::sandbox;
  WorkspaceAccess workspace = WorkspaceAccess::read_write;
  bool main_keeps_workspace = false;  ///< `workspace` does not hold in the main session.
  bool workspace_only = false;        ///< No other folder can be granted.
  bool elevated = true;
  /// To ask for the host, the sender must be on each of these lists. "*" is anyone.
  std::vector<std::vector<std::string>> elevated_for;

  std::shared_ptr<const Backend> backend;  ///< Null for this machine's own sandbox.

  Duration timeout = 30min;
  Duration background_after = 10s;
  bool notify_on_exit = true;
  /// For all that runs in one workbench. 0 MB is half of the machine's memory.
  std::int64_t memory_mb = 0;
  std::int64_t processes = 1024;

  /// Where its commands may go, as host_entry() gives them.
  std::vector<std::string> hosts;
  bool reaches_registries = true;  ///< Those of the user's package managers, besides `hosts`.
  /// By the name of the gateway's variable: the hosts that it may be sent to.
  std::map<std::string, std::vector<std::string>, std::less<>> secrets;

  std::vector<CommandRule> rules;
  /// "@main", "@delete-branch", "@release", "@force-push", or a command's leading arguments.
  std::vector<std::string> confirm;
  std::vector<std::string> main_branches;
  /// Names of the gateway's variables that every command is given.
  std::vector<std::string> pass_env;
  /// MCP tools that need no approval, in lower case; "*" stands for any text.
  std::vector<std::string> mcp_tools;
};

/// "api.example.com", "*.example.org", "localhost:5432" or "*", in lower case. Absent when it is none of these.
[[nodiscard]] std::optional<std::string> host_entry(std::string_view written);

struct Autonomies {
  std::map<std::string, Autonomy, std::less<>> by_agent;

  /// An agent that is not listed may do nothing but read.
  [[nodiscard]] const Autonomy& of(std::string_view agent) const {
    static const Autonomy least{.level = 0, .exec = ExecMode::deny};
    const auto found = by_agent.find(agent);
    return found == by_agent.end() ? least : found->second;
  }
};

}  // namespace crewd::config
