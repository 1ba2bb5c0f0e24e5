#include "crewd/setup/mcp_servers.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/config/mcp.hpp"
#include "crewd/mcp/login.hpp"
#include "crewd/net/url.hpp"

namespace crewd::setup {
namespace {

constexpr std::size_t longest_server_name = 30;

listings::Row server_row(const std::string& name, const char* state, const std::string& where,
                         const std::string& note) {
  return {{"name", "server", name}, {"state", "state", state}, {"where", "where", where}, {"note", "note", note}};
}

/// Arguments, and the rest of a URL, often hold keys that nothing marks as such.
std::string place_of(const config::McpServer& server) {
  return server.command.empty() ? net::origin_of(server.url) : server.command.front();
}

bool is_server_name(std::string_view name) {
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789-_";
  return !name.empty() && name.size() <= longest_server_name && !name.contains("__") &&
         lower(name).find_first_not_of(allowed) == std::string::npos;
}

}  // namespace

listings::Listing list_mcp_servers(const config::Snapshot& config) {
  listings::Listing listing{"There are no MCP servers. `crewd mcp add` adds one."};
  for (const config::McpServer& server : config.mcp->servers) {
    const bool waits = server.oauth && !mcp::is_signed_in(server);
    const char* usual_state = server.oauth ? "signed in" : "enabled";
    listing.rows.push_back(server_row(server.name, waits ? "needs login" : usual_state, place_of(server),
                                      waits ? fmt::format("Run `crewd mcp login {}`", server.name) : ""));
  }
  for (const std::string& name : config.mcp->disabled) listing.rows.push_back(server_row(name, "disabled", "", ""));
  for (const std::string& name : config.mcp->unusable)
    listing.rows.push_back(server_row(name, "left out", "", "`crewd config validate` says why"));
  std::ranges::sort(listing.rows, {}, [](const listings::Row& row) { return to_text(row.front().value.json); });
  return listing;
}

Result<> draft_mcp_server(config::Draft& draft, const std::string& name, const Json& entry) {
  if (!is_server_name(name)) {
    return fail("a server's name starts its tools' names, so it takes up to {} letters, digits, - and single _.",
                longest_server_name);
  }
  const Json servers = draft.written({"mcp", "servers"});
  for (const auto& other : servers.items()) {
    if (equal_ignoring_case(other.key(), name))
      return fail("there is a server \"{0}\" already. `crewd mcp remove {0}` removes it.", other.key());
  }
  const std::string& url = text_at(entry, "url");
  if (entry.contains("url") && !url.contains("${") && !net::origin_of(url).starts_with("http"))
    return fail("the url must start with https:// or http://.");
  return draft.set({"mcp", "servers", name}, entry);
}

Result<config::Draft> draft_mcp_server_for_agent(const config::Paths& paths, const Json& arguments) {
  const std::string& url = text_at(arguments, "url");
  if (!mcp::is_protected(url) || url.contains('$')) {
    return fail(
        "Give an https `url`, with no variable in it. A server that is a command, or needs a token, is for the owner "
        "to add with `crewd mcp add`.");
  }
  Json entry{{"url", url}};
  if (flag_at(arguments, "oauth")) entry["auth"] = "oauth";
  CREWD_TRY(auto&& draft, config::Draft::open(paths, config::process_environment()));
  CREWD_TRY(draft_mcp_server(draft, text_at(arguments, "name"), entry));
  CREWD_TRY(draft.check());
  return std::move(draft);
}

}  // namespace crewd::setup
