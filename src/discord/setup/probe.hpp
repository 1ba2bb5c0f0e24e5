// What `crewd init`, `channels` and `doctor` ask Discord about a token. Use from the event loop only.
#pragma once

#include <string>
#include <vector>

#include "crewd/platform/adapter.hpp"

#include "../api.hpp"
#include "../guild.hpp"

namespace crewd::discord {

/// A server that the bot is in.
struct Server {
  Guild guild;
  Member self;
  std::vector<Place> channels;
};

class Probe final : public platform::Probe {
 public:
  Probe(net::Client& http, config::Credentials credentials) : api_(system_clock(), http, std::move(credentials)) {}

  Task<Result<platform::BotFacts>> verify() override;
  Task<Result<platform::ChannelFacts>> channel(std::string written) override;
  /// Turns the privileged intents on, and gives the link that invites the bot.
  Task<Result<std::vector<std::string>>> prepare() override;
  Task<Result<platform::ChannelFacts>> make_channel(std::string name, std::string within) override;

  [[nodiscard]] Api& api() { return api_; }
  Task<Result<std::vector<Server>>> servers();

 private:
  Api api_;
  std::vector<Server> servers_;
};

[[nodiscard]] bool allows_member_list(const Json& application);
[[nodiscard]] std::string invitation(const Json& application);

/// For `crewd doctor`: the token, the intents, the servers, and the bot's rights in each channel that it should serve.
Task<terminal::Findings> examine_account(const config::Snapshot& config, const config::Account& account,
                                         net::Client& http);

}  // namespace crewd::discord
