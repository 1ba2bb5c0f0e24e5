// What Slack says of an account's tokens, scopes, channels, and the workspace that its bindings name.
#include <set>

#include "crewd/base/text.hpp"
#include "crewd/platform/account_check.hpp"

#include "probe.hpp"
#include "setup.hpp"

namespace crewd::slack {
namespace {

class Checkup : public platform::AccountCheck {
 public:
  using AccountCheck::AccountCheck;

  Task<> run() {
    if (!account_.unusable.empty()) co_return not_started(replace_tokens());
    if (const auto app = co_await probe_.app(); !app) {
      add(Level::error, "has an app token that does not work: " + app.error().message,
          "Turn Socket Mode on, and generate a token with the scope connections:write. " + replace_tokens());
    }
    const auto bot = co_await probe_.bot();
    if (!bot) {
      co_return add(Level::error, "has a bot token that does not work: " + bot.error().message,
                    "Copy it from the app's Install App page. " + replace_tokens());
    }
    add(Level::ok, fmt::format("is @{} in {}.", bot->name, bot->workspace), "");
    scopes(*bot);
    workspace(*bot);
    co_await channels(*bot);
  }

 private:
  [[nodiscard]] std::string replace_tokens() const {
    return fmt::format("`crewd channels add --account {} --bot-token ... --app-token ...` sets the tokens.",
                       account_.id);
  }

  void scopes(const BotFacts& bot) {
    for (const auto& [scope, use, required] : bot.missing_scopes) {
      add(required ? Level::error : Level::note, fmt::format("lacks the scope {}, for {}.", scope, use),
          "Add it under OAuth & Permissions, and reinstall the app.");
    }
  }

  void workspace(const BotFacts& bot) {
    for (const config::Binding& binding : config_.bindings) {
      if (binding.account != account_.id || binding.team.empty() || binding.team == bot.team_id) continue;
      add(Level::warning,
          fmt::format("is not in the workspace {}, so {} can never match.", binding.team,
                      config::describe(binding.source)),
          fmt::format("Set its match.teamId to {}.", bot.team_id));
    }
  }

  /// Those that the account lists, and those that it admits unlisted and has a binding for.
  [[nodiscard]] std::set<std::string> wanted_channels() const {
    // An entry that could be an id or a name is in both maps, and Probe::channel() tries both.
    std::set<std::string> listed;
    for (const auto& [name, rules] : account_.channels_by_name) {
      if (rules.enabled.value) listed.insert(account_.channels_by_id.contains(upper(name)) ? name : "#" + name);
    }
    for (const auto& [id, rules] : account_.channels_by_id) {
      if (rules.enabled.value && !listed.contains(lower(id))) listed.insert(id);
    }
    if (account_.group_policy.value != config::GroupPolicy::open && !account_.has_wildcard) return listed;
    for (const config::Binding& binding : config_.bindings) {
      const bool is_ours = binding.platform == account_.platform && binding.account == account_.id;
      if (is_ours && binding.peer_kind == config::PeerKind::channel && binding.peer != "*" &&
          !account_.channels_by_id.contains(binding.peer))
        listed.insert(binding.peer);
    }
    return listed;
  }

  Task<> channels(const BotFacts& bot) {
    const std::set<std::string> wanted = wanted_channels();
    for (const std::string& written : wanted) {
      const auto channel = co_await probe_.channel(written);
      const std::string invite =
          fmt::format("Type /invite @{} in that channel, or remove it from the config.", bot.name);
      if (!channel) {
        add(Level::error, fmt::format("cannot see the channel {}: {}", written, channel.error().message), invite);
      } else if (channel->is_archived) {
        add(Level::warning, fmt::format("lists #{} ({}), which is archived.", channel->name, channel->id),
            "Unarchive it, or remove it from the config.");
      } else if (!channel->is_member) {
        add(Level::error, fmt::format("is not in #{} ({}).", channel->name, channel->id), invite);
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

}  // namespace crewd::slack
