// What Feishu says of an app's secret, scopes, subscriptions and groups.
#include <algorithm>
#include <set>

#include "crewd/base/text.hpp"
#include "crewd/platform/account_check.hpp"

#include "../ids.hpp"
#include "../settings.hpp"
#include "probe.hpp"
#include "setup.hpp"

namespace crewd::feishu {
namespace {

class Checkup : public platform::AccountCheck {
 public:
  using AccountCheck::AccountCheck;

  Task<> run() {
    const std::string replace = fmt::format(
        "`crewd channels add --channel feishu --account {} --app-id ... --app-secret ...` sets the credentials.",
        unprefixed(account_.id));
    if (!account_.unusable.empty()) co_return not_started(replace);
    const auto bot = co_await probe_.api().profile();
    if (!bot) co_return add(Level::error, "does not work: " + bot.error().message, replace);
    add(Level::ok, fmt::format("is @{}.", bot->name), "");
    co_await scopes();
    co_await subscriptions();
    co_await groups();
  }

 private:
  [[nodiscard]] bool answers_without_mention() const {
    const auto is_open = [](const auto& entry) { return !entry.second.require_mention.value; };
    return !account_.other_channels.require_mention.value || std::ranges::any_of(account_.channels_by_id, is_open);
  }

  Task<> scopes() {
    const auto missing = co_await probe_.missing_scopes();
    if (!missing) co_return add(Level::note, "has scopes that Feishu does not list.", "Compare `crewd feishu scopes`.");
    for (const Need& need : *missing) {
      const bool is_relied_on = need.required || (need.name == "im:message.group_msg" && answers_without_mention());
      add(is_relied_on                          ? Level::error
          : need.name.starts_with("im:message") ? Level::warning
                                                : Level::note,
          fmt::format("lacks the scope {}, for {}.", need.name, need.use),
          "Add it under Permissions & Scopes, and publish a version. `crewd feishu scopes` prints all for import.");
    }
  }

  Task<> subscriptions() {
    const Subscriptions found = co_await probe_.subscriptions();
    report(found.missing_events, needed_events, "event");
    report(found.missing_callbacks, needed_callbacks, "callback");
    const bool is_webhook = settings_of(account_).webhook.has_value();
    if (found.mode == (is_webhook ? "websocket" : "webhook")) {
      add(Level::error, fmt::format("has its events sent by {}, where the gateway does not listen.", found.mode),
          "Change the mode under Events & Callbacks, or connectionMode in the config.");
    }
    if (is_webhook) co_return;
    if (const auto endpoint = co_await probe_.api().endpoint(); !endpoint) {
      add(Level::error, "cannot have a long connection: " + endpoint.error().message,
          "If the tenant offers none, set connectionMode to \"webhook\".");
    }
  }

  void report(const std::optional<std::vector<Need>>& missing, const auto& needs, std::string_view kind) {
    const std::string fix = "Add it under Events & Callbacks while the gateway runs, and publish a version.";
    if (!missing) {
      const Need& first = needs.front();
      return add(
          Level::note,
          fmt::format("needs the {} {}, for {}. Feishu does not say whether it has it.", kind, first.name, first.use),
          fix);
    }
    for (const Need& need : *missing) {
      add(need.required ? Level::error : Level::warning,
          fmt::format("lacks the {} {}, for {}.", kind, need.name, need.use), fix);
    }
  }

  /// Accounts share one list of groups, so of several bots only the one that is bound to a group has to be in it.
  Task<> groups() {
    std::set<std::string> wanted;
    for (const auto& [id, rules] : account_.channels_by_id) {
      if (rules.enabled.value) wanted.insert(id);
    }
    std::erase_if(wanted, [&](const std::string& id) { return config::has_id(peers_of(false), id); });
    for (const std::string& id : peers_of(true)) wanted.insert(id);
    for (const std::string& id : wanted) {
      const auto group = co_await probe_.channel(id);
      if (!group) {
        add(Level::error, fmt::format("cannot see the group {}: {}", unprefixed(id), group.error().message),
            "Add the bot to it, or remove it from the config.");
      } else if (group->is_archived) {
        add(Level::warning, fmt::format("lists {} ({}), which is disbanded.", group->name, unprefixed(id)),
            "Remove it from the config.");
      }
    }
  }

  /// The groups that are bound for this account, or for others.
  [[nodiscard]] std::vector<std::string> peers_of(bool own) const {
    std::vector<std::string> peers;
    for (const config::Binding& binding : config_.bindings) {
      if (binding.platform == account_.platform && (binding.account == account_.id) == own &&
          binding.peer_kind == config::PeerKind::channel && binding.peer != "*") {
        peers.push_back(binding.peer);
      }
    }
    return peers;
  }

  Probe probe_{http_, account_.credentials};
};

}  // namespace

Task<terminal::Findings> examine_account(const config::Snapshot& config, const config::Account& account,
                                         net::Client& http) {
  return platform::AccountCheck::examine<Checkup>(config, account, http);
}

}  // namespace crewd::feishu
