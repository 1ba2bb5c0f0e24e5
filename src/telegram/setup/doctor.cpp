#include "doctor.hpp"

#include <algorithm>
#include <map>

#include <nlohmann/json.hpp>

#include "crewd/net/url.hpp"
#include "crewd/platform/account_check.hpp"

#include "probe.hpp"

namespace crewd::telegram {
namespace {

/// What the config asks of one group, over all its topics.
struct Wanted {
  bool unprompted = false;  ///< Messages without a mention are to be answered.
  bool topics = false;
  bool task_topics = false;
  bool speakers = false;
};

class Checkup : public platform::AccountCheck {
 public:
  using AccountCheck::AccountCheck;

  Task<> run() {
    const std::string new_token = fmt::format(
        "`crewd channels add --channel telegram --account {} --bot-token ...` sets the token, which @BotFather gives.",
        account_.platform->bare(account_.id));
    if (!account_.unusable.empty()) co_return not_started(new_token);
    const auto me = co_await probe_.me();
    if (!me) {
      co_return add(
          Level::error, "cannot sign in: " + me.error().message,
          me.error().needs_repair() ? new_token : "Check the network, and proxy and apiRoot if they are set.");
    }
    add(Level::ok, fmt::format("is @{} on Telegram.", me->username), "");
    co_await webhook();
    if (account_.group_policy.value == config::GroupPolicy::disabled) co_return;
    other_groups(*me);
    for (const auto& [chat, wanted] : wanted_groups()) co_await group(*me, chat, wanted);
  }

 private:
  /// A webhook's path is often a secret, so only its host is shown.
  Task<> webhook() {
    const Answer info = co_await probe_.client().call("getWebhookInfo", {});
    if (!info || text_at(*info, "url").empty()) co_return;
    add(Level::warning,
        fmt::format("has a webhook at {}, which crewd removes when it starts.", net::host_of(text_at(*info, "url"))),
        "If another program needs it, give crewd a bot of its own.");
  }

  void other_groups(const wire::Me& me) {
    if (!account_.has_wildcard && account_.group_policy.value != config::GroupPolicy::open) return;
    const config::ChannelRules& rules = account_.other_channels;
    if (!has_speakers(rules)) return nobody_may_speak("groups that are not listed by id");
    if (me.can_read_all_group_messages || !rules.enabled.value) return;
    add(rules.require_mention.value ? Level::note : Level::warning,
        "has privacy mode on, so where it is no admin it hears only commands and replies to itself.", privacy_fix);
  }

  [[nodiscard]] static bool has_speakers(const config::ChannelRules& rules) {
    const auto& ids = rules.users.value.ids;
    return ids.empty() || std::ranges::any_of(ids, [](const std::string& id) { return id != config::nobody; });
  }

  void nobody_may_speak(std::string_view where) {
    add(Level::warning, fmt::format("answers nobody in {}.", where),
        "Put people's numeric ids in allowFrom or groupAllowFrom. Pairing grants only private chats.");
  }

  [[nodiscard]] std::map<std::string, Wanted> wanted_groups() const {
    std::map<std::string, Wanted> groups;
    const auto want = [&](const std::string& id) {
      const Place place = place_of(id);
      const config::ChannelRules& rules = account_.rules_for({.id = id});
      if (place.is_private() || !rules.enabled.value) return;
      Wanted& wanted = groups[place.chat];
      wanted.unprompted |= !rules.require_mention.value;
      wanted.topics |= place.topic != 0;
      wanted.task_topics |= place.topic <= general_topic && rules.reply_to != config::ReplyTo::off;
      wanted.speakers |= has_speakers(rules);
    };
    for (const auto& [id, rules] : account_.channels_by_id) want(id);
    for (const config::Binding& binding : config_.bindings) {
      if (binding.platform == account_.platform && binding.account == account_.id) want(binding.peer);
    }
    return groups;
  }

  Task<> group(const wire::Me& me, const std::string& chat, const Wanted& wanted) {
    const auto found = co_await probe_.group(chat);
    if (!found && !new_chat_in(found.error()).empty()) {
      co_return add(Level::error, fmt::format("lists the group {}, which has become a supergroup.", chat),
                    fmt::format("Put {} in its place, in groups and in bindings.", new_chat_in(found.error())));
    }
    if (!found || !found->bot.is_present()) {
      co_return add(Level::error,
                    fmt::format("is not in the group {}{}", chat, found ? "." : ": " + found.error().message),
                    fmt::format("Add @{} to it, or remove it from the config.", me.username));
    }
    const std::string name = fmt::format("\"{}\" ({})", found->chat.title, chat);
    if (!wanted.speakers) nobody_may_speak(name);
    if (!me.can_read_all_group_messages && !found->bot.is_admin()) {
      add(wanted.unprompted ? Level::error : Level::warning,
          fmt::format("has privacy mode on, so in {} it hears only commands and replies to itself.", name),
          privacy_fix);
    }
    if (wanted.topics && !found->chat.is_forum) {
      add(Level::error, fmt::format("lists topics in {}, which has none.", name),
          "Turn Topics on in the group's settings.");
    } else if (wanted.task_topics && found->chat.is_forum && !found->bot.can_manage_topics) {
      add(Level::warning, fmt::format("may not manage topics in {}, so tasks there are chains of replies.", name),
          "Make it an admin with the right to manage topics.");
    }
    const auto bots = std::ranges::count(config_.accounts, account_.platform, &config::Account::platform);
    if (bots > 1 && Place{chat}.is_basic_group()) {
      add(Level::note, fmt::format("is in {}, a basic group, where two bots cannot share a thread.", name),
          "Make its history visible to new members, which turns it into a supergroup.");
    }
  }

  Probe probe_{http_, account_.credentials};
};

}  // namespace

Task<terminal::Findings> examine_account(const config::Snapshot& config, const config::Account& account,
                                         net::Client& http) {
  return platform::AccountCheck::examine<Checkup>(config, account, http);
}

}  // namespace crewd::telegram
