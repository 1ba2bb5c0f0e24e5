// channels.slack: which accounts there are, and which of them can connect.
#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"

#include "../secrets/sensitive.hpp"
#include "../sections.hpp"
#include "../variables.hpp"
#include "account_settings.hpp"
#include "channel_rules.hpp"

namespace crewd::config {
namespace {

constexpr std::size_t most_accounts = 1000;

struct TokenKind {
  std::string_view key;
  std::string_view variable;
  std::string_view prefix;
  std::string Credentials::* field;
};

constexpr std::array token_kinds{TokenKind{"botToken", "SLACK_BOT_TOKEN", "xoxb-", &Credentials::bot_token},
                                 TokenKind{"appToken", "SLACK_APP_TOKEN", "xapp-", &Credentials::app_token}};

class AccountReader {
 public:
  AccountReader(const Sources& sources, const Environment& environment)
      : sources_(sources), environment_(environment), root_(sources.openclaw["channels"]["slack"]) {}

  Account read(const std::string& id, const Setting& own) {
    const Layers layers{sources_.openclaw, root_, own};
    Account account{.id = id, .platform = "slack"};
    read_access(layers, account);
    read_manners(layers, account);
    read_channels(layers, account);
    if (const Result<> connectable = read_connection(layers, account); !connectable) {
      account.unusable = connectable.error().message;
    }
    return account;
  }

  [[nodiscard]] bool root_has_tokens() const {
    return std::ranges::all_of(token_kinds, [&](const TokenKind& kind) {
      return root_[kind.key] || !variable(environment_, kind.variable).empty();
    });
  }

 private:
  /// Accounts that start from the same map and the same rules share one reading of it.
  void read_channels(const Layers& layers, Account& account) {
    ChannelRules base;
    read_bot_loop(layers.file["channels"]["defaults"]["botLoopProtection"], base.bot_loop);
    read_common_rules(layers.root, base);
    read_common_rules(layers.own, base);
    const ReplyTo usual = read_reply_to(layers["replyToMode"]).value_or(ReplyTo::off);
    base.reply_to = read_reply_to(layers["replyToModeByChatType"]["channel"]).value_or(usual);

    const Setting map = layers.guard("channels");
    const std::string key = fmt::format("{} {} {} {} {} {}", map.source().path, base.require_mention.source.path,
                                        base.allow_bots.source.path, layers["botLoopProtection"].source().path,
                                        std::to_underlying(base.reply_to), layers.match_names());
    if (!maps_.contains(key)) maps_[key] = read_channel_map(map, base, layers.match_names(), environment_);
    const ChannelMap& channels = maps_.at(key);
    account.channels_by_id = channels.by_id;
    account.channels_by_name = channels.by_name;
    account.has_wildcard = channels.has_wildcard;
    account.other_channels = channels.others;
  }

  Result<> read_connection(const Layers& layers, Account& account) {
    // Looked up first, so that they count as read even when an earlier fault ends this.
    const Setting mode = layers["mode"];
    const std::array tokens{layers[token_kinds[0].key], layers[token_kinds[1].key]};
    for (const Rule<bool>& enabled : {slack_enabled(layers), read_enabled(layers.own)}) {
      account.turned_off = !enabled.value;
      if (account.turned_off) return fail("{} turns it off.", describe(enabled.source));
    }
    if (mode && lower(mode.text().value_or("")) != "socket") {
      return mode.refuse("is not \"socket\", the only mode that crewd has. Turn on Socket Mode and set appToken.");
    }
    account.credentials.api_url = variable(environment_, "SLACK_API_URL");
    if (account.credentials.api_url.empty()) account.credentials.api_url = "https://slack.com/api/";
    if (!account.credentials.api_url.ends_with('/')) account.credentials.api_url += '/';

    Result<> outcome;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const Result<std::string> token = read_token(tokens[i], token_kinds[i], layers, account.id == "default");
      if (token) account.credentials.*token_kinds[i].field = *token;
      if (!token && outcome) outcome = std::unexpected(token.error());
    }
    return outcome;
  }

  Result<std::string> read_token(const Setting& setting, const TokenKind& kind, const Layers& layers, bool is_default) {
    if (!setting) {
      std::string token = is_default ? variable(environment_, kind.variable) : "";
      if (!token.empty() && !is_placeholder(token)) return token;
      return layers.own.otherwise(root_).refuse(
          fmt::format("has no {}. Set it to the app's {} token{}.", kind.key, kind.prefix,
                      is_default ? fmt::format(", or set {}", kind.variable) : ""));
    }
    Result<std::string> token = sources_.secrets.read(setting);
    for (const TokenKind& other : token_kinds) {
      if (!token || other.key == kind.key || !token->starts_with(other.prefix)) continue;
      return setting.refuse(
          fmt::format("holds the {}. It needs the token that starts with {}.", other.key, kind.prefix));
    }
    return token;
  }

  /// crewd.json overrules openclaw.json, so that an OpenClaw which stays for other platforms can have Slack off.
  [[nodiscard]] Rule<bool> slack_enabled(const Layers& layers) const {
    const Rule<bool> section = read_enabled(layers.root);
    const Rule<bool> plugin = plugin_enabled();
    if (const Setting own = sources_.crewd["channels"]["slack"]; own["enabled"]) return read_enabled(own);
    return section.value ? plugin : section;
  }

  /// In OpenClaw, Slack is a plugin, and can be turned off as one.
  [[nodiscard]] Rule<bool> plugin_enabled() const {
    const Setting plugins = sources_.openclaw["plugins"];
    const Setting deny = plugins.guard("deny");
    const Rule<bool> enabled = read_enabled(plugins["entries"]["slack"]);
    if (const Rule<bool> all = read_enabled(plugins); !all.value) return all;
    return contains_ignoring_case(deny.texts(), "slack") ? Rule<bool>{false, deny.source()} : enabled;
  }

  const Sources& sources_;
  const Environment& environment_;
  Setting root_;
  std::map<std::string, ChannelMap> maps_;
};

/// Slack spreads an app's events over its sockets, so a second one would take messages from the first.
void refuse_shared_app(const Setting& entry, const std::vector<Account>& earlier, Account& account) {
  const auto first = std::ranges::find_if(earlier, [&](const Account& other) {
    return other.unusable.empty() && other.credentials.app_token == account.credentials.app_token;
  });
  if (!account.unusable.empty() || first == earlier.end()) return;
  account.unusable = entry
                         .refuse(fmt::format("has the same appToken as the account \"{}\", and is not started. Give it "
                                             "the tokens of a Slack app of its own.",
                                             first->id))
                         .error()
                         .message;
}

/// Empty when the id is not usable.
std::string read_account_id(const Setting& entry, const Snapshot& snapshot) {
  std::string id = lower(trim(entry.key()));
  if (id.empty() || id == "*" || id.starts_with('@') || id.contains(':')) {
    entry.warn("is left out: an account's id cannot be empty or \"*\", start with \"@\" or hold \":\".");
  } else if (snapshot.find_account(id)) {
    entry.warn("is left out: an earlier account has this id.");
  } else {
    return id;
  }
  return {};
}

std::string read_default_account(const Setting& setting, const Snapshot& snapshot) {
  std::vector<std::string> ids;
  for (const Account& account : snapshot.accounts) ids.push_back(account.id);
  std::string chosen = lower(setting.text().value_or(""));
  if (snapshot.find_account(chosen)) return chosen;
  if (!chosen.empty()) setting.warn(fmt::format("\"{}\" is not an account.{}", chosen, did_you_mean(chosen, ids)));
  return snapshot.find_account("default") ? "default" : ids.empty() ? "" : std::ranges::min(ids);
}

}  // namespace

void read_accounts(const Sources& sources, Snapshot& snapshot) {
  const Setting root = sources.openclaw["channels"]["slack"];
  const Setting accounts = root["accounts"];
  for (const Setting& section : {sources.openclaw["channels"], root, accounts}) section.require(Node::Kind::object);
  if (!root.is(Node::Kind::object) || !accounts.has_at_most(most_accounts, "accounts")) return;

  AccountReader reader(sources, snapshot.environment);
  std::vector<Setting> entries = accounts.members();
  const auto is_default = [](const Setting& entry) { return equal_ignoring_case(trim(entry.key()), "default"); };
  // The root's app belongs to `default`, so that one is read first.
  const auto declared = std::ranges::find_if(entries, is_default);
  if (declared != entries.end()) std::rotate(entries.begin(), declared, declared + 1);
  if (entries.empty() || (!is_default(entries.front()) && reader.root_has_tokens())) {
    snapshot.accounts.push_back(reader.read("default", accounts["default"]));
  }
  for (const Setting& entry : entries) {
    const std::string id = entry.node().is_comment() ? "" : read_account_id(entry, snapshot);
    if (id.empty()) continue;
    Account account = reader.read(id, entry);
    refuse_shared_app(entry, snapshot.accounts, account);
    snapshot.accounts.push_back(std::move(account));
  }
  snapshot.default_account = read_default_account(root["defaultAccount"], snapshot);
}

}  // namespace crewd::config
