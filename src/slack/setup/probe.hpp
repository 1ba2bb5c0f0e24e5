// Questions to Slack about a pair of tokens. Use from the event loop only.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crewd/platform/adapter.hpp"

#include "../api.hpp"

namespace crewd::slack {

using platform::ChannelFacts;

struct BotFacts : platform::BotFacts {
  std::string team_id;
  std::vector<MissingScope> missing_scopes;
};

class Probe final : public platform::Probe {
 public:
  Probe(net::Client& http, config::Credentials credentials);

  /// Whose the bot token is.
  Task<Result<BotFacts>> bot();
  /// Whether the app token is given an address for Socket Mode.
  Task<Result<>> app();
  Task<Result<platform::BotFacts>> verify() override;
  Task<Result<>> check(const config::Token& token) override;
  /// From an id, `#name` or `name`. Names are listed once for each Probe; a private channel is found only if the bot
  /// is in it.
  Task<Result<ChannelFacts>> channel(std::string written) override;

 private:
  config::Live no_config_{nullptr};
  Api api_;
  std::optional<Result<std::vector<ChannelFacts>>> listed_;
};

}  // namespace crewd::slack
