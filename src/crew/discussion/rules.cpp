#include "rules.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

namespace crewd::crew {
namespace {

constexpr int idle_rounds_allowed = 2;

/// Counts once for each round. Progress is a criterion met beyond the most that ever were.
void judge(Discussion& discussion, const std::optional<forms::Marks>& marks) {
  if (!marks || discussion.judged_round == discussion.round) return;
  discussion.judged_round = discussion.round;
  discussion.idle_rounds = marks->met > discussion.met ? 0 : discussion.idle_rounds + 1;
  discussion.met = std::max(discussion.met, marks->met);
}

Halt limit_reached(const Discussion& discussion) {
  if (discussion.idle_rounds >= idle_rounds_allowed) return Halt::no_progress;
  return discussion.round >= discussion.max_rounds ? Halt::round_limit : Halt::none;
}

/// A person has spoken, so the limits start afresh.
void go_on(Discussion& discussion, const std::string& agent) {
  if (discussion.state == DiscussionState::paused) discussion.speakers = {agent};
  discussion.state = DiscussionState::running;
  discussion.halt = Halt::none;
  discussion.idle_rounds = 0;
  if (discussion.round >= discussion.max_rounds) discussion.max_rounds = discussion.round + discussion.allowance;
}

Move conclude(Discussion& discussion, const Contribution& said) {
  const bool called = discussion.state == DiscussionState::paused || said.attended;
  if (discussion.halt == Halt::none) discussion.halt = limit_reached(discussion);
  if (discussion.halt == Halt::none) discussion.halt = Halt::needs_person;
  if (said.close->agreed) discussion.halt = Halt::criteria_met;
  discussion.state = DiscussionState::closed;
  discussion.speakers.clear();
  discussion.close = said.close->text;
  discussion.consensus = said.close->consensus;
  discussion.actions = said.close->actions;
  if (discussion.topic.empty()) discussion.topic = said.close->topic;
  return {.call_person = !said.close->agreed && !called};
}

Move ask_workers(Discussion& discussion, const Contribution& said) {
  // While answers are outstanding, more questions belong to the same round.
  if (has_floor(discussion, said.agent)) {
    if (const Halt limit = limit_reached(discussion); limit != Halt::none)
      return {.call_person = pause(discussion, limit)};
    ++discussion.round;
    discussion.speakers.clear();
  }
  Move move;
  for (const std::string& worker : said.addressees) {
    if (!takes_part(discussion, worker)) discussion.workers.push_back(worker);
    if (has_floor(discussion, worker)) continue;
    discussion.speakers.push_back(worker);
    move.wake.push_back(worker);
  }
  return move;
}

Move orchestrate(Discussion& discussion, const Contribution& said) {
  if (!said.addressees.empty()) return ask_workers(discussion, said);
  if (!said.final || !has_floor(discussion, said.agent)) return {};
  const Halt limit = limit_reached(discussion);
  if (limit == Halt::none && said.may_be_reminded && !said.silent && !said.attended) return {.remind = true};
  const bool first = pause(discussion, limit != Halt::none ? limit : said.silent ? Halt::silence : Halt::needs_person);
  return {.call_person = first && (said.silent || !said.attended)};
}

Move answer(Discussion& discussion, const Contribution& said) {
  const bool hands_back = contains_ignoring_case(said.addressees, discussion.orchestrator);
  if (!has_floor(discussion, said.agent)) return {};
  if (said.final && said.silent) return {.call_person = pause(discussion, Halt::silence)};
  if (!said.final && !hands_back) return {};
  std::erase(discussion.speakers, said.agent);
  if (!discussion.speakers.empty()) return {};
  discussion.speakers = {discussion.orchestrator};
  return {.wake = discussion.speakers};
}

}  // namespace

void adopt_spec(Discussion& discussion, const forms::Spec& spec) {
  discussion.spec = spec.text;
  discussion.criteria = spec.criteria;
  if (!spec.topic.empty()) discussion.topic = spec.topic;
  // Otherwise an orchestrator could outrun its limit by restating the spec.
  if (discussion.round > 0) return;
  discussion.allowance = std::clamp(spec.max_rounds.value_or(usual_rounds), 1, most_rounds);
  discussion.max_rounds = discussion.allowance;
}

bool takes_part(const Discussion& discussion, std::string_view agent) {
  return agent == discussion.orchestrator || contains_ignoring_case(discussion.workers, agent);
}

bool has_floor(const Discussion& discussion, std::string_view agent) {
  return contains_ignoring_case(discussion.speakers, agent);
}

bool pause(Discussion& discussion, Halt why) {
  if (discussion.state != DiscussionState::running) return false;
  discussion.state = DiscussionState::paused;
  discussion.halt = why;
  return true;
}

Move advance(Discussion& discussion, const Contribution& said) {
  const bool leads = said.agent == discussion.orchestrator;
  if (leads && has_floor(discussion, said.agent)) judge(discussion, said.marks);
  if (leads && said.close) return conclude(discussion, said);

  const bool paused = discussion.state == DiscussionState::paused;
  const bool late_answer = discussion.halt == Halt::silence && has_floor(discussion, said.agent) && !said.silent;
  if (said.attended && !said.silent && (paused || !said.addressees.empty())) {
    go_on(discussion, said.agent);
  } else if (paused && !late_answer) {
    return {};
  }
  const Move move = leads ? orchestrate(discussion, said) : answer(discussion, said);
  if (!move.wake.empty()) {
    discussion.state = DiscussionState::running;
    discussion.halt = Halt::none;
  }
  return move;
}

}  // namespace crewd::crew
