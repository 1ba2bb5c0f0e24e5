// mcp.servers. A server with a setting that cannot be used is left out, after a warning.
#include "crewd/base/text.hpp"
#include "crewd/config/mcp.hpp"

#include "../sections.hpp"
#include "tool_lists.hpp"

namespace crewd::config {
namespace {

constexpr std::int64_t day_in_ms = 86'400'000;

/// Text, or a number or a flag written without quotes, or a reference to a secret.
std::optional<std::string> read_passed_value(const Setting& value, SecretRefs& secrets) {
  if (value.is(Node::Kind::boolean)) return fmt::to_string(value.node().boolean);
  if (value.is(Node::Kind::number)) return fmt::to_string(value.node().number);
  if (!value.is(Node::Kind::object)) return value.text();
  const Result<std::string> secret = secrets.read(value);
  return secret ? std::optional(*secret) : std::nullopt;
}

/// False when a value cannot be used.
bool read_mcp_values(const Setting& entry, SecretRefs& secrets, McpServer& server) {
  bool usable = true;
  const auto value_of = [&](const Setting& setting) {
    const std::optional<std::string> value = read_passed_value(setting, secrets);
    usable = usable && value;
    return value.value_or("");
  };
  if (const Setting url = entry["url"]) server.url = trim(value_of(url));
  if (const Setting command = entry["command"]) server.command.emplace_back(trim(value_of(command)));
  for (const Setting& argument : entry["args"].items()) server.command.push_back(value_of(argument));
  for (const Setting& one : entry["env"].members()) server.environment[one.key()] = value_of(one);
  for (const Setting& one : entry["headers"].members()) server.headers[one.key()] = value_of(one);
  return usable;
}

McpOAuth read_mcp_oauth(const Setting& section, const Paths& paths, std::string_view server) {
  McpOAuth oauth{.login_file = mcp_login_file(paths, server)};
  section["scope"].read(oauth.scope);
  section["clientMetadataUrl"].read(oauth.client_metadata_url);
  // That document names the address, so it cannot be a free port. This is OpenClaw's.
  if (!oauth.client_metadata_url.empty()) oauth.redirect_url = "http://127.0.0.1:8989/oauth/callback";
  section["redirectUrl"].read(oauth.redirect_url);
  if (const Setting profile = section["authProfileId"])
    profile.warn(fmt::format("is not used. Sign in with `crewd mcp login {}`.", server));
  return oauth;
}

/// Warns when it is not.
bool is_supported_server(const Setting& entry) {
  const Setting auth = entry["auth"];
  const Setting identity = auth ? entry["oauth"]["identity"] : auth;
  if (!entry["command"] && !entry["url"]) {
    entry.warn("is left out: it needs a command or a url.");
  } else if (auth && (auth.text() != "oauth" || entry["command"])) {
    auth.warn("can only be \"oauth\", on a server with a url, so this server is left out.");
  } else if (identity && identity.text() != "shared") {
    identity.warn("can only be \"shared\", with one login for the whole crew, so this server is left out.");
  } else {
    return true;
  }
  return false;
}

void read_mcp_limits(const Setting& entry, McpServer& server) {
  entry["connectionTimeoutMs"].read(server.connect_timeout, 1, day_in_ms);
  entry["requestTimeoutMs"].read(server.request_timeout, 1, day_in_ms);
  const Setting filter = entry.guard("toolFilter");
  // Each of these two looks like a typo of the other, unless it has been asked for.
  filter["exclude"];
  server.include = read_allowed(filter.guard("include"));
  server.exclude = read_denied(filter.guard("exclude"));
}

}  // namespace

std::filesystem::path mcp_login_file(const Paths& paths, std::string_view server) {
  return paths.state / "credentials" / "mcp" / (fingerprint(server) + ".json");
}

void read_mcp(const Sources& sources, Snapshot& snapshot) {
  const Setting section = sources.openclaw["mcp"];
  McpServer usual;
  section["sessionIdleTtlMs"].read(usual.idle_limit, 0, day_in_ms);
  if (usual.idle_limit == Duration::zero()) usual.idle_limit = 24h * 365;
  for (const char* name : {"HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "SHELL", "TMPDIR", "TZ", "USER"}) {
    if (snapshot.environment.contains(name)) usual.environment[name] = snapshot.environment.at(name);
  }
  auto mcp = std::make_shared<Mcp>();
  for (const Setting& entry : section["servers"].members()) {
    if (entry.node().is_comment()) continue;
    const Node* enabled = entry.node().find("enabled");
    if (enabled && enabled->kind == Node::Kind::boolean && !enabled->boolean) {
      mcp->disabled.emplace_back(trim(entry.key()));
      continue;
    }
    McpServer server = usual;
    server.name = trim(entry.key());
    if (const auto folder = entry["cwd"].text())
      server.directory = resolve_path(*folder, snapshot.paths.home, snapshot.paths.config.parent_path());
    server.over_sse = lower(entry["transport"].text().value_or("")) == "sse";
    read_mcp_limits(entry, server);
    const bool complete = read_mcp_values(entry, sources.secrets, server);
    if (!entry["command"]) server.command.clear();
    if (entry["auth"]) server.oauth = read_mcp_oauth(entry["oauth"], snapshot.paths, server.name);
    if (is_supported_server(entry) && entry.guard("enabled").left_on() && complete) {
      mcp->servers.push_back(std::move(server));
    } else {
      mcp->unusable.push_back(std::move(server.name));
    }
  }
  snapshot.mcp = std::move(mcp);
}

}  // namespace crewd::config
