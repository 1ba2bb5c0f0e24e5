// The tools of MCP servers. A server runs only from a call until it has been idle for a while; in between, its list of
// tools comes from the store. Use from the event loop only.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "crewd/mcp/needs.hpp"
#include "crewd/permissions/approvals.hpp"

namespace crewd::mcp {

class Server;

[[nodiscard]] store::Schema schema();

class Servers {
 public:
  Servers(const Needs& needs, store::Writer& writer, const config::Live& config, permissions::Approvals& approvals)
      : needs_(needs), writer_(writer), config_(config), approvals_(approvals) {}

  /// By server, then by name. It waits, for a bounded time, only for a server that has never listed its tools.
  Task<agent::Tools> tools();
  /// Servers that were changed or removed stop once their calls have ended; the others are left alone.
  void reload();

  /// Where set, it makes the pictures in a result fit for the turn's model.
  std::function<Task<>(const agent::Turn&, agent::ToolResult&)> fit_pictures;

 private:
  class ServerTool;
  struct Entry {
    std::shared_ptr<Server> server;
    int listing = 0;  ///< Which of the server's lists `tools` was made from.
    agent::Tools tools;
    std::size_t bytes = 0;  ///< Of their schemas.
    bool on_demand = false;
  };

  /// The small catalogs go in every request, as far as they fit.
  void choose_on_demand();
  Task<agent::ToolResult> call(const agent::Call& call, std::string prefix, std::string tool);

  Needs needs_;
  store::Writer& writer_;
  const config::Live& config_;
  permissions::Approvals& approvals_;
  /// By the prefix of their tools' names.
  std::map<std::string, Entry> entries_;
};

}  // namespace crewd::mcp
