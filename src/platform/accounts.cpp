#include "crewd/platform/accounts.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/async.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/paths.hpp"
#include "crewd/platform/adapter.hpp"

namespace crewd::platform {
namespace {

using config::below;
using config::Draft;
using config::KeyPath;
using config::Platform;
using Notes = std::vector<std::string>;

KeyPath root_path(const Platform& platform, const KeyPath& more = {}) {
  return below({"channels", std::string(platform.name)}, more);
}

/// An account's id may be written in any letter case.
KeyPath account_path(const Draft& draft, const Platform& platform, const std::string& id) {
  const std::string key(platform.bare(id));
  const Json accounts = draft.written(root_path(platform, {"accounts"}));
  for (const auto& entry : accounts.items()) {
    if (equal_ignoring_case(trim(entry.key()), key)) return root_path(platform, {"accounts", entry.key()});
  }
  return root_path(platform, {"accounts", key});
}

Json tokens_json(const Platform& platform, const config::Tokens& tokens) {
  Json json = Json::object();
  for (const config::Token& kind : platform.tokens)
    json[std::string(kind.key)] = config::Credentials{tokens}.token(kind);
  return json;
}

Result<> check_account_id(std::string_view id) {
  constexpr std::size_t longest = 64;
  const bool plain = id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string_view::npos;
  if (plain && id.size() <= longest && id.find_first_not_of("0123456789-_") == 0 && !id.empty()) return {};
  return fail("an account's id starts with a letter, and has at most {} letters, digits, - and _.", longest);
}

const Platform& platform_for(const config::Snapshot& config, const NewAccount& account) {
  return account.platform != nullptr ? *account.platform : config::platform_of(config.default_account);
}

Result<> check_newcomer(const config::Snapshot& config, const NewAccount& account) {
  const Platform& platform = platform_for(config, account);
  if (config.default_account_on(platform).empty())
    return fail("there is no first bot yet. `crewd channels add` adds that one.");
  if (config.find_account(platform.account_id(account.id)) != nullptr) {
    return fail("the account \"{0}\" exists already. `crewd channels add --account {0}` changes its tokens.",
                account.id);
  }
  if (account.channels.empty()) return fail("name at least one channel for the new bot.");
  if (config.find_agent(account.agent) != nullptr) return {};
  return fail("\"{0}\" is not an agent. The agents are {1}; `crewd agents add {0}` makes it.", account.agent,
              join(config.agent_ids(), ", "));
}

/// Once `accounts` has a key, some versions of OpenClaw start only the accounts that it lists.
Result<> guard_default_account(Draft& draft, const Platform& platform) {
  const KeyPath path = account_path(draft, platform, "default");
  if (!draft.written(path).is_null()) return {};
  CREWD_TRY(const auto& checked, draft.check());
  if (checked.snapshot->find_account(platform.account_id("default")) == nullptr) return {};
  Json tokens = Json::object();
  for (const config::Token& kind : platform.tokens) {
    const std::string key(kind.key);
    if (Json token = draft.written(root_path(platform, {key})); !token.is_null()) tokens[key] = std::move(token);
  }
  return draft.set(path, tokens);
}

/// The map of channels that an account goes by.
KeyPath channel_map_of(const Draft& draft, const std::string& account) { return map_path(draft, account, "channels"); }

/// Empty when the map has no entry for the channel.
std::string entry_key(const Platform& platform, const Json& map, const ChannelFacts& channel) {
  for (const auto& entry : map.items()) {
    const config::Reference listed = platform.channel(entry.key());
    if (listed.id == channel.id || (!listed.name.empty() && listed.name == channel.name)) return entry.key();
  }
  return {};
}

/// Lets the first bot hear the new one, but admits it to no channel that it was kept out of.
Result<> open_to_bots(Draft& draft, const config::Account& first, const ChannelFacts& channel, Notes& notes) {
  const KeyPath map = channel_map_of(draft, first.id);
  const std::string key = entry_key(*first.platform, draft.written(map), channel);
  if (key.empty() && first.group_policy.value != config::GroupPolicy::open && !first.has_wildcard) {
    notes.push_back(fmt::format("The account \"{}\" does not list {}, so only the new bot will listen there.", first.id,
                                channel.id));
    return {};
  }
  const KeyPath allow_bots = below(map, {key.empty() ? channel.id : key, "allowBots"});
  return draft.written(allow_bots) == "mentions" ? Result<>() : draft.set(allow_bots, true);
}

Result<> bind_newcomer(Draft& draft, const config::Snapshot& config, const NewAccount& account,
                       const std::vector<ChannelFacts>& channels) {
  const Platform& platform = platform_for(config, account);
  Result<> bound = draft.prepend({"bindings"}, binding_for(account.agent, platform, account.id, ""));
  for (const ChannelFacts& channel : channels) {
    // A binding for a channel outranks one for an account, also when it is for any account.
    const bool outranked = std::ranges::any_of(config.bindings, [&](const config::Binding& other) {
      return other.account == "*" && (other.peer == channel.id || other.peer == "*" || !other.team.empty());
    });
    if (bound && outranked)
      bound = draft.prepend({"bindings"}, binding_for(account.agent, platform, account.id, channel.id));
  }
  return bound;
}

/// Where the map's entries are the channels themselves.
Result<> list_newcomer(Draft& draft, const config::Account& first, const NewAccount& account,
                       const std::vector<ChannelFacts>& channels, Notes& notes) {
  const Platform& platform = *first.platform;
  Json entry = tokens_json(platform, account.tokens);
  for (const ChannelFacts& channel : channels) {
    CREWD_TRY(const auto& enabled, draft.spelled(below(channel_map_of(draft, first.id), {channel.id, "enabled"})));
    entry["channels"][channel.id] = {{enabled.back(), true}, {"requireMention", true}, {"allowBots", true}};
  }
  CREWD_TRY(guard_default_account(draft, platform));
  CREWD_TRY(draft.set(account_path(draft, platform, account.id), entry));
  for (const ChannelFacts& channel : channels) {
    CREWD_TRY(open_to_bots(draft, first, channel, notes));
  }
  return {};
}

/// Elsewhere it gets the platform's usual section, but waits to be mentioned, and allowBots is the account's.
Result<> add_section(Draft& draft, const config::Account& first, const NewAccount& account,
                     const std::vector<ChannelFacts>& channels, Notes& notes) {
  const Adapter& platform = adapter_of(first.platform);
  Json entry = parse_json_or_null(
      replace_all(to_text(platform.section(channels, "")), R"("requireMention":false)", R"("requireMention":true)"));
  entry.erase("dmPolicy");
  entry.update(tokens_json(platform, account.tokens));
  entry.erase("autoThread");
  const config::Rule<config::AllowBots>& bots = first.other_channels.allow_bots;
  const bool hears_bots_unasked = bots.value != config::AllowBots::no && bots.source.line == 0;
  if (!hears_bots_unasked) entry["allowBots"] = "mentions";
  CREWD_TRY(guard_default_account(draft, platform));
  CREWD_TRY(draft.set(account_path(draft, platform, account.id), entry));
  if (bots.value != config::AllowBots::no) return {};
  notes.push_back(fmt::format("The account \"{}\" now answers bots that mention it.", first.id));
  return draft.set(below(account_path(draft, platform, first.id), {"allowBots"}), "mentions");
}

Result<> write_newcomer(Draft& draft, const config::Snapshot& config, const NewAccount& account,
                        const std::vector<ChannelFacts>& channels, Notes& notes) {
  const config::Account& first = *config.find_account(config.default_account_on(platform_for(config, account)));
  const bool is_flat = first.platform->layout.map == config::Layout().map;
  Result<> done = (is_flat ? list_newcomer : add_section)(draft, first, account, channels, notes);
  if (done) done = bind_newcomer(draft, config, account, channels);
  if (!done) return done;
  CREWD_TRY(const auto& checked, draft.check());
  notes.insert(notes.end(), checked.new_warnings.begin(), checked.new_warnings.end());
  return {};
}

/// The configuration as it would be with only the account's tokens added, which resolves any variables in them.
Result<std::shared_ptr<const config::Snapshot>> with_tokens_only(Draft trial, const NewAccount& account) {
  CREWD_TRY(const auto& before, trial.check());
  const Platform& platform = platform_for(*before.snapshot, account);
  Result<> fit = check_newcomer(*before.snapshot, account);
  if (fit) fit = draft_tokens(trial, platform, account.id, account.tokens);
  if (!fit) return std::unexpected(fit.error());
  CREWD_TRY(const auto& after, trial.check());
  const std::string& unusable = after.snapshot->find_account(platform.account_id(account.id))->unusable;
  if (!unusable.empty()) return fail("{}", unusable);
  return after.snapshot;
}

const Json& account_status(const Json& status, std::string_view id) {
  for (const Json& account : array_at(status, "accounts")) {
    if (text_at(account, "id") == id) return account;
  }
  return member(status, "");
}

Task<Result<>> await_connections(const StatusSource& status, const std::vector<std::string>& ids) {
  constexpr Duration time_to_connect = 30s;
  Clock& clock = system_clock();
  for (const Duration deadline = clock.awake() + time_to_connect;; co_await clock.sleep(100ms)) {
    const Result<Json> now = co_await status();
    if (!now || now->is_null()) co_return fail("{}", now ? "the gateway stopped" : now.error().message);
    const auto waiting = std::ranges::find_if(
        ids, [&](const std::string& id) { return text_at(account_status(*now, id), "state") != "connected"; });
    if (waiting == ids.end()) co_return Result<>();
    const Json& account = account_status(*now, *waiting);
    const std::string& state = text_at(account, "state");
    if (state == "failed" || state == "unusable" || clock.awake() >= deadline) {
      co_return fail("the account \"{}\" did not connect ({})", *waiting,
                     state.empty() ? "the gateway has not reloaded" : state + ": " + text_at(account, "cause"));
    }
  }
}

}  // namespace

Result<> draft_tokens(Draft& draft, const Platform& platform, const std::string& account,
                      const config::Tokens& tokens) {
  const Json given = tokens_json(platform, tokens);
  const KeyPath own = account_path(draft, platform, account);
  const bool declared = !draft.written(own).is_null();
  if (account == "default") {
    // The root may repeat the default account's tokens, and must not be left with old ones.
    const bool at_root =
        !declared || !draft.written(root_path(platform, {std::string(platform.tokens.front().key)})).is_null();
    const Result<> merged = at_root ? draft.merge(root_path(platform), given) : Result<>();
    if (!merged || !declared) return merged;
  } else if (!declared) {
    CREWD_TRY(check_account_id(account));
    CREWD_TRY(guard_default_account(draft, platform));
  }
  return draft.merge(own, given);
}

KeyPath map_path(const Draft& draft, const std::string& account, const std::string& map) {
  const Platform& platform = config::platform_of(account);
  const KeyPath own = below(account_path(draft, platform, account), {map});
  return draft.written(own).is_null() ? root_path(platform, {map}) : own;
}

Json binding_for(const std::string& agent, const Platform& platform, const std::string& account,
                 const std::string& channel) {
  Json match{{"channel", platform.name}};
  if (account != "default") match["accountId"] = account;
  if (!channel.empty()) match["peer"] = {{"kind", "channel"}, {"id", platform.bare(channel)}};
  return {{"agentId", agent}, {"match", match}};
}

Task<Result<Notes>> draft_account(Draft& draft, NewAccount account, net::Client& http, bool verifies) {
  account.id = lower(trim(account.id));
  account.agent = account.agent.empty() ? account.id : lower(trim(account.agent));
  auto config = co_await offload([&] { return with_tokens_only(draft, account); });
  if (!config) co_return std::unexpected(config.error());

  Notes notes;
  const Adapter& platform = adapter_of(&platform_for(**config, account));
  const auto probe = platform.probe(http, (*config)->find_account(platform.account_id(account.id))->credentials);
  if (verifies) {
    CREWD_CO_TRY(const auto& bot, co_await probe->verify());
    notes.push_back(fmt::format("The new bot is @{}, and its user id is {}.", bot.name, bot.user_id));
  }
  std::vector<ChannelFacts> channels;
  for (const std::string& written : account.channels) {
    const config::Reference given = platform.channel(written);
    Result<ChannelFacts> channel = ChannelFacts{.id = given.id, .is_member = true};
    if (verifies || !given.name.empty() || platform.layout.lists_teams) channel = co_await probe->channel(written);
    if (!channel) co_return fail("{}: {}", written, channel.error().message);
    if (!channel->is_member) notes.push_back(fmt::format("The bot is not in #{} yet: /invite it.", channel->name));
    channels.push_back(std::move(*channel));
  }
  CREWD_CO_TRY(co_await offload([&] { return write_newcomer(draft, **config, account, channels, notes); }));
  co_return notes;
}

Task<Result<std::string>> install_account(const Draft& draft, const NewAccount& added, StatusSource status) {
  const std::string key = lower(trim(added.id));
  const std::string id = added.platform != nullptr ? added.platform->account_id(key) : key;
  Result<Json> before;
  if (status) before = co_await status();
  if (!before) co_return std::unexpected(before.error());
  Result<std::vector<std::filesystem::path>> copies;
  Result<> saved;
  co_await offload([&] {
    copies = draft.back_up(key);
    saved = copies ? draft.save() : std::unexpected(copies.error());
  });
  if (!saved) co_return std::unexpected(saved.error());
  std::string report;
  for (const auto& copy : *copies) report += fmt::format("Backed up to {}\n", copy.string());
  if (before->is_null() || flag_at(*before, "localOnly")) {
    co_return report + fmt::format("Added the account \"{}\". It connects when the gateway next loads the file.\n", id);
  }

  std::vector<std::string> ids{id};
  for (const Json& account : array_at(*before, "accounts")) {
    if (text_at(account, "state") == "connected") ids.push_back(text_at(account, "id"));
  }
  const Result<> verified = co_await await_connections(status, ids);
  if (verified) co_return report + fmt::format("Added the account \"{}\". Connected: {}.\n", id, join(ids, ", "));
  co_await offload([&] { saved = draft.roll_back(); });
  co_return fail("{}. {}\n{}", verified.error().message,
                 saved ? "The change has been rolled back." : "It could not be undone: " + saved.error().message,
                 trim(report));
}

std::unique_ptr<net::Client> client_through(const std::string& proxy, config::Environment environment) {
  if (!proxy.empty()) {
    for (const char* name : {"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"}) environment[name] = proxy;
  }
  return net::make_client(
      [environment = std::move(environment)](const std::string& name) { return config::variable(environment, name); });
}

std::unique_ptr<net::Client> client_for_checks(const config::Snapshot& config, const config::Credentials& credentials) {
  log::set_level(log::Level::off);
  return client_through(credentials.proxy, config.environment);
}

}  // namespace crewd::platform
