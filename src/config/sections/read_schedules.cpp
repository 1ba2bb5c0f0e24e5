// cron, and the heartbeat blocks of agents.
#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/base/zones.hpp"
#include "crewd/config/schedules.hpp"

#include "../accounts/id_lists.hpp"
#include "../sections.hpp"

namespace crewd::config {
namespace {

std::optional<Duration> duration_unit(std::string_view name) {
  constexpr std::pair<std::string_view, Duration> units[] = {{"ms", 1ms},   {"s", 1s}, {"m", 1min},
                                                             {"min", 1min}, {"h", 1h}, {"d", 24h}};
  const auto* unit = std::ranges::find(units, name, &std::pair<std::string_view, Duration>::first);
  return unit == std::end(units) ? std::nullopt : std::optional(unit->second);
}

/// "1.5" of the unit.
std::optional<Duration> amount_of(std::string_view number, Duration unit) {
  const auto parts = split(number, '.');
  if (parts.empty() || parts.size() > 2 || parts.front().size() > 10) return std::nullopt;
  const auto whole = to_integer(parts.front());
  const auto thousandths = parts.size() == 1 ? 0 : to_integer((std::string(parts.back()) + "000").substr(0, 3));
  if (!whole || !thousandths) return std::nullopt;
  return *whole * unit + *thousandths * unit / 1000;
}

/// A value that cannot be read turns the heartbeat off, since a guess would cost money.
void read_interval(const Setting& setting, Duration& every) {
  if (!setting) return;
  const auto read = read_duration(setting.text().value_or(""));
  const bool usable = read && (*read == 0ms || *read >= 1s);
  if (!usable) setting.warn(R"(is not an interval of a second or more, such as "30m", so this heartbeat is off.)");
  every = usable ? *read : 0ms;
}

void read_time_of_day(const Setting& setting, std::chrono::minutes& time) {
  const auto text = setting.text();
  if (!text) return;
  const auto parts = split(trim(*text), ':');
  const std::int64_t hour = parts.size() == 2 ? to_integer(parts[0]).value_or(-1) : -1;
  const std::int64_t minute = parts.size() == 2 ? to_integer(parts[1]).value_or(-1) : -1;
  if (hour < 0 || hour > 24 || minute < 0 || minute > (hour == 24 ? 0 : 59)) {
    return setting.warn(R"(is not a time of day such as "08:30", and is ignored.)");
  }
  time = hour * 1h + minute * 1min;
}

std::string read_zone(const Setting& setting) {
  std::string zone(trim(setting.text().value_or("")));
  if (zone.empty() || check_zone(zone)) return zone;
  setting.warn(R"(is not a time zone such as "Europe/Berlin" or "Asia/Shanghai", and is ignored.)");
  return {};
}

ActiveHours read_active_hours(const Setting& section) {
  ActiveHours hours;
  read_time_of_day(section["start"], hours.start);
  read_time_of_day(section["end"], hours.end);
  const std::string zone = section["timezone"].text().value_or("user");
  if (zone != "user") hours.zone = zone == "local" ? "" : zone;
  return hours;
}

void read_heartbeat_target(const Setting& block, Heartbeat& beat) {
  using enum Heartbeat::Target;
  const Setting target = block["target"];
  const Platform* named = target.is(Node::Kind::string) ? find_platform(trim(target.node().text)) : nullptr;
  if (named != nullptr) beat.platform = named;
  const Platform& platform = *beat.platform;
  if (const Setting to = block["to"]) {
    const std::string written = written_id(to).value_or("");
    beat.to = platform.channel(written).id.empty() ? platform.user(written) : platform.channel(written);
    if (beat.to.id.empty() && !written.empty()) {
      to.warn(fmt::format(R"(is not an id such as "channel:{}", and is ignored.)", platform.example_channel));
    }
    beat.target = channel;
  }
  const Choices<Heartbeat::Target> targets{{"owner", owner}, {"last", last}, {platform.name, channel}, {"none", none}};
  if (target) beat.target = target.choice(targets).value_or(none);
  if (beat.target != none && !beat.to.id.empty()) beat.target = channel;
  if (const auto account = block["accountId"].text())
    beat.account = account->empty() ? "" : platform.account_id(*account);
  block.guard("directPolicy").read<bool>(beat.allow_direct, {{"allow", true}, {"block", false}});
}

void read_heartbeat(const Setting& block, Heartbeat& beat) {
  read_interval(block["every"], beat.every);
  read_heartbeat_target(block, beat);
  block["prompt"].read(beat.prompt);
  block["model"].read(beat.model);
  block["session"].read(beat.session);
  block["isolatedSession"].read(beat.isolated);
  if (const auto seconds = block["timeoutSeconds"].integer(1, 365 * 86'400)) beat.timeout = *seconds * 1s;
  if (const Setting hours = block["activeHours"]) beat.active_hours = read_active_hours(hours);
}

}  // namespace

std::optional<Duration> read_duration(std::string_view text) {
  constexpr std::string_view digits = "0123456789.";
  constexpr Duration longest = 24h * 3660;
  const std::string folded = replace_all(lower(trim(text)), " ", "");
  if (folded.empty()) return std::nullopt;
  Duration total{};
  for (std::string_view rest = folded; !rest.empty();) {
    const std::string_view number = rest.substr(0, rest.find_first_not_of(digits));
    rest.remove_prefix(number.size());
    const std::string_view name = rest.substr(0, rest.find_first_of(digits));
    rest.remove_prefix(name.size());
    const auto unit = duration_unit(number.size() == folded.size() ? "m" : name);
    const auto amount = unit ? amount_of(number, *unit) : std::nullopt;
    if (!amount || (total += *amount) > longest) return std::nullopt;
  }
  return total;
}

void read_schedules(const Sources& sources, Snapshot& snapshot) {
  auto schedules = std::make_shared<Schedules>();
  schedules->enabled = sources.openclaw["cron"].guard("enabled").left_on();
  sources.openclaw["cron"]["skipMissedJobs"].read(schedules->skip_missed);

  const Setting defaults = sources.openclaw["agents"]["defaults"];
  schedules->user_zone = read_zone(defaults["userTimezone"]);
  Heartbeat common{.platform = &platform_of(snapshot.default_account)};
  read_heartbeat(defaults["heartbeat"], common);
  const std::string chosen = lower(defaults["heartbeat"]["agentId"].text().value_or(snapshot.default_agent));

  const auto own_block = [&](const Agent& agent) { return agent_entry(sources, agent.id)["heartbeat"]; };
  const bool by_block = std::ranges::any_of(snapshot.agents, [&](const Agent& each) { return bool(own_block(each)); });
  for (const Agent& agent : snapshot.agents) {
    if (by_block ? !own_block(agent) : !chosen.empty() && agent.id != chosen) continue;
    defaults["heartbeat"].charge_copy();
    Heartbeat beat = common;
    beat.agent = agent.id;
    read_heartbeat(own_block(agent), beat);
    if (beat.every > 0ms) schedules->heartbeats.push_back(std::move(beat));
  }
  snapshot.schedules = std::move(schedules);
}

}  // namespace crewd::config
