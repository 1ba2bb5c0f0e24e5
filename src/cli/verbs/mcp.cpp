// crewd mcp list, add, remove, login, logout and serve
#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/setup/common.hpp"
#include "crewd/setup/mcp_servers.hpp"

#include "../browser_login.hpp"
#include "../listing.hpp"
#include "../mcp_client.hpp"
#include "../serve/stdio.hpp"

namespace crewd::cli {
namespace {

Result<config::McpServer> find_mcp_server(const config::Snapshot& config, const std::string& name) {
  std::vector<std::string> names;
  for (const config::McpServer& server : config.mcp->servers) {
    if (equal_ignoring_case(server.name, name)) return server;
    names.push_back(server.name);
  }
  return fail("no MCP server \"{}\" is in use.{} `crewd mcp list` shows them.", name, did_you_mean(name, names));
}

Task<Outcome> probe_rows(const mcp::Needs& needs, const config::Snapshot& config, Listing& listing) {
  bool all_answer = true;
  for (Row& row : listing.rows) {
    const auto server = find_mcp_server(config, row.front().value.json.get<std::string>());
    if (!server) continue;
    const auto tools = co_await mcp::probe(needs, *server);
    std::ranges::find(row, "note", &Cell::key)->value = tools ? tools_line(*tools) : "Failed: " + tools.error().message;
    all_answer = all_answer && tools;
  }
  co_return all_answer ? Outcome() : exit_with(Exit::Code::failed);
}

Task<Outcome> show_mcp_servers(const Call& call) {
  CREWD_CO_TRY(const auto& config, read_config(call));
  Listing listing = setup::list_mcp_servers(*config);
  Outcome outcome;
  if (call.has("--probe"))
    outcome =
        co_await as_mcp_client(*config, [&](const mcp::Needs& needs) { return probe_rows(needs, *config, listing); });
  print_listing(call, listing);
  co_return outcome;
}

/// NAME=value, or for a header also "Name: value".
Result<> add_pairs(const Call& call, const char* option, const char* key, Json& entry) {
  for (const std::string_view pair : call.words(option)) {
    const std::size_t at = pair.find_first_of("=:");
    if (at == 0 || at == std::string_view::npos) return fail("{} takes NAME=VALUE.", option);
    entry[key][std::string(trim(pair.substr(0, at)))] = trim(pair.substr(at + 1));
  }
  return {};
}

Result<> check_mcp_entry(const Json& entry) {
  const auto has_any = [&](std::initializer_list<const char*> keys) {
    return std::ranges::any_of(keys, [&](const char* key) { return entry.contains(key); });
  };
  const std::string& transport = text_at(entry, "transport");
  if (has_any({"transport"}) && transport != "streamable-http" && transport != "sse" && transport != "stdio")
    return fail("--transport takes streamable-http, sse or stdio.");
  if (!has_any({"url", "command"})) return fail("give the server's URL, or its command after --.");
  if (has_any({"url", "headers", "auth"}) && has_any({"command", "args", "env", "cwd"}))
    return fail("a server has either a URL, with --header or --auth, or a command, with --arg, --env or --cwd.");
  return {};
}

Result<Json> mcp_entry_from(const Call& call) {
  Json entry = Json::object();
  for (const std::string key : {"url", "command", "transport", "auth"}) {
    if (call.has("--" + key)) entry[key] = call.text("--" + key);
  }
  auto words = call.words("server");
  const bool named_by_option = entry.contains("url") || entry.contains("command");
  if (!named_by_option && !words.empty()) {
    entry[words.front().contains("://") ? "url" : "command"] = words.front();
    words = words.subspan(1);
  }
  for (const auto& arguments : {call.words("--arg"), words}) {
    for (const std::string& argument : arguments) entry["args"].push_back(argument);
  }
  // The gateway runs in another folder than this command.
  if (const fs::path program = text_at(entry, "command"); program.has_parent_path() && fs::exists(program))
    entry["command"] = fs::absolute(program).lexically_normal().string();
  if (call.has("--cwd")) entry["cwd"] = fs::absolute(call.text("--cwd")).lexically_normal().string();
  if (call.has("--oauth-scope")) entry.update({{"auth", "oauth"}, {"oauth", {{"scope", call.text("--oauth-scope")}}}});
  for (const std::string key : {"include", "exclude"}) {
    for (const std::string& list : call.words("--" + key)) {
      for (const std::string_view tool : split(list, ',')) entry["toolFilter"][key].push_back(trim(tool));
    }
  }
  CREWD_TRY(add_pairs(call, "--env", "env", entry));
  CREWD_TRY(add_pairs(call, "--header", "headers", entry));
  CREWD_TRY(check_mcp_entry(entry));
  return entry;
}

/// Tries the drafted server. One that wants a login is drafted as such, and sets `needs_login`.
Task<Outcome> try_drafted_server(const mcp::Needs& needs, const config::McpServer& server, config::Draft& draft,
                                 bool& needs_login) {
  const auto tools = co_await mcp::probe(needs, server);
  if (tools) {
    print(fmt::format("It has {}\n", tools_line(*tools)), Style::good);
    co_return Outcome();
  }
  needs_login = server.command.empty() && server.headers.empty() && co_await mcp::asks_for_login(needs.http, server);
  if (needs_login) co_return draft.set({"mcp", "servers", server.name, "auth"}, "oauth");
  co_return fail("the server cannot be used: {}.\nNothing was changed. --no-probe adds it untried.",
                 tools.error().message);
}

Task<Outcome> add_mcp_server(const Call& call) {
  const std::string name = call.text("name");
  const Result<Json> entry = mcp_entry_from(call);
  if (!entry) co_return exit_with(Exit::Code::usage, entry.error().message);
  CREWD_CO_TRY(auto&& draft, setup::open_draft(call));
  CREWD_CO_TRY(setup::draft_mcp_server(draft, name, *entry));
  bool needs_login = entry->contains("auth");
  if (!needs_login && !call.has("--no-probe") && !call.has("--dry-run")) {
    CREWD_CO_TRY(const auto& checked, draft.check());
    const auto server = find_mcp_server(*checked.snapshot, name);
    if (!server) co_return fail("{}\nNothing was changed.", join(checked.new_warnings, "\n"));
    const McpWork trial = [&](const mcp::Needs& needs) {
      return try_drafted_server(needs, *server, draft, needs_login);
    };
    CREWD_CO_TRY(co_await as_mcp_client(*checked.snapshot, trial));
  }
  CREWD_CO_TRY(setup::finish_draft(call, draft));
  if (needs_login) print(fmt::format("It needs a login. Run: crewd mcp login {}\n", name), Style::warning);
  co_return Outcome();
}

Task<Outcome> log_out_of_mcp_server(const Call& call) {
  CREWD_CO_TRY(const auto& config, read_config(call));
  // A login may outlast its server's entry.
  const std::string name =
      find_mcp_server(*config, call.text("name")).value_or(config::McpServer{call.text("name")}).name;
  CREWD_CO_TRY(const bool was_there, co_await mcp::sign_out(system_clock(), config::mcp_login_file(call.paths, name)));
  print(fmt::format("{} {}.\n", was_there ? "Signed out of" : "There was no login to", name));
  co_return Outcome();
}

Task<Outcome> remove_mcp_server(const Call& call) {
  const config::KeyPath path{"mcp", "servers", call.text("name")};
  CREWD_CO_TRY(auto&& draft, setup::open_draft(call));
  if (draft.written(path).is_null())
    co_return fail("there is no MCP server \"{}\". `crewd mcp list` shows them.", path.back());
  CREWD_CO_TRY(draft.unset(path));
  CREWD_CO_TRY(setup::finish_draft(call, draft));
  if (call.has("--dry-run")) co_return Outcome();
  CREWD_CO_TRY(co_await mcp::sign_out(system_clock(), config::mcp_login_file(call.paths, path.back())));
  co_return Outcome();
}

Task<Outcome> sign_in_and_try(const mcp::Needs& needs, const Call& call, const config::McpServer& server,
                              std::string redirect_url) {
  Result<bool> finished = true;
  if (!call.has("--code")) {
    finished = co_await sign_in_with_browser(needs, server, std::move(redirect_url));
  } else if (const auto traded = co_await mcp::finish_login(needs, server, mcp::read_redirect(call.text("--code")));
             !traded) {
    finished = std::unexpected(traded.error());
  }
  if (!finished) co_return fail("the login to {} failed: {}.", server.name, finished.error().message);
  if (!*finished) co_return Outcome();
  const auto tools = co_await mcp::probe(needs, server);
  if (!tools) co_return fail("signed in to {}, but it cannot be used: {}.", server.name, tools.error().message);
  print(fmt::format("Signed in to {}. It has {}\n", server.name, tools_line(*tools)), Style::good);
  co_return Outcome();
}

Task<Outcome> log_in_to_mcp_server(const Call& call) {
  CREWD_CO_TRY(const auto& config, read_config(call));
  CREWD_CO_TRY(const auto& server, find_mcp_server(*config, call.text("name")));
  if (!server.command.empty()) co_return fail("{} is a command, and so has no login.", server.name);
  if (!server.oauth)
    co_return fail("{0} is not set up for a login. Run: crewd config set mcp.servers.{0}.auth oauth", server.name);
  const std::string redirect_url = server.oauth->redirect_url;
  co_return co_await as_mcp_client(
      *config, [&](const mcp::Needs& needs) { return sign_in_and_try(needs, call, server, redirect_url); });
}

std::vector<Option> mcp_add_options(const Option& name) {
  return {name,
          {"server", "Its URL, or after --, its command and arguments", Takes::words},
          {"--url", "The same as giving the URL", Takes::text},
          {"--header", "NAME=VALUE, such as 'Authorization=Bearer ${WIKI_TOKEN}'", Takes::words},
          {"--transport", "streamable-http or sse (default: whichever it speaks)", Takes::text},
          {"--auth", "oauth, for a login (default: if it asks for one)", Takes::text},
          {"--oauth-scope", "What the login may do (default: what the server asks for)", Takes::text},
          {"--command", "The same as giving the command", Takes::text},
          {"--arg", "An argument of the command", Takes::words},
          {"--env", "NAME=VALUE, for the command", Takes::words},
          {"--cwd", "The command's folder", Takes::text},
          {"--include", "Only these tools; * stands for any text", Takes::words},
          {"--exclude", "Not these tools", Takes::words},
          {"--no-probe", "Do not try it first"},
          setup::dry_run_option()};
}

}  // namespace

void add_mcp_verbs(Verbs& verbs) {
  const Option name{"name", "The server's name", Takes::text, true};
  verbs.push_back({.name = "mcp", .summary = "Give the crew MCP servers, or be one for your editor"});
  verbs.push_back(
      {"mcp list", "List the servers", {{"--probe", "Try each, and name its tools"}, json_option()}, show_mcp_servers});
  verbs.push_back({"mcp add", "Try a server, and add it", mcp_add_options(name), add_mcp_server});
  verbs.push_back(
      {"mcp remove", "Remove a server and its login", {name, setup::dry_run_option()}, remove_mcp_server, "unset"});
  verbs.push_back({"mcp login",
                   "Sign in to a server, in your browser",
                   {name, {"--code", "Finish with the address at which the browser ended, or its code", Takes::text}},
                   log_in_to_mcp_server});
  verbs.push_back({"mcp logout", "Delete a server's login", {name}, log_out_of_mcp_server});
  verbs.push_back(
      {"mcp serve", "Let an editor or a coding agent ask and search the crew, over stdio", {}, serve_over_stdio});
}

}  // namespace crewd::cli
