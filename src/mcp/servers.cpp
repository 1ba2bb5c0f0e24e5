
#include "crewd/mcp/servers.hpp"

#include <algorithm>
#include <set>

#include "crewd/base/log.hpp"
#include "crewd/permissions/grants.hpp"

#include "server.hpp"

namespace crewd::mcp {

class Servers::ServerTool final : public agent::Tool {
 public:
  ServerTool(Servers& servers, std::string prefix, model::ToolSpec spec)
      : servers_(servers), prefix_(std::move(prefix)), spec_(std::move(spec)) {}

  [[nodiscard]] const model::ToolSpec& spec() const override { return spec_; }
  [[nodiscard]] bool on_demand(const agent::Turn& /*turn*/) const override {
    const auto entry = servers_.entries_.find(prefix_);
    return entry != servers_.entries_.end() && entry->second.on_demand;
  }
  Task<agent::ToolResult> run(const agent::Call& call) override { return servers_.call(call, prefix_, spec_.name); }

 private:
  Servers& servers_;
  std::string prefix_;
  model::ToolSpec spec_;
};

store::Schema schema() {
  return {"tools.mcp",
          {"CREATE TABLE mcp_tools (server TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, tools TEXT NOT NULL);"}};
}

void Servers::reload() {
  std::map<std::string, Entry> earlier = std::exchange(entries_, {});
  for (const config::McpServer& settings : config_.get()->mcp->servers) {
    const std::string prefix = name_prefix(settings.name);
    const auto same = earlier.find(prefix);
    if (entries_.contains(prefix)) {
      log::warn("The MCP server \"{}\" is left out: another's tools start with {} too. Rename one.", settings.name,
                prefix);
    } else if (same != earlier.end() && same->second.server->settings() == settings) {
      entries_.insert(earlier.extract(same));
    } else {
      entries_[prefix].server = std::make_shared<Server>(needs_, writer_, settings);
    }
  }
  for (const auto& [prefix, entry] : earlier) entry.server->retire();
}

Task<agent::Tools> Servers::tools() {
  // A copy, since a reload may come while this waits.
  std::vector<std::shared_ptr<Server>> servers;
  for (const auto& [prefix, entry] : entries_) servers.push_back(entry.server);
  std::set<std::shared_ptr<Server>> left_out;
  for (const auto& server : servers) {
    if (co_await server->is_admitted()) {
      server->discover();
    } else {
      left_out.insert(server);
    }
  }
  for (const auto& server : servers) co_await server->first_listing();

  agent::Tools all;
  for (auto& [prefix, entry] : entries_) {
    if (left_out.contains(entry.server)) continue;
    if (std::exchange(entry.listing, entry.server->listing()) != entry.server->listing()) {
      entry.tools.clear();
      entry.bytes = 0;
      for (const RemoteTool& tool : entry.server->tools()) {
        entry.tools.push_back(std::make_shared<ServerTool>(*this, prefix, tool.spec));
        entry.bytes += tool.spec.name.size() + tool.spec.description.size() + tool.spec.parameters.size();
      }
    }
    all.insert(all.end(), entry.tools.begin(), entry.tools.end());
  }
  choose_on_demand();
  co_return all;
}

void Servers::choose_on_demand() {
  constexpr std::size_t most_bytes_in_requests = 16'000;
  std::vector<Entry*> smallest_first;
  for (auto& [prefix, entry] : entries_) smallest_first.push_back(&entry);
  std::ranges::sort(smallest_first, {},
                    [](const Entry* entry) { return std::tie(entry->bytes, entry->server->settings().name); });
  std::size_t bytes = 0;
  for (Entry* entry : smallest_first) {
    bytes += entry->bytes;
    entry->on_demand = bytes > most_bytes_in_requests;
  }
}

Task<agent::ToolResult> Servers::call(const agent::Call& call, std::string prefix, std::string tool) {
  permissions::Request request{.tool = tool,
                               .summary = "use a tool of an MCP server",
                               .action = tool + ' ' + to_text(call.arguments),
                               .always = permissions::Allowance{permissions::tool_allowance, tool}};
  if (auto held = co_await approvals_.clear(call, std::move(request))) co_return std::move(*held);
  // Looked up now, so that a turn which began before a reload cannot start a server that the reload has removed.
  const auto entry = entries_.find(prefix);
  if (entry == entries_.end())
    co_return agent::ToolResult::error("Its MCP server has been removed from the configuration.");
  const std::shared_ptr<Server> server = entry->second.server;
  server->discover();
  co_await server->first_listing();
  agent::ToolResult result = co_await server->call(tool, call.arguments);
  if (fit_pictures) co_await fit_pictures(call.turn, result);
  co_return result;
}

}  // namespace crewd::mcp
