#include "status_text.hpp"

#include <algorithm>
#include <numeric>

#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"
#include "crewd/base/text.hpp"
#include "crewd/permissions/inert.hpp"
#include "crewd/phrases/cause.hpp"
#include "crewd/phrases/progress.hpp"
#include "crewd/phrases/stopping.hpp"

namespace crewd::progress {
namespace {

// It must stay one message to be edited, and the shortest limit of any platform is 2,000 characters.
constexpr std::size_t most_status_lines = 8;
constexpr std::size_t longest_status_line = 220;
constexpr std::size_t longest_quote = 80;

std::string quoted_in_status(std::string_view text) {
  return permissions::code_span(excerpt(permissions::inert(excerpt(text, longest_quote)), longest_quote));
}

std::string standing_of(const Part& part, chat::Language in) {
  switch (part.standing) {
    case Standing::starting:
      return phrases::part_starting(in);
    case Standing::working:
      return phrases::part_working(in);
    case Standing::needs_approval:
      return phrases::part_needs_approval(in, part.awaited);
    case Standing::paused:
      return phrases::part_paused(in, part.awaited);
    case Standing::asks:
      return phrases::part_asks(in);
    case Standing::in_review:
      return phrases::part_in_review(in);
    case Standing::waits_for_others:
      return phrases::part_waits_for(
          in, part.awaited.empty() ? phrases::the_board(in) : excerpt(part.awaited, longest_quote));
    case Standing::idle:
      return phrases::part_idle(in);
    case Standing::stalled:
      return phrases::part_stalled(in);
    case Standing::failed:
      return phrases::part_failed(in);
    case Standing::stopped:
      return phrases::part_stopped(in);
    case Standing::done:
      return phrases::part_done(in);
  }
  std::unreachable();
}

std::string line_of(const Part& part, const std::optional<std::string>& step, chat::Language in) {
  const work::Work& work = part.work;
  std::string who = fmt::format("**{}**", work.kind == work::Kind::board_task ? phrases::the_board(in) : work.agent);
  // The title of a mention or a message is only its first words.
  const bool has_title = part.depth > 0 && work.kind != work::Kind::turn && work.kind != work::Kind::message;
  if (step && has_title && !work.title.empty()) who += " " + quoted_in_status(work.title);
  std::string line = phrases::part(in, who, standing_of(part, in));
  const bool has_cause = part.trouble && (part.standing == Standing::failed || part.standing == Standing::stalled);
  const std::string detail = !step                                ? ""
                             : has_cause                          ? phrases::retell(in, part.trouble->text)
                             : part.standing == Standing::working ? *step
                                                                  : "";
  if (!detail.empty() && line.size() + longest_quote < longest_status_line) line += " · " + quoted_in_status(detail);
  // Not every platform keeps the indent of a nested list.
  std::string indent;
  for (int level = 0; level < std::min(part.depth, 4); ++level) indent += "› ";
  return fmt::format("\n- {}{}", indent, line);
}

/// The latest that may be shown, or nothing.
std::string checkpoint_line(const Outline& outline, const StepOf& step, chat::Language in) {
  const Part* latest = nullptr;
  for (const Part& part : outline) {
    if (part.checkpoint && (latest == nullptr || part.checkpoint->id > latest->checkpoint->id) && step(part))
      latest = &part;
  }
  if (latest == nullptr) return "";
  const crew::Checkpoint& checkpoint = *latest->checkpoint;
  std::vector<std::string> said;
  if (checkpoint.progress) said.push_back(fmt::format("{}%", *checkpoint.progress));
  for (const std::string& words :
       {checkpoint.completed, checkpoint.blocked, checkpoint.in_progress, checkpoint.next_actions}) {
    if (!words.empty() && said.size() < 3) said.push_back(quoted_in_status(words));
  }
  return "\n" + phrases::latest_checkpoint(in, latest->work.agent, join(said, " · "));
}

/// The places of the parts that get a line, each followed by those beneath it.
std::vector<std::size_t> places_shown(const Outline& outline, std::size_t most) {
  std::vector<std::size_t> places(outline.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::sort(places, {}, [&](std::size_t place) { return std::pair(!outline[place].live, place); });
  places.resize(std::min(places.size(), most));
  std::ranges::sort(places, {}, [&](std::size_t place) {
    std::vector<std::size_t> path;
    for (; place != 0; place = outline[place].parent) path.insert(path.begin(), place);
    return path;
  });
  return places;
}

}  // namespace

std::string step_of(const model::ToolCall& call) {
  const Json arguments = parse_json_or_null(call.arguments);
  const std::string command = text_at(arguments, "command");
  if (!command.empty()) return excerpt(command, longest_quote);
  const std::filesystem::path path = text_at(arguments, "path") + text_at(arguments, "file_path");
  return excerpt(call.name + " " + path.filename().string(), longest_quote);
}

std::string headline_of(const Outline& outline, chat::Language in) {
  const Part& root = outline.front();
  if (std::ranges::any_of(outline, &Part::needs_person)) return phrases::job_needs_person(in);
  if (std::ranges::any_of(outline, &Part::busy)) return phrases::job_working(in);
  if (root.live) return phrases::job_waiting(in);
  if (root.standing == Standing::stopped) return phrases::job_stopped(in);
  return (root.standing == Standing::failed ? phrases::job_failed : phrases::job_done)(in);
}

std::string lines_of(const Outline& outline, const StepOf& step, std::size_t room_taken, chat::Language in) {
  const std::string checkpoint = checkpoint_line(outline, step, in);
  const std::size_t lines_taken =
      (room_taken + longest_status_line / 2) / longest_status_line + (checkpoint.empty() ? 0 : 2);
  const std::vector<std::size_t> places = places_shown(outline, most_status_lines - lines_taken);
  std::string text;
  for (const std::size_t place : places) text += line_of(outline[place], step(outline[place]), in);
  if (const auto rest = std::ssize(outline) - std::ssize(places); rest > 0)
    text += "\n- " + phrases::and_more(in, rest);
  return checkpoint.empty() ? text : text + "\n" + checkpoint;
}

std::string figures_of(Duration elapsed, const agent::RequestCost& cost, chat::Language in) {
  std::string text = " · ";
  text += elapsed < 1min ? phrases::seconds(in, std::max<phrases::Number>(elapsed / 1s, 0))
          : elapsed < 1h ? phrases::minutes(in, elapsed / 1min)
                         : phrases::hours(in, elapsed / 1h, elapsed % 1h / 1min);
  if (cost.dollars > 0) text += cost.dollars < 0.01 ? " · < $0.01" : fmt::format(" · ${:.2f}", cost.dollars);
  if (cost.unpriced_tokens > 0) {
    text += (cost.dollars > 0 ? " + " : " · ") + phrases::tokens(in, cost.unpriced_tokens);
  } else if (cost.dollars == 0 && cost.tokens > 0) {
    text += " · " + phrases::tokens(in, cost.tokens);
  }
  return text;
}

}  // namespace crewd::progress
