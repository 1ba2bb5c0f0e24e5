// Questions about a token and its groups. It never polls, which would end a running gateway's poll.
#pragma once

#include "crewd/platform/adapter.hpp"

#include "../client.hpp"
#include "../ids.hpp"
#include "../wire.hpp"

namespace crewd::telegram {

/// What to do about a bot that does not hear everything in a group.
inline constexpr std::string_view privacy_fix =
    "Make it an admin of the group. Or send /setprivacy to @BotFather, choose Disable, and remove and add the bot "
    "again.";

class Probe final : public platform::Probe {
 public:
  struct Group {
    wire::Peer chat;
    wire::Member bot;
  };

  Probe(net::Client& http, const config::Credentials& credentials) : client_(http, credentials) {}

  Task<Result<platform::BotFacts>> verify() override;
  /// From an id or a message's link.
  Task<Result<platform::ChannelFacts>> channel(std::string written) override;
  Task<Result<std::vector<std::string>>> prepare() override;
  Task<Result<platform::ChannelFacts>> make_channel(std::string name, std::string within) override;

  Task<Result<wire::Me, Fault>> me();
  Task<Result<Group, Fault>> group(std::string chat);
  [[nodiscard]] const Client& client() const { return client_; }

 private:
  Client client_;
  wire::Me me_;
};

}  // namespace crewd::telegram
