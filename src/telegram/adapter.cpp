#include "crewd/telegram/adapter.hpp"

#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

#include "bot.hpp"
#include "settings.hpp"
#include "setup/doctor.hpp"
#include "setup/probe.hpp"

namespace crewd::telegram {
namespace {

constexpr std::array one_token{bot_token};

constexpr auto keys_without_effect = std::to_array<config::Vocabulary>({
    {"channels.telegram",
     "name retry timeoutSeconds mediaGroupFlushMs pollingStallThresholdMs errorCooldownMs includeGroupHistoryContext "
     "webhookSecret webhookPath webhookHost webhookPort webhookCertPath"},
    {"channels.telegram.dm", "threadReplies"},
    {"channels.telegram.implicitMentions", "quotedBot"},
    {"channels.telegram.network", "autoSelectFamily dnsResultOrder dangerouslyAllowPrivateNetwork"},
});

constexpr auto keys_not_acted_on = std::to_array<config::Vocabulary>({
    {"channels.telegram",
     "autoTopicLabel blockStreaming blockStreamingCoalesce chunkMode configWrites defaultTo dms draftChunk "
     "errorPolicy healthMonitor heartbeatVisibility joinIntro markdown network reactionLevel reactionNotifications "
     "richMessages silentErrorReplies threadBindings trustedLocalFileRoots"},
    {"channels.telegram.actions", "createForumTopic deleteMessage editForumTopic editMessage poll sendMessage sticker"},
    {"channels.telegram.commands", "nativeSkills"},
    {"channels.telegram.direct.*", "autoTopicLabel errorPolicy requireTopic threadReplies topics"},
    {"channels.telegram.execApprovals", "agentFilter enabled sessionFilter target"},
    {"channels.telegram.groups.*", "disableAudioPreflight errorPolicy ingest"},
    {"channels.telegram.groups.*.topics.*", "disableAudioPreflight errorPolicy ingest"},
    {"channels.telegram.streaming", "block chunkMode preview progress"},
});

class TelegramAdapter final : public platform::Adapter {
 public:
  TelegramAdapter()
      : Adapter({.name = "telegram",
                 .title = "Telegram",
                 .id_prefix = telegram::id_prefix,
                 .example_channel = "-1001234567890",
                 .example_user = "123456789",
                 .example_message = "15",
                 .tokens = one_token,
                 .can = {.history = false, .quotes = true, .reads_back = true, .keeps_events_for = 24h},
                 .layout = {.map = "groups", .inner = "topics", .senders = "allowFrom", .direct = "direct"},
                 .without_effect = keys_without_effect,
                 .not_acted_on = keys_not_acted_on}) {}

  void set_defaults(config::Account& account) const override {
    account.chunk_limit = 4000;
    account.max_file_bytes = std::size_t{100} << 20;
    account.unfurl_links = true;
  }
  void read_usual_rules(const config::Layers& layers, config::Account& account,
                        config::ChannelRules& rules) const override {
    read_group_senders(layers, account, rules);
  }
  void read_entry(const config::Layers& layers, const config::Setting& entry,
                  config::ChannelRules& rules) const override {
    read_group_entry(layers, entry, rules);
  }
  Result<> read_account(const config::Layers& layers, const config::Environment& /*environment*/,
                        config::Account& account) const override {
    return read_own_settings(layers, account);
  }

  [[nodiscard]] std::string parent_of(std::string_view conversation) const override {
    const Place place = place_of(conversation);
    if (place.is_private()) return user_reference(place.chat).id;
    return place.topic == 0 ? "" : conversation_id({place.chat}, 0);
  }
  [[nodiscard]] std::string inner_key(std::string_view outer, std::string_view key) const override {
    return fmt::format("{}:topic:{}", outer, key);
  }

  [[nodiscard]] config::Reference channel(std::string_view written) const override {
    return channel_reference(written);
  }
  [[nodiscard]] config::Reference user(std::string_view written) const override { return user_reference(written); }
  [[nodiscard]] config::Reference target(std::string_view written) const override { return target_reference(written); }

  [[nodiscard]] std::string message_id(const Json& given) const override {
    const std::string text =
        given.is_string() ? std::string(trim(given.get_ref<const std::string&>())) : to_text(given);
    const bool fits = to_integer(text.substr(0, text.find_first_of("@:"))) > 0;
    return fits && text.find_first_not_of("0123456789@:") == std::string::npos ? text : "";
  }
  [[nodiscard]] Result<config::MessageLink> message_link(std::string_view written) const override {
    return parse_link(written);
  }

  [[nodiscard]] std::string session_name(const config::SessionPlace& place) const override {
    return session_name_of(place);
  }
  [[nodiscard]] std::optional<config::SessionPlace> session_place(std::string_view session_name) const override {
    return session_place_of(session_name);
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

  [[nodiscard]] Result<std::string> instructions(std::string_view bot_name) const override {
    return fmt::format(
        "1. Open https://t.me/BotFather and send /newbot.\n"
        "2. Name the bot {}, and give it a username that ends in \"bot\".\n"
        "3. Copy the token that BotFather sends.",
        bot_name);
  }

  /// Previews are off because Telegram fetches a link to show one, which could carry something out.
  [[nodiscard]] Json section(std::span<const platform::ChannelFacts> channels,
                             const std::string& owner) const override {
    Json section;
    section["dmPolicy"] = "pairing";
    if (!owner.empty()) section["allowFrom"] = Json::array({std::string(bare(owner))});
    section["groupPolicy"] = "allowlist";
    section["autoThread"] = true;
    section["linkPreview"] = false;
    for (const platform::ChannelFacts& channel : channels) {
      const Place place = place_of(channel.id);
      Json& group = section["groups"][place.chat];
      (place.topic == 0 ? group : group["topics"][std::to_string(place.topic)])["requireMention"] = false;
    }
    return section;
  }
};

}  // namespace

const platform::Adapter& adapter() {
  static const TelegramAdapter telegram;
  return telegram;
}

}  // namespace crewd::telegram
