// A login's tokens: their file, and renewing them. The file is the only copy, and a lock beside it lets one job at a
// time, in any process, change it. Whatever is read or granted becomes a known secret. Use from the event loop only.
#pragma once

#include <optional>
#include <string>

#include "crewd/base/describe.hpp"
#include "crewd/base/files.hpp"
#include "crewd/mcp/needs.hpp"
#include "crewd/net/url.hpp"

namespace crewd::mcp {

struct Login {
  std::string url;  ///< The server's, when it was made. The tokens go to no other.
  std::string resource;
  std::string token_endpoint;
  std::string client_id;
  std::string client_secret;
  bool secret_in_body = false;

  // From when it is begun until it is finished.
  std::string issuer;
  bool issuer_names_itself = false;
  std::string redirect_url;
  std::string state;
  std::string verifier;

  Time signed_in_at;
  std::string access_token;  ///< Empty once the server has ended the login.
  std::string refresh_token;
  std::optional<Time> renew_at;
};
BOOST_DESCRIBE_STRUCT(Login, (),
                      (url, resource, token_endpoint, client_id, client_secret, secret_in_body, issuer,
                       issuer_names_itself, redirect_url, state, verifier, signed_in_at, access_token, refresh_token,
                       renew_at))

struct LoginSource {
  std::string server;
  std::string url;
  fs::path file;
};

/// Unset when the file holds no login for this URL. The first blocks, and is safe on any thread.
[[nodiscard]] std::optional<Login> read_login(const fs::path& file, std::string_view url);
Task<std::optional<Login>> load_login(fs::path file, std::string url);
Task<Result<>> save_login(fs::path file, Login login);
/// Held for as long as the descriptor is open.
Task<Result<Descriptor>> lock_login(Clock& clock, fs::path file);

struct GrantFault {
  std::string message;
  bool is_final = false;  ///< Asking again cannot help.
};
/// Asks the token endpoint, and puts what it grants into `login`.
Task<Result<void, GrantFault>> request_tokens(const Needs& needs, Login& login, net::Fields grant);

/// A token that has not run out and is not `refused`, renewed if need be.
Task<Result<std::string>> access_token(const Needs& needs, LoginSource source, std::string refused);

[[nodiscard]] std::string login_advice(std::string_view server);

}  // namespace crewd::mcp
