#include <algorithm>
#include <array>
#include <set>

#include "crewd/base/text.hpp"
#include "crewd/platform/account_check.hpp"

#include "../ids.hpp"
#include "../session.hpp"
#include "../settings.hpp"
#include "probe.hpp"

namespace crewd::discord {
namespace {

using Level = terminal::Finding::Level;

struct Need {
  Rights right;
  const char* name;
  const char* use;
  Level level;
};

constexpr auto needs = std::to_array<Need>({
    {right::send, "Send Messages", "answering", Level::error},
    {right::send_in_threads, "Send Messages in Threads", "answering in threads", Level::error},
    {right::read_history, "Read Message History", "catching up after an outage", Level::error},
    {right::create_threads, "Create Public Threads", "giving each task a thread", Level::warning},
    {right::attach, "Attach Files", "sending files", Level::warning},
    {right::react, "Add Reactions", "showing that a message was seen", Level::note},
    {right::manage_webhooks, "Manage Webhooks", "showing agents that share the bot by name", Level::note},
});

class Checkup : public platform::AccountCheck {
 public:
  using AccountCheck::AccountCheck;

  Task<> run() {
    const std::string set_token =
        fmt::format("`crewd channels add --channel discord --account {} --token ...` sets it.", bare(account_.id));
    if (!account_.unusable.empty()) co_return not_started("It needs a token. " + set_token);
    const auto bot = co_await probe_.verify();
    if (!bot) co_return add(Level::error, "has a token that does not work: " + bot.error().message, set_token);
    add(Level::ok, fmt::format("is @{}{}{}.", bot->name, bot->workspace.empty() ? "" : " in ", bot->workspace), "");
    if (const Result<> checked = co_await check(); !checked) {
      add(Level::warning, "could not be checked: " + checked.error().message, "Try again in a minute.");
    }
  }

 private:
  Task<Result<>> check() {
    CREWD_CO_TRY(const Json& application, co_await probe_.api().get("applications/@me"));
    if (settings_of(account_).reads_content && !allows_content(application)) {
      add(Level::error, "lacks the Message Content intent, and cannot connect.",
          fmt::format("{}.", content_intent_fix));
    }
    if (!allows_member_list(application)) {
      add(Level::note, "lacks the Server Members intent, so it cannot tell who exactly reads a channel.",
          "Turn it on in the application's Bot page. Until then, what is said in private is held back more often.");
    }
    CREWD_CO_TRY(const auto& servers, co_await probe_.servers());
    check_membership(servers, invitation(application));
    for (const Server& server : servers) check_rights(server);
    co_await check_listed(servers);
    co_return Result<>();
  }

  void check_membership(const std::vector<Server>& servers, const std::string& link) {
    std::set<std::string, std::less<>> joined{"*"};
    for (const Server& server : servers) joined.insert({prefixed(server.guild.id), slug_of(server.guild.name)});
    for (const auto& [key, rules] : account_.inside) {
      if (joined.contains(key)) continue;
      add(Level::error, fmt::format("is not in the server {}.", bare(key)), "Add it with " + link);
    }
    if (!account_.inside.empty()) return;
    if (servers.empty()) {
      add(Level::warning, "is in no server, so nobody can write to it.", "Add it to one with " + link);
    } else if (account_.group_policy.value == config::GroupPolicy::allowlist) {
      add(Level::note, "answers in no server.", fmt::format("List {} under guilds.", servers.front().guild.id));
    }
  }

  [[nodiscard]] bool is_named(const std::string& channel) const {
    return account_.channels_by_id.contains(channel) ||
           std::ranges::any_of(config_.bindings, [&](const config::Binding& binding) {
             return binding.account == account_.id && binding.peer == channel;
           });
  }

  void check_rights(const Server& server) {
    const auto& [guild, self, channels] = server;
    std::map<const Need*, std::vector<std::string>> lacking;
    for (const Place& channel : channels) {
      const std::string id = prefixed(channel.id);
      const config::ChannelRules* rules =
          account_.entry_for({id, slug_of(channel.name), prefixed(guild.id), slug_of(guild.name)});
      const bool is_served =
          rules != nullptr ? rules->enabled.value : account_.group_policy.value == config::GroupPolicy::open;
      if (!is_served || !channel.has_threads()) continue;
      const Rights rights = rights_of(self, guild, channel);
      if (rights == 0 && is_named(id)) {
        add(Level::error, fmt::format("cannot see #{}.", channel.name), "Give its role View Channel there.");
      }
      for (const Need& need : needs) {
        if (rights != 0 && (rights & need.right) == 0) lacking[&need].push_back("#" + channel.name);
      }
    }
    for (const auto& [need, where] : lacking) {
      add(need->level, fmt::format("lacks {} in {}, for {}.", need->name, excerpt(join(where, ", "), 200), need->use),
          "Give it to the bot's role, under Server Settings or in the channel's own permissions.");
    }
  }

  /// The entries by id that are none of the servers' channels. One may be a thread.
  Task<> check_listed(const std::vector<Server>& servers) {
    std::set<std::string> known;
    for (const Server& server : servers) {
      for (const Place& channel : server.channels) known.insert(prefixed(channel.id));
    }
    for (const auto& [id, rules] : account_.channels_by_id) {
      if (!rules.enabled.value || known.contains(id)) continue;
      if (const auto found = co_await probe_.channel(id); !found) {
        add(Level::error, fmt::format("cannot see the channel {}: {}", bare(id), found.error().message),
            "Check its id, or remove it from the config.");
      }
    }
  }

  Probe probe_{http_, account_.credentials};
};

}  // namespace

Task<terminal::Findings> examine_account(const config::Snapshot& config, const config::Account& account,
                                         net::Client& http) {
  return platform::AccountCheck::examine<Checkup>(config, account, http);
}

}  // namespace crewd::discord
