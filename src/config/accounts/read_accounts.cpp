// channels.<platform>: which accounts there are, and which of them can connect.
#include <algorithm>

#include "crewd/base/text.hpp"

#include "../secrets/sensitive.hpp"
#include "../sections.hpp"
#include "account_settings.hpp"
#include "channel_rules.hpp"
#include "id_lists.hpp"

namespace crewd::config {
namespace {

constexpr std::size_t most_accounts = 1000;

class AccountReader {
 public:
  AccountReader(const Sources& sources, const Platform& platform, const Environment& environment)
      : sources_(sources),
        platform_(platform),
        environment_(environment),
        root_(sources.openclaw["channels"][platform.name]) {}

  Account read(const std::string& id, const Setting& own) {
    const Layers layers{platform_, sources_.openclaw, root_, own};
    Account account{.id = id, .platform = &platform_};
    platform_.set_defaults(account);
    read_access(layers, account);
    read_manners(layers, account);
    read_channels(layers, account);
    name_default(account.group_policy, "groupPolicy");
    name_default(account.dm_policy, "dmPolicy");
    name_default(account.allow_from, "allowFrom");
    name_default(account.group_dms, "dm.groupEnabled");
    if (const Result<> connectable = read_connection(layers, account); !connectable) {
      account.unusable = connectable.error().message;
    }
    return account;
  }

  [[nodiscard]] bool root_has_tokens() const {
    return std::ranges::all_of(platform_.tokens, [&](const Token& kind) {
      return root_[kind.key] || (!kind.file_key.empty() && root_[kind.file_key]) ||
             !variable(environment_, kind.variable).empty();
    });
  }

 private:
  /// Lets `crewd why` name a setting that is not written.
  template <class T>
  void name_default(Rule<T>& rule, std::string_view key) const {
    if (rule.source.path.empty()) rule.source = {.path = fmt::format("channels.{}.{}", platform_.name, key)};
  }

  /// Accounts that start from the same map and the same rules share one reading of it.
  void read_channels(const Layers& layers, Account& account) {
    ChannelRules base;
    read_bot_loop(layers.file["channels"]["defaults"]["botLoopProtection"], base.bot_loop);
    read_common_rules(layers.root, base);
    read_common_rules(layers.own, base);
    // OpenClaw refuses a key that it does not have, so autoThread can be kept in crewd.json.
    const Setting& settings = platform_.can.quotes ? sources_.crewd : sources_.openclaw;
    for (const Setting& section : {settings["channels"][platform_.name], root_, layers.own}) {
      base.reply_to = read_threading(platform_, section).value_or(base.reply_to);
    }
    if (!platform_.can.quotes) {
      base.reply_to = read_reply_to(layers["replyToModeByChatType"]["channel"]).value_or(base.reply_to);
    }
    platform_.read_usual_rules(layers, account, base);
    name_default(base.require_mention, fmt::format("{}.*.requireMention", platform_.layout.map));
    name_default(base.allow_bots, "allowBots");

    const Setting map = layers.guard(platform_.layout.map);
    const std::string key =
        fmt::format("{} {} {} {} {} {} {} {} {} {} {}", map.source().path, base.require_mention.source.path,
                    base.require_mention.value, base.allow_bots.source.path, layers["botLoopProtection"].source().path,
                    std::to_underlying(base.reply_to), layers.match_names(), base.users.source.path,
                    join(base.users.value.ids, ","), base.session_per_thread, base.session_per_sender);
    if (!maps_.contains(key)) maps_[key] = read_channel_map(layers, map, base, environment_);
    const ChannelMap& channels = maps_.at(key);
    account.channels_by_id = channels.by_id;
    account.channels_by_name = channels.by_name;
    account.inside = channels.inside;
    account.direct_rules = read_direct_map(layers);
    account.has_wildcard = channels.has_wildcard;
    account.other_channels = channels.others;
    // What admits a channel that has no entry is an entry in the map.
    if (Rule<bool>& enabled = account.other_channels.enabled; enabled.source.path.empty()) {
      enabled.source = map.source();
      name_default(enabled, platform_.layout.map);
    }
  }

  Result<> read_connection(const Layers& layers, Account& account) {
    Rule<bool> enabled = platform_enabled(layers);
    if (const Rule<bool> own = read_enabled(layers.own); enabled.value) enabled = own;
    const bool is_left = enabled.value && is_left_to_openclaw();
    account.turned_off = !enabled.value || is_left;
    // Looked up first, so that they count as read even when an earlier fault ends this.
    for (const Token& kind : platform_.tokens) std::ignore = token_file(kind, layers);
    layers["proxy"].read(account.credentials.proxy);
    Result<> outcome = platform_.read_account(layers, environment_, account);
    if (is_left) {
      return fail(
          "it is left to the OpenClaw that runs beside crewd. To take it over, set channels.{}.enabled to false "
          "in openclaw.json and to true in crewd.json.",
          platform_.name);
    }
    if (account.turned_off) return fail("{} turns it off.", describe(enabled.source));
    if (!outcome) return outcome;

    for (const Token& kind : platform_.tokens) {
      const Result<std::string> token = read_token(kind, layers, platform_.bare(account.id) == "default");
      if (token) account.credentials.tokens.emplace(kind.key, *token);
      if (!token && outcome) outcome = std::unexpected(token.error());
    }
    return outcome;
  }

  /// Absent where the account has the token itself, and only the root names a file.
  [[nodiscard]] static std::optional<Setting> token_file(const Token& kind, const Layers& layers) {
    const Setting own = layers.own[kind.key];
    layers[kind.key];
    if (kind.file_key.empty()) return std::nullopt;
    const Setting file = own ? layers.own[kind.file_key] : layers[kind.file_key];
    return file ? std::optional(file) : std::nullopt;
  }

  Result<std::string> read_token(const Token& kind, const Layers& layers, bool is_default) {
    if (const auto file = token_file(kind, layers)) return sources_.secrets.read_file(*file);
    const Setting setting = layers[kind.key];
    if (!setting) {
      std::string token = is_default ? variable(environment_, kind.variable) : "";
      if (!token.empty() && !is_placeholder(token)) return token;
      return layers.own.otherwise(root_).refuse(
          fmt::format("has no {}. Set it to the app's {}{}.", kind.key,
                      kind.prefix.empty() ? "own" : fmt::format("{} token", kind.prefix),
                      is_default && !kind.variable.empty() ? fmt::format(", or set {}", kind.variable) : ""));
    }
    Result<std::string> token = sources_.secrets.read(setting);
    for (const Token& other : platform_.tokens) {
      if (!token || other.key == kind.key || other.prefix.empty() || !token->starts_with(other.prefix)) continue;
      if (kind.prefix.empty()) return setting.refuse(fmt::format("holds the {}.", other.key));
      return setting.refuse(
          fmt::format("holds the {}. It needs the token that starts with {}.", other.key, kind.prefix));
    }
    return token;
  }

  /// crewd.json overrules openclaw.json, so that an OpenClaw which stays for other platforms can have this one off.
  [[nodiscard]] Rule<bool> platform_enabled(const Layers& layers) const {
    const Rule<bool> section = read_enabled(layers.root);
    const Rule<bool> plugin = plugin_enabled();
    if (const Setting own = sources_.crewd["channels"][platform_.name]; own["enabled"]) return read_enabled(own);
    return section.value ? plugin : section;
  }

  /// A platform that is off in openclaw.json and on in crewd.json shows that an OpenClaw stays, for all the others.
  [[nodiscard]] bool is_left_to_openclaw() const {
    const auto flag_in = [](const Setting& file, const Platform* platform) {
      return file["channels"][platform->name]["enabled"].flag();
    };
    return !flag_in(sources_.crewd, &platform_) && std::ranges::any_of(platforms(), [&](const Platform* other) {
      return flag_in(sources_.crewd, other) == true && flag_in(sources_.openclaw, other) == false;
    });
  }

  /// In OpenClaw, a platform is a plugin, and can be turned off as one.
  [[nodiscard]] Rule<bool> plugin_enabled() const {
    const Setting plugins = sources_.openclaw["plugins"];
    const Setting deny = plugins.guard("deny");
    const Rule<bool> enabled = read_enabled(plugins["entries"][platform_.name]);
    if (const Rule<bool> all = read_enabled(plugins); !all.value) return all;
    return contains_ignoring_case(deny.texts(), platform_.name) ? Rule<bool>{false, deny.source()} : enabled;
  }

  const Sources& sources_;
  const Platform& platform_;
  const Environment& environment_;
  Setting root_;
  std::map<std::string, ChannelMap> maps_;
};

void refuse_shared_token(const Setting& entry, const std::vector<Account>& earlier, Account& account) {
  for (const Token& kind : account.platform->tokens) {
    const auto first = std::ranges::find_if(earlier, [&](const Account& other) {
      return other.unusable.empty() && other.credentials.token(kind) == account.credentials.token(kind);
    });
    if (!kind.exclusive || !account.unusable.empty() || first == earlier.end()) continue;
    const std::string why = fmt::format(
        R"(has the same {} as the account "{}", and is not started. Give it the tokens of a {} app of its own.)",
        kind.key, first->id, account.platform->title);
    account.unusable = entry.refuse(why).error().message;
  }
}

/// Empty when the id is not usable.
std::string read_account_id(const Platform& platform, const Setting& entry, const Snapshot& snapshot) {
  const std::string_view key = trim(entry.key());
  std::string id = platform.account_id(key);
  if (key.empty() || key == "*" || key.starts_with('@') || key.contains(':')) {
    entry.warn("is left out: an account's id cannot be empty or \"*\", start with \"@\" or hold \":\".");
  } else if (snapshot.find_account(id)) {
    entry.warn("is left out: an earlier account has this id.");
  } else {
    return id;
  }
  return {};
}

std::string read_default_account(const Platform& platform, const Setting& setting, const Snapshot& snapshot) {
  std::vector<std::string> keys;
  for (const Account& account : snapshot.accounts) {
    if (account.platform == &platform) keys.emplace_back(platform.bare(account.id));
  }
  const std::string chosen = lower(setting.text().value_or(""));
  if (contains_ignoring_case(keys, chosen)) return platform.account_id(chosen);
  if (!chosen.empty()) setting.warn(fmt::format("\"{}\" is not an account.{}", chosen, did_you_mean(chosen, keys)));
  if (keys.empty()) return {};
  return platform.account_id(contains_ignoring_case(keys, "default") ? "default" : std::ranges::min(keys));
}

void read_accounts_on(const Platform& platform, const Sources& sources, Snapshot& snapshot) {
  const Setting root = sources.openclaw["channels"][platform.name];
  const Setting accounts = root["accounts"];
  for (const Setting& section : {sources.openclaw["channels"], root, accounts}) section.require(Node::Kind::object);
  if (!root.is(Node::Kind::object) || !accounts.has_at_most(most_accounts, "accounts")) return;

  AccountReader reader(sources, platform, snapshot.environment);
  std::vector<Setting> entries = accounts.members();
  const auto is_default = [](const Setting& entry) { return equal_ignoring_case(trim(entry.key()), "default"); };
  // The root's app belongs to `default`, so that one is read first.
  const auto declared = std::ranges::find_if(entries, is_default);
  if (declared != entries.end()) std::rotate(entries.begin(), declared, declared + 1);
  if (entries.empty() || (!is_default(entries.front()) && reader.root_has_tokens())) {
    snapshot.accounts.push_back(reader.read(platform.account_id("default"), accounts["default"]));
  }
  for (const Setting& entry : entries) {
    const std::string id = entry.node().is_comment() ? "" : read_account_id(platform, entry, snapshot);
    if (id.empty()) continue;
    Account account = reader.read(id, entry);
    refuse_shared_token(entry, snapshot.accounts, account);
    snapshot.accounts.push_back(std::move(account));
  }
  snapshot.default_accounts[&platform] = read_default_account(platform, root["defaultAccount"], snapshot);
}

/// An entry that names its agent is a binding like any other, and goes first.
void bind_entries(const Account& account, Snapshot& snapshot) {
  for (const auto& [id, rules] : account.channels_by_id) {
    if (rules.agent.value.empty()) continue;
    snapshot.bindings.insert(snapshot.bindings.begin(),
                             {.agent = snapshot.find_agent(rules.agent.value) != nullptr ? rules.agent.value : "",
                              .platform = account.platform,
                              .account = account.id,
                              .peer_kind = PeerKind::channel,
                              .peer = id,
                              .source = rules.agent.source});
  }
}

/// An account that names no owner has those of other platforms, under their ids on its own.
void share_owners(const Sources& sources, Snapshot& snapshot) {
  std::map<const Platform*, std::vector<std::string>> linked;
  for (const Account& account : snapshot.accounts) {
    for (const Platform* other : platforms()) {
      if (other != account.platform) add_linked_ids(sources.openclaw, *other, account.owners, linked[other]);
    }
  }
  for (Account& account : snapshot.accounts) {
    if (account.owners.empty()) account.owners = linked[account.platform];
  }
}

}  // namespace

void read_accounts(const Sources& sources, Snapshot& snapshot) {
  for (const Platform* platform : platforms()) {
    read_accounts_on(*platform, sources, snapshot);
    if (snapshot.default_account.empty()) snapshot.default_account = snapshot.default_account_on(*platform);
  }
  for (const Account& account : snapshot.accounts) bind_entries(account, snapshot);
  share_owners(sources, snapshot);
}

}  // namespace crewd::config
