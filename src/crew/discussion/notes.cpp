#include "notes.hpp"

#include "crewd/base/text.hpp"
#include "crewd/phrases/discussions.hpp"

namespace crewd::crew {
namespace {

constexpr std::size_t most_introduced = 24;
constexpr std::size_t longest_spec_shown = 3000;

std::string introduce(std::span<const std::string> agents, const Handles& handle) {
  std::vector<std::string> lines;
  for (const std::string& agent : agents.first(std::min(agents.size(), most_introduced))) {
    const std::string called = handle(agent);
    lines.push_back(called.starts_with('@') ? called : fmt::format("{} is {}", agent, called));
  }
  return join(lines, ", ");
}

std::string why_halted(Halt halt, chat::Language language = chat::Language::english) {
  switch (halt) {
    case Halt::round_limit:
      return phrases::rounds_used_up(language);
    case Halt::no_progress:
      return phrases::rounds_without_progress(language);
    case Halt::silence:
      return phrases::speaker_silent(language);
    default:
      return phrases::nobody_asked(language);
  }
}

std::string orchestrator_note(const Discussion& discussion, const Handles& handle) {
  const bool over = discussion.state == DiscussionState::running && discussion.round >= discussion.max_rounds;
  return fmt::format(
      "You orchestrate it{}{}. Under `Criteria Status:`, mark each criterion ✅ or ❌. {} DISCUSSION_CLOSE with "
      "Topic:, Consensus:, Criteria Status:, Actions: and Rounds Used:, or call `task` with action conclude. Either is "
      "also your closeout.",
      discussion.workers.empty() ? "" : "; your workers: ", introduce(discussion.workers, handle),
      over ? "That was the last round. Unless a person has just asked for more, write"
           : "Then put all that is still open in one message, mentioning whoever should answer or, when all are met, "
             "write");
}

}  // namespace

std::string colleagues_of(const config::Snapshot& config, std::string_view agent, const Handles& handle) {
  std::vector<std::string> colleagues;
  for (const config::Agent& each : config.agents) {
    if (each.id != agent) colleagues.push_back(each.id);
  }
  return introduce(colleagues, handle);
}

std::string invitation_note(std::string_view colleagues, int rounds) {
  if (colleagues.empty()) return {};
  return fmt::format(
      "[To hold a discussion with colleagues here, call `task` with action discuss. Or write DISCUSSION SPEC with "
      "Goal:, a list under Acceptance criteria: and `Max rounds: {}`, then your first question. Only those you mention "
      "are woken: {}.]",
      rounds, colleagues);
}

std::string discussion_note(const Discussion& discussion, const std::string& agent, const Handles& handle) {
  std::string note =
      fmt::format("[Discussion \"{}\", Round {}/{}. ", discussion.topic, discussion.round, discussion.max_rounds);
  if (discussion.state == DiscussionState::paused)
    note += fmt::format("It paused because {}. ", why_halted(discussion.halt));
  note += agent == discussion.orchestrator
              ? orchestrator_note(discussion, handle)
              : fmt::format("Your answer goes to its orchestrator ({}), who alone judges and closes it.",
                            introduce({&discussion.orchestrator, 1}, handle));
  note += fmt::format(" This message is for you, {}. Files under discussions/ are shared.", handle(agent));
  // A worker that joins late may not be shown the message that held the spec.
  if (agent != discussion.orchestrator && discussion.round > 1 && !discussion.criteria.empty()) {
    note += " The criteria: " + excerpt(join(discussion.criteria, "; "), longest_spec_shown);
  }
  return note + "]";
}

std::string call_for_person(const Discussion& discussion, chat::Language language) {
  const std::string rounds = fmt::format("{}/{}", discussion.round, discussion.max_rounds);
  std::string why = why_halted(discussion.halt, language);
  if (discussion.state == DiscussionState::closed) return phrases::discussion_unsettled(language, rounds, why);
  if (discussion.halt == Halt::silence) why += fmt::format(" ({})", join(discussion.speakers, ", "));
  return phrases::discussion_paused(language, rounds, why, discussion.orchestrator);
}

}  // namespace crewd::crew
