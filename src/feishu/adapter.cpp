#include "crewd/feishu/adapter.hpp"

#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

#include "bot.hpp"
#include "ids.hpp"
#include "settings.hpp"
#include "setup/probe.hpp"
#include "setup/setup.hpp"

namespace crewd::feishu {
namespace {

constexpr std::array credentials_needed{app_id_token, app_secret_token};

constexpr auto keys_without_effect = std::to_array<config::Vocabulary>({
    {"channels.feishu", "botName encryptKey name verificationToken"},
});

constexpr auto keys_not_acted_on = std::to_array<config::Vocabulary>({
    {"channels.feishu",
     "capabilities configWrites dms dynamicAgentCreation heartbeatVisibility httpTimeoutMs markdown "
     "reactionNotifications stickerSets tools tts vcAutoJoin"},
    {"channels.feishu.actions", "sticker"},
    {"channels.feishu.streaming", "block chunkMode"},
});

/// The value that follows `label` among the parts of a session's name.
std::string_view part_after(std::span<const std::string_view> parts, std::string_view label) {
  for (std::size_t at = 0; at + 1 < parts.size(); at += 2) {
    if (parts[at] == label) return parts[at + 1];
  }
  return {};
}

class FeishuAdapter final : public platform::Adapter {
 public:
  FeishuAdapter()
      : Adapter({.name = "feishu",
                 .title = "Feishu",
                 .id_prefix = our_prefix,
                 .example_channel = "oc_0123456789abcdef",
                 .example_user = "ou_0123456789abcdef",
                 .example_message = "om_0123456789abcdef",
                 .tokens = credentials_needed,
                 // A uuid holds for an hour. The rest is a margin for calls that take their time.
                 .can = {.quotes = true, .idempotent_for = 55min},
                 .layout = {.map = "groups", .senders = "allowFrom"},
                 .without_effect = keys_without_effect,
                 .not_acted_on = keys_not_acted_on}) {}

  void set_defaults(config::Account& account) const override {
    account.quotes = config::ReplyTo::all;
    account.stream_partial = true;
    account.chunk_limit = 4000;
    account.max_file_bytes = std::size_t{30} << 20;
    account.ack_reaction = "";
  }
  void read_usual_rules(const config::Layers& layers, config::Account& account,
                        config::ChannelRules& rules) const override {
    feishu::read_usual_rules(layers, account, rules);
  }
  void read_entry(const config::Layers& layers, const config::Setting& entry,
                  config::ChannelRules& rules) const override {
    read_group(layers, entry, rules);
  }
  Result<> read_account(const config::Layers& layers, const config::Environment& environment,
                        config::Account& account) const override {
    return read_settings(layers, environment, account);
  }

  [[nodiscard]] config::Reference channel(std::string_view written) const override { return chat_reference(written); }
  [[nodiscard]] config::Reference user(std::string_view written) const override { return user_reference(written); }
  [[nodiscard]] config::Reference target(std::string_view written) const override { return target_reference(written); }

  [[nodiscard]] std::string message_id(const Json& given) const override {
    const std::string text(given.is_string() ? trim(given.get_ref<const std::string&>()) : "");
    return is_id(text, "om_") ? text : "";
  }
  [[nodiscard]] Result<config::MessageLink> message_link(std::string_view written) const override {
    return parse_link(written);
  }

  [[nodiscard]] std::string session_name(const config::SessionPlace& place) const override {
    std::string name = fmt::format("group:{}", bare(place.conversation));
    if (!place.thread.empty()) name += ":topic:" + place.thread;
    if (!place.sender.empty()) name += fmt::format(":sender:{}", bare(place.sender));
    return lower(name);
  }
  [[nodiscard]] std::optional<config::SessionPlace> session_place(std::string_view session_name) const override {
    const auto parts = split(session_name, ':');
    if (parts.size() < 2 || parts[0] != "group") return std::nullopt;
    return config::SessionPlace{.conversation = prefixed(parts[1]),
                                .thread = std::string(part_after(parts, "topic")),
                                .sender = prefixed(part_after(parts, "sender"))};
  }

  [[nodiscard]] std::shared_ptr<platform::Connection> connect(const platform::Services& services,
                                                              const config::Account& account) const override {
    return make_bot(services, account);
  }
  [[nodiscard]] std::unique_ptr<platform::Probe> probe(net::Client& http,
                                                       const config::Credentials& credentials) const override {
    return std::make_unique<Probe>(http, credentials);
  }
  Task<terminal::Findings> examine(const config::Snapshot& config, const config::Account& account,
                                   net::Client& http) const override {
    return examine_account(config, account, http);
  }

  [[nodiscard]] terminal::Verbs verbs() const override { return setup_verbs(); }
  [[nodiscard]] Result<std::string> instructions(std::string_view bot_name) const override {
    return steps_by_hand(bot_name);
  }
  [[nodiscard]] Json section(std::span<const platform::ChannelFacts> channels,
                             const std::string& owner) const override {
    return section_for(channels, owner);
  }
};

}  // namespace

const platform::Adapter& adapter() {
  static const FeishuAdapter feishu;
  return feishu;
}

}  // namespace crewd::feishu
