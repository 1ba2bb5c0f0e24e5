// One configured server over time: started for a call, stopped when idle, started again after a crash. Its list of
// tools outlives the process and the gateway. Use from the event loop only.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "crewd/store/writer.hpp"

#include "session.hpp"

namespace crewd::mcp {

class Server : public std::enable_shared_from_this<Server> {
 public:
  Server(const Needs& needs, store::Writer& writer, config::McpServer settings);

  [[nodiscard]] const config::McpServer& settings() const { return settings_; }
  [[nodiscard]] const std::vector<RemoteTool>& tools() const { return tools_; }
  /// Counts the changes to tools(); 0 while they are unknown.
  [[nodiscard]] int listing() const { return listing_; }

  /// False while it waits for its first login. A new login ends the pause after a failure.
  Task<bool> is_admitted();
  /// Starts the server if its tools are unknown, unless it has failed too recently.
  void discover();
  /// Waits for the first attempt at that, and for no later one.
  Task<> first_listing();
  /// `name` is the model's. The caller keeps the server alive.
  Task<agent::ToolResult> call(const std::string& name, const Json& arguments);
  /// It stops as soon as no call is running.
  void retire();

 private:
  static Task<> serve(std::shared_ptr<Server> self);
  void start();
  Task<Result<>> hold_session();
  Task<Result<>> update_tools(Session& session);
  Task<Answer> ask(const RemoteTool& tool, const Json& arguments);

  Needs needs_;
  store::Writer& writer_;
  config::McpServer settings_;
  std::vector<RemoteTool> tools_;
  int listing_ = 0;
  bool list_is_stale_ = true;

  bool running_ = false;
  bool retired_ = false;
  std::shared_ptr<Session> session_;  ///< Null until it is open.
  int calls_ = 0;
  Duration last_used_{};
  Duration first_wait_ends_{};

  std::optional<Time> signed_in_at_;  ///< Unset until it has been looked up.
  std::string trouble_;
  int failures_ = 0;
  Duration next_discovery_{};
  Signal changed_;
};

}  // namespace crewd::mcp
