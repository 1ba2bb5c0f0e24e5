// The base of a platform's part in `crewd doctor`. Use from the event loop only.
#pragma once

#include <string>
#include <string_view>

#include "crewd/platform/adapter.hpp"

namespace crewd::platform {

class AccountCheck {
 public:
  AccountCheck(const config::Snapshot& config, const config::Account& account, net::Client& http)
      : config_(config), account_(account), http_(http) {}

  /// Adapter::examine(), for a `Check` that derives from this and has run().
  template <class Check>
  static Task<terminal::Findings> examine(const config::Snapshot& config, const config::Account& account,
                                          net::Client& http) {
    Check check(config, account, http);
    co_await check.run();
    co_return std::move(check.findings_);
  }

 protected:
  using Level = terminal::Finding::Level;

  /// `message` follows the account's name.
  void add(Level level, std::string_view message, std::string_view fix) {
    findings_.push_back({level, fmt::format("The account \"{}\" {}", account_.id, message), std::string(fix)});
  }

  /// For an account that is unusable. `fix` is for one that is not merely turned off.
  void not_started(std::string_view fix) {
    add(account_.turned_off ? Level::note : Level::error, "is not started: " + account_.unusable,
        account_.turned_off ? "Turn it on if it should answer." : fix);
  }

  const config::Snapshot& config_;
  const config::Account& account_;
  net::Client& http_;

 private:
  terminal::Findings findings_;
};

}  // namespace crewd::platform
