// Accounts in the configuration. The command line and Ops's tool both come through here.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "crewd/base/task.hpp"
#include "crewd/config/draft.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/net/http.hpp"

namespace crewd::platform {

struct NewAccount {
  std::string id;  ///< Its key under `accounts`.
  std::string agent;
  config::Tokens tokens;                       ///< Each is the token itself, or a `${VARIABLE}`.
  std::vector<std::string> channels;           ///< Ids or names.
  const config::Platform* platform = nullptr;  ///< Null for that of the default account.
};

/// Gives an account these tokens, wherever the file keeps that account's.
Result<> draft_tokens(config::Draft& draft, const config::Platform& platform, const std::string& account,
                      const config::Tokens& tokens);

/// Where the map of that name is that the account goes by: its own, or else the platform's.
[[nodiscard]] config::KeyPath map_path(const config::Draft& draft, const std::string& account, const std::string& map);

/// Sends an account's messages in one channel, or with an empty `channel` in all, to an agent.
[[nodiscard]] Json binding_for(const std::string& agent, const config::Platform& platform, const std::string& account,
                               const std::string& channel);

/// Adds a second bot for Discussion Mode, beside the default account, and checks the result. Returns what the user
/// should know. With `verifies` the tokens and channels are checked; without it, the platform is asked only for
/// channels given by name.
Task<Result<std::vector<std::string>>> draft_account(config::Draft& draft, NewAccount account, net::Client& http,
                                                     bool verifies);

/// The running gateway's status; null when none runs.
using StatusSource = std::function<Task<Result<Json>>()>;

/// Backs up, saves, and waits until the account has connected beside those that were connected before. If it does not,
/// the files are put back. Without `status`, or a running gateway, nothing is waited for. Returns what was done.
Task<Result<std::string>> install_account(const config::Draft& draft, const NewAccount& added, StatusSource status);

/// With an empty `proxy`, the environment's is used.
[[nodiscard]] std::unique_ptr<net::Client> client_through(const std::string& proxy, config::Environment environment);

/// A client with the proxy and certificates that the gateway would use. It also turns the log off, since these verbs
/// say in their own words what they find.
[[nodiscard]] std::unique_ptr<net::Client> client_for_checks(const config::Snapshot& config,
                                                             const config::Credentials& credentials = {});

}  // namespace crewd::platform
