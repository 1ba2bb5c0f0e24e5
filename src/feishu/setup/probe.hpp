// Questions about an app, for the command line. Use from the event loop only.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crewd/platform/adapter.hpp"

#include "../api.hpp"
#include "needs.hpp"

namespace crewd::feishu {

struct Subscriptions {
  std::optional<std::vector<Need>> missing_events;  ///< Unset where Feishu does not tell.
  std::optional<std::vector<Need>> missing_callbacks;
  std::string mode;  ///< "websocket", "webhook" or empty.
};

class Probe final : public platform::Probe {
 public:
  Probe(net::Client& http, const config::Credentials& credentials) : api_(system_clock(), http, credentials) {}

  Task<Result<platform::BotFacts>> verify() override;
  Task<Result<platform::ChannelFacts>> channel(std::string written) override;
  Task<Result<std::vector<std::string>>> prepare() override;
  /// `within` is the person who is to own the group.
  Task<Result<platform::ChannelFacts>> make_channel(std::string name, std::string within) override;

  [[nodiscard]] Api& api() { return api_; }
  /// Unset where Feishu does not tell.
  Task<std::optional<std::vector<Need>>> missing_scopes();
  Task<Subscriptions> subscriptions();

 private:
  Api api_;
  std::optional<std::vector<platform::ChannelFacts>> groups_;
};

}  // namespace crewd::feishu
