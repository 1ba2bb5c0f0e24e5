// The local chat as a platform and an account: one channel for each agent's desk, and one person, who owns the crew.
#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

#include "../sections.hpp"

namespace crewd::config {
namespace {

/// An id is a name in upper case. Messages are numbered by chat::LocalChannel.
class LocalPlatform final : public Platform {
 public:
  LocalPlatform()
      : Platform({.name = "local",
                  .title = "the local chat",
                  .message_label = "ts",
                  .example_message = "1712345678.000100"}) {}

  Result<> read_account(const Layers& /*layers*/, const Environment& /*environment*/,
                        Account& /*account*/) const override {
    return {};
  }
  [[nodiscard]] std::string id(std::string_view written) const override { return upper(written); }

  [[nodiscard]] Reference channel(std::string_view written) const override {
    std::string_view word = written.substr(0, written.find_first_of("|>"));
    word = trim(word.substr(word.find_last_of(":#@") + 1));
    return {id(word), lower(word)};
  }
  [[nodiscard]] Reference user(std::string_view written) const override {
    return {.id = channel(written).id, .kind = Reference::Kind::person};
  }
  [[nodiscard]] Reference target(std::string_view written) const override { return channel(written); }

  [[nodiscard]] std::string message_id(const Json& given) const override {
    if (given.is_number()) return fmt::format("{:.6f}", given.get<double>());
    const std::string text(given.is_string() ? trim(given.get_ref<const std::string&>()) : "");
    return text.contains('.') && text.find_first_not_of("0123456789.") == std::string::npos ? text : "";
  }
  [[nodiscard]] Result<MessageLink> message_link(std::string_view /*written*/) const override {
    return fail("The local chat has no links.");
  }
};

}  // namespace

const Platform& local_platform() {
  static const LocalPlatform platform;
  return platform;
}

std::string desk_id(std::string_view desk) { return local_platform().id(desk); }

void add_local_account(Snapshot& snapshot) {
  const Source source{.path = "the local chat"};
  const ChannelRules desk{.enabled = {true, source},
                          .require_mention = {false, source},
                          .allow_bots = {AllowBots::mentions, source},
                          .reply_to = ReplyTo::all};
  Account account{.id = local_account,
                  .platform = &local_platform(),
                  .group_policy = {GroupPolicy::allowlist, source},
                  .other_channels = desk,
                  .dm_policy = {DmPolicy::allowlist, source},
                  .allow_from = {{.ids = {"OWNER"}}, source},
                  .owners = {"OWNER"}};
  for (const Agent& agent : snapshot.agents) {
    account.channels_by_id[desk_id(agent.desk)] = desk;
    snapshot.bindings.push_back({.agent = agent.id,
                                 .platform = account.platform,
                                 .account = account.id,
                                 .peer_kind = PeerKind::channel,
                                 .peer = desk_id(agent.desk),
                                 .source = source});
  }
  snapshot.accounts.push_back(std::move(account));
}

}  // namespace crewd::config
