// Trying a server, and signing in to one with OAuth, for a person at the terminal. A login is a file, so a running
// gateway takes it up at its next turn. Use from the event loop only.
#pragma once

#include <string>
#include <vector>

#include "crewd/config/mcp.hpp"
#include "crewd/mcp/needs.hpp"

namespace crewd::mcp {

/// Starts or reaches the server, and gives the names of the tools that agents would get.
Task<Result<std::vector<std::string>>> probe(const Needs& needs, const config::McpServer& server);
/// Whether it turns away a request that has no token.
Task<bool> asks_for_login(net::Client& http, const config::McpServer& server);
/// Whether what is sent there is safe from the network: it is https, or stays on this machine.
[[nodiscard]] bool is_protected(std::string_view url);

// The rest are for servers that have `oauth`.

/// False also once the server has ended the login. Safe on any thread.
[[nodiscard]] bool is_signed_in(const config::McpServer& server);

/// Finds the server's authorization server and registers there. Gives the link for the person to open.
/// An earlier login holds until this one is finished.
Task<Result<std::string>> begin_login(const Needs& needs, const config::McpServer& server, std::string redirect_url);
/// Whether a login has been begun, and not finished.
[[nodiscard]] bool is_login_open(const config::McpServer& server);

/// What the browser brings back.
struct Redirect {
  std::string code;
  std::string error;
  /// Unset where a person has copied only the code.
  std::optional<std::string> state;
  std::string issuer;
};
/// `text` is a bare code, or the address to which the browser was sent.
[[nodiscard]] Redirect read_redirect(std::string_view text);
/// False for one that another login, or a stranger, has caused.
[[nodiscard]] bool is_for_open_login(const config::McpServer& server, const Redirect& redirect);
Task<Result<>> finish_login(const Needs& needs, const config::McpServer& server, Redirect redirect);

/// Deletes the login in this file, if there is one, and says whether there was.
Task<Result<bool>> sign_out(Clock& clock, std::filesystem::path login_file);

}  // namespace crewd::mcp
