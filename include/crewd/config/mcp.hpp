// mcp.servers.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "crewd/base/clock.hpp"
#include "crewd/config/paths.hpp"

namespace crewd::config {

struct McpOAuth {
  std::filesystem::path login_file;  ///< Holds the tokens, once there are some.
  std::string scope;                 ///< Empty for what the server asks for.
  std::string redirect_url;          ///< Empty for any free port of this machine.
  std::string client_metadata_url;

  bool operator==(const McpOAuth&) const = default;
};

/// It has a command or a URL.
struct McpServer {
  std::string name;
  std::vector<std::string> command;
  Environment environment;  ///< All that the command gets.
  std::filesystem::path directory;
  std::string url;
  std::map<std::string, std::string> headers;
  bool over_sse = false;  ///< The URL is known to be of the older transport, with one lasting stream of events.
  std::optional<McpOAuth> oauth;

  Duration connect_timeout = 30s;
  Duration request_timeout = 60s;
  Duration idle_limit = 10min;
  /// The server's own names for its tools, in lower case; "*" stands for any text. An empty `include` is all.
  std::vector<std::string> include;
  std::vector<std::string> exclude;

  bool operator==(const McpServer&) const = default;
};

struct Mcp {
  std::vector<McpServer> servers;     ///< Those that are enabled and can be used.
  std::vector<std::string> disabled;  ///< By name.
  std::vector<std::string> unusable;  ///< By name. A warning says why.
};

/// Keys are kept out of the database, and so out of its backups.
[[nodiscard]] std::filesystem::path mcp_login_file(const Paths& paths, std::string_view server);

}  // namespace crewd::config
