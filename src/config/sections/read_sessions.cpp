// session: which messages share a context, and when it starts afresh.
#include "crewd/base/text.hpp"

#include "../accounts/id_lists.hpp"
#include "../sections.hpp"

namespace crewd::config {
namespace {

constexpr int usual_reset_hour = 4;
constexpr std::int64_t usual_idle_minutes = 60;
constexpr std::int64_t most_idle_minutes = 100'000'000;

Reset read_reset(const Setting& section) {
  enum class Mode { none, daily, idle };
  const auto mode = section["mode"].choice<Mode>({{"none", Mode::none}, {"daily", Mode::daily}, {"idle", Mode::idle}});
  const std::optional<std::int64_t> hour = section["atHour"].integer(0, 23);
  const std::int64_t minutes =
      section["idleMinutes"].integer(0, most_idle_minutes).value_or(mode == Mode::idle ? usual_idle_minutes : 0);
  Reset reset;
  if (mode == Mode::daily || (!mode && hour)) reset.daily_at_hour = static_cast<int>(hour.value_or(usual_reset_hour));
  if (mode != Mode::none && minutes > 0) reset.idle = minutes * 1min;
  return reset;
}

}  // namespace

std::optional<DmScope> read_dm_scope(const Setting& setting) {
  if (!setting) return std::nullopt;
  Rule<DmScope> scope;
  setting.restrict<DmScope>(scope, {{"per-account-channel-peer", DmScope::per_account_channel_peer},
                                    {"per-channel-peer", DmScope::per_channel_peer},
                                    {"per-peer", DmScope::per_peer},
                                    {"main", DmScope::main}});
  return scope.value;
}

void read_sessions(const Sources& sources, Snapshot& snapshot) {
  const Setting session = sources.openclaw["session"];
  Sessions& sessions = snapshot.sessions;
  sessions.dm_scope = read_dm_scope(session["dmScope"]).value_or(DmScope::unset);
  session["groupScope"].read<bool>(sessions.groups_share_main, {{"per-group", false}, {"main", true}});
  for (const Setting& person : session["identityLinks"].members()) {
    for (const std::string& written : person.texts()) {
      for (std::string& id : ids_meant(written)) sessions.identity_links[std::move(id)] = lower(person.key());
    }
  }
  const auto read_resets = [&](const Setting& own) {
    const auto of = [&](std::string_view type) {
      return read_reset(own.otherwise(session["resetByType"][type]).otherwise(session["reset"]));
    };
    return Resets{of("direct"), of("group"), of("thread")};
  };
  sessions.resets.usual = read_resets(session["resetByChannel"][local_platform().name]);
  for (const Platform* platform : platforms()) {
    sessions.resets.own[platform] = read_resets(session["resetByChannel"][platform->name]);
  }
}

}  // namespace crewd::config
