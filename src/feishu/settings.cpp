#include "settings.hpp"

#include <algorithm>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/net/url.hpp"
#include "crewd/platform/settings.hpp"

#include "compose.hpp"
#include "ids.hpp"

namespace crewd::feishu {
namespace {

using config::Layers;
using config::Setting;

struct SessionScope {
  bool per_thread = false;
  bool per_sender = false;
};

/// `section` is an account's layers or a group's entry. The newer key wins wherever either is written.
void read_threading(const Layers& layers, const auto& section, config::ChannelRules& rules) {
  const Setting old_spelling = section["topicSessionMode"];
  const auto scope = section["groupSessionScope"].template choice<SessionScope>({{"group", {}},
                                                                                 {"group_sender", {false, true}},
                                                                                 {"group_topic", {true, false}},
                                                                                 {"group_topic_sender", {true, true}}});
  const auto by_topic = old_spelling.choice<bool>({{"disabled", false}, {"enabled", true}});
  if (by_topic && !layers["groupSessionScope"]) rules.session_per_thread = *by_topic;
  if (scope) {
    rules.session_per_thread = scope->per_thread;
    rules.session_per_sender = scope->per_sender;
  }
  section["replyInThread"].template read<config::ReplyTo>(
      rules.reply_to, {{"disabled", config::ReplyTo::off}, {"enabled", config::ReplyTo::all}});
}

/// An entry for "*" gives defaults and admits no group. groupAllowFrom admits groups that have no entry.
void admit_groups(const Layers& layers, config::Account& account) {
  account.has_wildcard = false;
  const Setting list = layers.guard("groupAllowFrom");
  if (list.doubtful()) return;
  for (const Setting& item : list.items()) {
    const auto written = item.filled_in();
    if (!written) continue;
    const std::string id = chat_reference(*written).id;
    if (*written == "*") {
      account.has_wildcard = true;
    } else if (id.empty()) {
      item.warn("is not a group's id (oc_...), and admits nothing. People go in groupSenderAllowFrom.");
    } else if (!account.channels_by_id.contains(id)) {
      account.channels_by_id[id] = account.other_channels;
    }
  }
}

Result<std::string> read_webhook_secret(const Layers& layers, const config::Environment& environment,
                                        std::string_view key, const char* variable) {
  const Setting setting = layers[key];
  Result<std::string> secret = setting ? setting.filled_in() : config::variable(environment, variable);
  if (secret && secret->empty()) {
    return layers["connectionMode"].refuse(
        fmt::format("is \"webhook\", which needs {}. Copy it from the app's Events & Callbacks page.", key));
  }
  if (secret) remember_secret(*secret);
  return secret;
}

Result<> read_webhook(const Layers& layers, const config::Environment& environment, Settings& settings) {
  WebhookSettings hook;
  layers["webhookHost"].read(hook.host);
  layers["webhookPort"].read(hook.port, 1, UINT16_MAX);
  layers["webhookPath"].read(hook.path);
  if (!hook.path.starts_with('/')) hook.path.insert(0, "/");
  if (layers["connectionMode"].choice<bool>({{"websocket", false}, {"webhook", true}}) != true) return {};
  CREWD_TRY(hook.verification_token,
            read_webhook_secret(layers, environment, "verificationToken", "FEISHU_VERIFICATION_TOKEN"));
  CREWD_TRY(hook.encrypt_key, read_webhook_secret(layers, environment, "encryptKey", "FEISHU_ENCRYPT_KEY"));
  settings.webhook = std::move(hook);
  return {};
}

}  // namespace

const Settings& settings_of(const config::Account& account) { return platform::own_settings<Settings>(account); }

std::string url_of_domain(std::string_view domain) {
  const std::string name = lower(trim(domain));
  if (name == "feishu") return "https://open.feishu.cn/";
  if (name == "lark") return "https://open.larksuite.com/";
  const bool is_url = (name.starts_with("https://") || name.starts_with("http://")) && !net::host_of(name).empty();
  return is_url ? fmt::format("{}{}", trim(domain), name.ends_with('/') ? "" : "/") : "";
}

void read_usual_rules(const Layers& layers, config::Account& account, config::ChannelRules& rules) {
  const bool is_open = account.group_policy.value == config::GroupPolicy::open;
  if (is_open && !layers.guard("requireMention")) rules.require_mention = {false, account.group_policy.source};
  if (const Setting senders = layers.guard("groupSenderAllowFrom")) {
    rules.users = config::read_people(layers.platform, senders);
  }
  rules.session_per_thread = false;
  read_threading(layers, layers, rules);
}

void read_group(const Layers& layers, const Setting& entry, config::ChannelRules& rules) {
  read_threading(layers, entry, rules);
}

Result<> read_settings(const Layers& layers, const config::Environment& environment, config::Account& account) {
  admit_groups(layers, account);
  Settings settings;
  layers["renderMode"].read<Render>(settings.render,
                                    {{"auto", Render::automatic}, {"raw", Render::raw}, {"card", Render::card}});
  layers["typingIndicator"].read(settings.typing);
  layers["resolveSenderNames"].read(settings.looks_up_names);
  if (settings.render == Render::raw) account.stream_partial = false;
  account.chunk_limit = std::min(account.chunk_limit, longest_part);
  const Result<> listens = read_webhook(layers, environment, settings);
  account.own = std::move(settings);

  // No default may stand in for a domain that cannot be read: the secret would go to a host that was not meant.
  const Setting domain = layers["domain"];
  account.credentials.api_url = url_of_domain(domain ? domain.text().value_or("") : "feishu");
  if (account.credentials.api_url.empty()) return domain.refuse(R"(is not "feishu", "lark" or a URL.)");
  return listens;
}

}  // namespace crewd::feishu
