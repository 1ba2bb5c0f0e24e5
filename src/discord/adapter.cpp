#include "crewd/discord/adapter.hpp"

#include <array>

#include "crewd/base/text.hpp"

#include "bot.hpp"
#include "ids.hpp"
#include "settings.hpp"
#include "setup/probe.hpp"

namespace crewd::discord {
namespace {

constexpr std::array only_token{bot_token};
/// Discord says "a few minutes".
constexpr Duration nonce_life = 90s;

constexpr auto keys_without_effect = std::to_array<config::Vocabulary>({
    {"channels.discord", "applicationId name"},
    {"channels.discord.actions",
     "channelInfo channels emojiUploads events memberInfo moderation permissions pins polls presence roleInfo roles "
     "search stickerUploads stickers voiceStatus"},
    {"channels.discord.guilds.*", "slug"},
    {"channels.discord.intents", "guildMembers presence voiceStates"},
});

constexpr auto keys_not_acted_on = std::to_array<config::Vocabulary>({
    {"channels.discord",
     "activities activity activityType activityUrl agentComponents autoPresence capabilities configWrites defaultTo "
     "dms healthMonitor heartbeat heartbeatVisibility inboundWorker joinIntro markdown mentionAliases pluralkit retry "
     "slashCommand status threadBindings ui voice"},
    {"channels.discord.actions", "threads"},
    {"channels.discord.commands", "nativeSkills"},
    {"channels.discord.execApprovals", "agentFilter cleanupAfterResolve enabled sessionFilter target"},
    {"channels.discord.guilds.*", "presenceEvents reactionNotifications"},
    {"channels.discord.guilds.*.channels.*", "autoThreadName includeThreadStarter"},
    {"channels.discord.streaming", "block chunkMode preview progress"},
});

class DiscordAdapter final : public platform::Adapter {
 public:
  DiscordAdapter()
      : Adapter({.name = "discord",
                 .title = "Discord",
                 .id_prefix = discord::id_prefix,
                 .example_channel = "123456789012345678",
                 .example_user = "234567890123456789",
                 .example_message = "345678901234567890",
                 .tokens = only_token,
                 .can = {.quotes = true, .idempotent_for = nonce_life},
                 .layout = {.map = "guilds", .inner = "channels", .lists_teams = true},
                 .without_effect = keys_without_effect,
                 .not_acted_on = keys_not_acted_on}) {}

  void set_defaults(config::Account& account) const override {
    account.chunk_limit = longest_message;
    account.max_file_bytes = std::size_t{100} << 20;
    account.channel_history = 20;
  }

  Result<> read_account(const config::Layers& layers, const config::Environment& environment,
                        config::Account& account) const override {
    account.own = read_settings(layers, account);
    std::string& url = account.credentials.api_url = config::variable(environment, "DISCORD_API_URL");
    if (url.empty()) url = "https://discord.com/api/v10/";
    if (!url.ends_with('/')) url += '/';
    return {};
  }

  [[nodiscard]] config::Reference channel(std::string_view written) const override {
    return channel_reference(written);
  }
  [[nodiscard]] config::Reference user(std::string_view written) const override { return user_reference(written); }

  /// A bare id may be either. It is taken for a channel's, and delivery finds out if it is a person's.
  [[nodiscard]] config::Reference target(std::string_view written) const override {
    const bool is_person = lower(written).contains("user:") || written.starts_with('@') || written.starts_with("<@");
    return is_person ? user(written) : channel(written);
  }

  [[nodiscard]] std::string message_id(const Json& given) const override {
    const std::string text(given.is_string() ? trim(given.get_ref<const std::string&>()) : to_text(given));
    return is_snowflake(text) ? text : "";
  }

  [[nodiscard]] Result<config::MessageLink> message_link(std::string_view written) const override {
    return parse_link(written);
  }

  [[nodiscard]] std::string parent_of(std::string_view conversation) const override {
    return parent_conversation(conversation);
  }

  /// As in OpenClaw, a thread goes by its own id alone.
  [[nodiscard]] std::string session_name(const config::SessionPlace& place) const override {
    return "channel:" + discord::bare(place.thread.empty() ? place.conversation : place.thread);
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
        "Open https://discord.com/developers/applications and make a New Application named {}.\n"
        "On its Bot page, choose Reset Token and copy the token. Press Enter to leave Discord for later.",
        bot_name);
  }

  [[nodiscard]] Json section(std::span<const platform::ChannelFacts> channels,
                             const std::string& owner) const override {
    Json section{{"groupPolicy", "allowlist"}};
    if (!owner.empty()) section["allowFrom"] = Json::array({discord::bare(owner)});
    for (const platform::ChannelFacts& channel : channels) {
      section["guilds"][discord::bare(channel.team)]["channels"][discord::bare(channel.id)] = {
          {"requireMention", false}, {"autoThread", true}};
    }
    return section;
  }
};

}  // namespace

const platform::Adapter& adapter() {
  static const DiscordAdapter discord;
  return discord;
}

}  // namespace crewd::discord
