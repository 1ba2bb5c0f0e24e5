#include "crewd/slack/adapter.hpp"

#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/config/layers.hpp"

#include "bot.hpp"
#include "references.hpp"
#include "setup/manifest.hpp"
#include "setup/probe.hpp"
#include "setup/setup.hpp"
#include "tokens.hpp"

namespace crewd::slack {
namespace {

constexpr std::array both_tokens{bot_token, app_token};

constexpr auto keys_without_effect = std::to_array<config::Vocabulary>({
    {"channels.slack", "name userTokenReadOnly webhookPath signingSecret enterpriseOrgInstall socketMode"},
    {"channels.slack.actions", "channelInfo emojiList memberInfo permissions pins search"},
    {"channels.slack.implicitMentions", "quotedBot"},
    {"channels.slack.streaming", "nativeTransport"},
});

constexpr auto keys_not_acted_on = std::to_array<config::Vocabulary>({
    {"channels.slack",
     "capabilities commands configWrites defaultTo dms healthMonitor heartbeatVisibility joinIntro markdown "
     "postAs presenceEvents reactionAllowlist reactionNotifications relay slashCommand userToken"},
    {"channels.slack.channels.*", "presenceEvents"},
    {"channels.slack.execApprovals", "agentFilter enabled sessionFilter target"},
    {"channels.slack.streaming", "block chunkMode preview progress"},
});

constexpr std::string_view commented_config =
    R"(  // `crewd init` on a terminal adds Slack. By hand, create the app from `crewd slack manifest`, uncomment what follows,
  // and put in your own ids. A channel is a role: list and bind one for each agent that you want there.
  //
  // channels: {
  //   slack: {
  //     botToken: "${SLACK_BOT_TOKEN}",
  //     appToken: "${SLACK_APP_TOKEN}",
  //     allowFrom: ["U0123456789"],
  //     replyToMode: "all",
  //     groupPolicy: "allowlist",
  //     channels: {
  //       C0123456789: { requireMention: false },
  //     },
  //   },
  // },
  // bindings: [
  //   { agentId: "cto", match: { channel: "slack", peer: { kind: "channel", id: "C0123456789" } } },
  // ],
)";

class SlackAdapter final : public platform::Adapter {
 public:
  SlackAdapter()
      : Adapter({.name = "slack",
                 .title = "Slack",
                 .message_label = "ts",
                 .example_channel = "C0123456789",
                 .example_user = "U0123456789",
                 .example_message = "1712345678.000100",
                 .tokens = both_tokens,
                 .can = {.reads_back = true, .lists_direct = true},
                 .without_effect = keys_without_effect,
                 .not_acted_on = keys_not_acted_on}) {}

  Result<> read_account(const config::Layers& layers, const config::Environment& environment,
                        config::Account& account) const override {
    layers["unfurlLinks"].read(account.unfurl_links);
    layers["unfurlMedia"].read(account.unfurl_media);
    std::string& url = account.credentials.api_url = config::variable(environment, "SLACK_API_URL");
    if (url.empty()) url = "https://slack.com/api/";
    if (!url.ends_with('/')) url += '/';
    const config::Setting mode = layers["mode"];
    if (!mode || account.turned_off || lower(mode.text().value_or("")) == "socket") return {};
    return mode.refuse("is not \"socket\", the only mode that crewd has. Turn on Socket Mode and set appToken.");
  }

  [[nodiscard]] std::string id(std::string_view written) const override { return upper(written); }
  [[nodiscard]] config::Reference channel(std::string_view written) const override {
    return channel_reference(written);
  }
  [[nodiscard]] config::Reference user(std::string_view written) const override { return user_reference(written); }

  [[nodiscard]] config::Reference target(std::string_view written) const override {
    const config::Reference person = user(written);
    const bool marked = lower(written).contains("user:") || written.starts_with('@') || written.starts_with("<@");
    return marked || (person.name.empty() && is_user_id(person.id)) ? person : channel(written);
  }

  [[nodiscard]] std::string message_id(const Json& given) const override {
    std::string text(given.is_string() ? trim(given.get_ref<const std::string&>()) : "");
    if (given.is_number()) text = fmt::format("{:.6f}", given.get<double>());
    const auto point = text.find_first_not_of("0123456789");
    const bool fits = point > 0 && point < text.size() - 1 && !text.empty() && text[point] == '.' &&
                      text.find_last_not_of("0123456789") == point;
    return fits ? text : "";
  }

  [[nodiscard]] Result<config::MessageLink> message_link(std::string_view written) const override {
    return parse_link(written);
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

  [[nodiscard]] terminal::Verbs verbs() const override { return manifest_verbs(); }
  [[nodiscard]] std::string_view config_example() const override { return commented_config; }

  [[nodiscard]] Result<std::string> instructions(std::string_view bot_name) const override {
    CREWD_TRY(const auto& app, manifest(std::string(bot_name)));
    return fmt::format("Create the Slack app with this link, or press Enter to leave Slack for later:\n\n{}",
                       app.create_link);
  }

  [[nodiscard]] Json section(std::span<const platform::ChannelFacts> channels,
                             const std::string& owner) const override {
    Json slack{{"replyToMode", "all"}, {"groupPolicy", "allowlist"}};
    if (!owner.empty()) slack["allowFrom"] = Json::array({owner});
    for (const platform::ChannelFacts& channel : channels) slack["channels"][channel.id]["requireMention"] = false;
    return slack;
  }
};

}  // namespace

const platform::Adapter& adapter() {
  static const SlackAdapter slack;
  return slack;
}

}  // namespace crewd::slack
