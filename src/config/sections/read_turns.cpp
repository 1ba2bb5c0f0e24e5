// How turns run: agents.defaults, messages.queue, commands, and crewd.json's limits.
#include <algorithm>
#include <thread>

#include "../accounts/id_lists.hpp"
#include "../sections.hpp"

namespace crewd::config {
namespace {

constexpr std::int64_t most_characters = 100'000'000;

void read_compaction(const Setting& section, Compaction& compaction) {
  section["enabled"].read(compaction.enabled);
  section["keepRecentTokens"].read(compaction.keep_recent_tokens, 0, 10'000'000);
  section["recentTurnsPreserve"].read(compaction.keep_recent_turns, 0, 1000);
  section["notifyUser"].read(compaction.notify);
  section["model"].read(compaction.model);
}

void read_queue_mode(const Setting& setting, QueueMode& mode) {
  setting.read<QueueMode>(mode, {{"steer", QueueMode::steer},
                                 {"followup", QueueMode::followup},
                                 {"collect", QueueMode::collect},
                                 {"interrupt", QueueMode::interrupt},
                                 {"queue", QueueMode::steer},
                                 {"steer-backlog", QueueMode::followup}});
}

void read_commands(const Setting& section, Commands& commands) {
  commands.enabled = section.guard("text").left_on();
  const Setting lists = section.guard("allowFrom");
  if (!lists) return;
  for (const Platform* platform : platforms()) {
    const Rule<People> people =
        read_people(*platform, lists[platform->name].otherwise(lists["*"]), {.shared_with_other_platforms = true});
    commands.allow_from.own[platform] = people.value.empty() ? Rule<People>{{.ids = {nobody}}, lists.source()} : people;
  }
}

void read_limits(const Setting& section, Limits& limits) {
  if (const auto turns = section["botTurns"].integer(0, 10'000)) {
    limits.bot_turns = {static_cast<int>(*turns), section["botTurns"].source()};
  }
  section["hops"].read(limits.hops, 0, 10'000);
  section["turnSteps"].read(limits.turn_steps, 1, 100'000);
  if (const auto hours = section["catchUpHours"].number(0, 24 * 365)) {
    limits.catch_up_age = std::chrono::duration_cast<Duration>(*hours * 1h);
  }
  if (const auto days = section["keepDecisionsDays"].integer(1, 3650)) limits.keep_decisions = *days * 24h;
}

}  // namespace

void read_turns(const Sources& sources, Snapshot& snapshot) {
  const Setting defaults = sources.openclaw["agents"]["defaults"];
  Turns& turns = snapshot.turns;
  const int usual_concurrent =
      std::max(turns.max_concurrent, 4 * static_cast<int>(std::thread::hardware_concurrency()));
  turns.max_concurrent = static_cast<int>(defaults["maxConcurrent"].integer(1, 100'000).value_or(usual_concurrent));
  if (const auto seconds = defaults["timeoutSeconds"].integer(0, 365 * 86'400)) {
    turns.timeout = *seconds == 0 ? std::nullopt : std::optional<Duration>(*seconds * 1s);
  }
  defaults["bootstrapMaxChars"].read(turns.max_file_chars, 1, most_characters);
  defaults["bootstrapTotalMaxChars"].read(turns.max_prompt_chars, 1, most_characters);
  read_compaction(defaults["compaction"], turns.compaction);
  const Setting queue = sources.openclaw["messages"]["queue"];
  read_queue_mode(queue["mode"], turns.queue_mode.usual);
  for (const Platform* platform : platforms()) {
    read_queue_mode(queue["byChannel"][platform->name], turns.queue_mode.own[platform] = turns.queue_mode.usual);
  }
  read_commands(sources.openclaw.guard_section("commands"), snapshot.commands);
  read_limits(sources.crewd["limits"], snapshot.limits);
}

}  // namespace crewd::config
