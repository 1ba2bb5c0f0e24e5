#include "crewd/slack/accounts.hpp"

#include <map>
#include <string>

#include "crewd/base/log.hpp"

#include "bot.hpp"

namespace crewd::slack {

struct Accounts::State {
  Scope& scope;
  Clock& clock;
  net::Client& http;
  const config::Live& config;
  chat::Channels& channels;
  chat::Listener& listener;
  std::map<std::string, std::shared_ptr<Bot>> bots;
  std::map<std::string, std::string> unusable;  ///< The reason last logged for each account.
  bool listening = true;

  void stop_outdated(const config::Snapshot& snapshot) {
    std::erase_if(bots, [&](const auto& entry) {
      const auto& [id, bot] = entry;
      const config::Account* account = snapshot.find_account(id);
      if (account && account->unusable.empty() && account->credentials == bot->credentials()) return false;
      log::info("[slack] [{}] stopping provider", id);
      bot->socket()->stop();
      channels.all.erase(id);
      return true;
    });
  }

  void run(const config::Account& account) {
    std::shared_ptr<Bot>& bot = bots[account.id];
    if (bot) return bot->directory().resolve_channels();
    bot = std::make_shared<Bot>(scope, std::make_shared<Api>(clock, http, config, account), channels, listener);
    channels.all[account.id] = bot;
    bot->socket()->start();
  }
};

Accounts::Accounts(Scope& scope, Clock& clock, net::Client& http, const config::Live& config, chat::Channels& channels,
                   chat::Listener& listener)
    : state_(std::make_unique<State>(State{scope, clock, http, config, channels, listener})) {}

Accounts::~Accounts() = default;

void Accounts::apply() {
  if (!state_->listening) return;
  const auto snapshot = state_->config.get();
  state_->stop_outdated(*snapshot);
  std::map<std::string, std::string> unusable;
  for (const config::Account& account : snapshot->accounts) {
    if (account.platform != "slack") continue;
    if (account.unusable.empty()) {
      state_->run(account);
      continue;
    }
    unusable[account.id] = account.unusable;
    if (state_->unusable[account.id] != account.unusable) {
      log::warn("[slack] [{}] not started: {}", account.id, account.unusable);
    }
  }
  state_->unusable = std::move(unusable);
}

void Accounts::reconnect() {
  state_->http.drop_idle();
  for (const auto& [id, bot] : state_->bots) bot->socket()->reconnect();
}

Task<> Accounts::stop_listening() {
  state_->listening = false;
  for (const auto& [id, bot] : state_->bots) bot->socket()->stop();
  for (const auto& [id, bot] : state_->bots) co_await bot->socket()->closed();
}

}  // namespace crewd::slack
