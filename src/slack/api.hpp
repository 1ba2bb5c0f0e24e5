// One account's Web API, with what its answers teach: who the bot is, its scopes, and how fast it may call.
// Use from the event loop only.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "crewd/base/async.hpp"
#include "crewd/base/json.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/net/url.hpp"
#include "crewd/platform/pacer.hpp"

#include "failure.hpp"
#include "scopes.hpp"
#include "tokens.hpp"

namespace crewd::slack {

using platform::dropped_call;
using platform::Pace;

[[nodiscard]] platform::Rate rate_of(std::string_view method);

class Api {
 public:
  Api(Clock& clock, net::Client& http, const config::Live& config, const config::Account& account);

  Task<Answer> call(std::string method, net::Fields fields, Pace pace = Pace::at_once);
  /// Hands over page after page, until the last or until `take` returns false. `pace` is for the first.
  Task<Done> pages(std::string method, net::Fields fields, Pace pace, std::function<bool(const Json& page)> take);

  /// One attempt at auth.test.
  Task<Done> identify();
  /// Whether identify() has succeeded, or does so within the limit.
  Task<bool> identified(Duration limit);
  [[nodiscard]] const chat::Identity& identity() const { return identity_; }
  [[nodiscard]] const std::string& team() const { return team_; }
  /// The workspaces that the app is in: its one, or for an organisation's install, those that it has been added to.
  [[nodiscard]] const std::vector<std::string>& teams() const { return teams_; }
  [[nodiscard]] bool is_org_wide() const { return org_wide_; }
  /// Brings teams() up to date.
  Task<Done> list_teams();
  /// Why Slack refuses the bot token; empty while it does not.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }
  [[nodiscard]] bool allows(std::string_view scope) const { return scopes_.allow(scope); }
  [[nodiscard]] const Scopes& scopes() const { return scopes_; }

  [[nodiscard]] const std::string& account() const { return account_; }
  [[nodiscard]] const config::Credentials& credentials() const { return credentials_; }
  /// The account's settings as they are now; the defaults once a reload has removed it.
  [[nodiscard]] std::shared_ptr<const config::Account> settings() const;
  [[nodiscard]] std::shared_ptr<const config::Snapshot> snapshot() const { return config_.get(); }
  [[nodiscard]] Clock& clock() const { return clock_; }
  [[nodiscard]] net::Client& http() const { return http_; }

 private:
  Task<Answer> send(const std::string& method, const net::Fields& fields);

  Clock& clock_;
  net::Client& http_;
  const config::Live& config_;
  std::string account_;
  config::Credentials credentials_;
  platform::Pacer pacer_;
  Scopes scopes_;
  chat::Identity identity_;
  std::string team_;
  std::vector<std::string> teams_{""};  ///< Slack takes an empty id for the token's own workspace.
  bool org_wide_ = false;
  std::string refusal_;
  Signal identified_;
};

}  // namespace crewd::slack
