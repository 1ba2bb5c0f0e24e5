#include "crewd/board/briefing.hpp"

#include "crewd/base/zones.hpp"
#include "crewd/phrases/board_pages.hpp"
#include "crewd/phrases/stopping.hpp"

#include "../flow/folders.hpp"
#include "../flow/results.hpp"
#include "../records/rows.hpp"

namespace crewd::board {
namespace {

constexpr std::size_t most_lines = 100;
constexpr std::int64_t most_recalled = 8;
constexpr std::size_t recalled_bytes = 2000;

void add_field(std::string& text, chat::Language in, const phrases::Phrase<>& label, std::string_view value) {
  if (!value.empty()) text += phrases::field_line(in, label(in), value);
}

/// `unread` counts the items that follow those given.
template <class T, class Line>
void add_list(std::string& text, chat::Language in, const phrases::Phrase<>& title, const std::vector<T>& items,
              Line line, std::size_t unread = 0) {
  if (!items.empty()) text += phrases::list_title(in, title(in));
  for (std::size_t i = 0; i < std::min(items.size(), most_lines); ++i)
    text += fmt::format("- {}\n", trim(line(items[i])));
  const std::size_t total = items.size() + unread;
  if (total > most_lines) text += fmt::format("- {}\n", phrases::and_more(in, total - most_lines));
}

std::string called(store::Database& db, const std::string& id) {
  const auto found = find_member(db, id);
  return found && found->outside ? found->name : id;
}

std::string task_heading(const MainTask& task, chat::Language in) {
  return fmt::format(
      R"({} "{}", {}{})", short_id(task.id), task.name, phrases::retell(in, std::string(name(task.status))),
      task.type == Type::recurring ? phrases::page_round(in, task.round, date_in(task, task.round_started_at)) : "");
}

std::string sub_task_line(store::Database& db, const SubTask& sub, chat::Language in) {
  std::string line =
      fmt::format(R"({} "{}", {})", short_id(sub.id), sub.name, phrases::retell(in, std::string(name(sub.status))));
  if (!sub.assignee.empty()) line += ", " + called(db, sub.assignee);
  std::vector<std::string> inputs;
  for (const SubTask& input : inputs_of(db, sub.id)) inputs.emplace_back(short_id(input.id));
  if (!inputs.empty()) line += phrases::page_after(in) + join(inputs, " ");
  return sub.note.empty() ? line : fmt::format("{}. {}", line, excerpt(sub.note, 300));
}

std::string recalled(const Log& log) { return excerpt(log.summary, recalled_bytes); }

/// The same step in the round before.
void add_last_round(std::string& text, store::Database& db, const config::Board& settings, const SubTask& sub) {
  const auto last = subs_where(db, "task = ? AND round = ? AND name = ? AND +status = ? ORDER BY seq DESC LIMIT 1",
                               {sub.task, sub.round - 1, sub.name, Status::done});
  if (last.empty()) return;
  const auto delivered = list_logs(db, {.sub_task = last.front().id, .action = LogAction::delivery}, 1);
  text += fmt::format("\nIn the round before, this step was done on {}, in {} : {}\n",
                      date_in(find_task(db, sub.task).value(), last.front().updated_at),
                      folder_path(settings, last.front().folder).native(),
                      delivered.empty() ? "" : recalled(delivered.front()));
}

/// One that is about a task stays in that task's conversation, which others may not be able to read.
std::vector<Log> reflections_for(store::Database& db, const Member& member, const std::optional<MainTask>& task) {
  auto logs = list_logs(db, {.member = member.id, .action = LogAction::reflection}, 8 * most_recalled);
  std::erase_if(logs, [&](const Log& log) {
    const auto sub = member.outside ? std::nullopt : find_sub_task(db, log.sub_task);
    const std::string source = sub ? find_task(db, sub->task).value().thread.conversation : "";
    return !source.empty() && (!task || task->thread.conversation != source);
  });
  if (std::ssize(logs) > most_recalled) logs.resize(most_recalled);
  return logs;
}

std::optional<Work> as_work(const std::vector<SubTask>& found) {
  return found.empty() ? std::nullopt : std::optional(Work{found.front().task, found.front().id});
}

}  // namespace

std::string team_text(store::Database& db, chat::Language in) {
  std::string text;
  std::vector<Member> team = leaderboard(db);
  std::erase_if(team, [](const Member& each) { return each.standing == Standing::disabled; });
  add_list(text, in, phrases::page_team, team, [in](const Member& each) {
    return phrases::page_member(in, each.outside ? each.name : each.id, name(each.role), each.score,
                                excerpt(each.description, 200));
  });
  return text;
}

std::string task_text(store::Database& db, const config::Board& settings, const MainTask& task, chat::Language in) {
  std::string text = phrases::page_task(in, task_heading(task, in));
  add_field(text, in, phrases::page_description, task.description);
  add_field(text, in, phrases::page_folder, folder_path(settings, task.folder).native());
  add_field(text, in, phrases::page_schedule, trim(task.schedule + " " + task.zone));
  add_field(text, in, phrases::page_next_round, task.next_round_at ? time_in(task.zone, *task.next_round_at) : "");
  add_field(text, in, phrases::page_needs_a_person, task.trouble);
  add_list(text, in, phrases::page_modules, modules_of(db, task.id),
           [](const Module& each) { return each.id + " " + each.name; });
  // SQLite uses the index on this order only if the number, Status::done, is written out.
  const auto shown = subs_where(db, "task = ? AND round = ? ORDER BY status >= 6, seq LIMIT ?",
                                {task.id, task.round, static_cast<std::int64_t>(most_lines)});
  const auto total = db.integer("SELECT count(*) FROM board_subs WHERE task = ? AND round = ?", {task.id, task.round});
  add_list(
      text, in, phrases::page_sub_tasks, shown, [&](const SubTask& sub) { return sub_task_line(db, sub, in); },
      static_cast<std::size_t>(total) - shown.size());
  return text;
}

std::string sub_task_text(store::Database& db, const config::Board& settings, const SubTask& sub, chat::Language in) {
  std::string text = phrases::page_step(in, sub_task_line(db, sub, in));
  add_field(text, in, phrases::page_description, sub.description);
  add_field(text, in, phrases::page_deliverable, sub.deliverable);
  add_field(text, in, phrases::page_acceptance, sub.acceptance);
  add_field(text, in, phrases::page_priority, phrases::retell(in, std::string(name(sub.priority))));
  add_field(text, in, phrases::page_folder, folder_path(settings, sub.folder).native());
  add_list(text, in, phrases::page_inputs, inputs_of(db, sub.id), [&](const SubTask& input) {
    const auto delivered = list_logs(db, {.sub_task = input.id, .action = LogAction::delivery}, 1);
    return phrases::page_input(
        in, input.name, phrases::retell(in, std::string(name(input.status))),
        folder_path(settings, input.folder).native(),
        delivered.empty() ? excerpt(input.deliverable, recalled_bytes) : recalled(delivered.front()));
  });
  add_list(text, in, phrases::page_reviews, list_reviews(db, sub.id, {.limit = most_recalled}).items,
           [in](const Review& each) {
             return fmt::format("{}, {}/5. {} {}", phrases::retell(in, std::string(name(each.verdict))), each.score,
                                abridge(each.issues, 4 * recalled_bytes), excerpt(each.comment, recalled_bytes));
           });
  add_list(text, in, phrases::page_log, list_logs(db, {.sub_task = sub.id}, most_recalled), [&](const Log& each) {
    return phrases::page_entry(in, name(each.action), called(db, each.member), recalled(each));
  });
  return text;
}

Result<std::string> show(store::Database& db, const config::Board& settings, std::string_view id,
                         const ThreadCheck& may_see, chat::Language in) {
  const auto check = [&](const MainTask& task) { return may_see ? may_see(task.thread) : Result<>(); };
  if (id.empty()) {
    auto tasks = list_tasks(db, std::nullopt, {.limit = 20}).items;
    std::string text = tasks.empty() ? phrases::page_empty(in) : "";
    const auto withheld = std::erase_if(tasks, [&](const MainTask& task) { return !check(task); });
    add_list(text, in, phrases::page_latest_tasks, tasks,
             [in](const MainTask& task) { return task_heading(task, in); });
    if (withheld > 0) text += phrases::page_withheld(in, withheld);
    text += team_text(db, in);
    return std::string(trim(text)) + "\n";
  }
  const auto task = task_called(db, id);
  const auto sub = sub_task_called(db, id);
  if (!task && !sub) return std::unexpected(sub.error());
  if (const auto passes = check(task ? *task : find_task(db, sub->task).value()); !passes) {
    return phrases::show_it_there.error(passes.error().message);
  }
  return task ? task_text(db, settings, *task, in) : sub_task_text(db, settings, *sub, in);
}

std::string briefing(store::Database& db, const config::Board& settings, const Member& member, std::string_view task_id,
                     std::string_view sub_task_id) {
  constexpr chat::Language in = chat::Language::english;
  const auto task = find_task(db, task_id);
  const auto sub = find_sub_task(db, sub_task_id);
  std::string text = sub ? sub_task_text(db, settings, *sub) + "\n" : "";
  if (task && (member.role == Role::planner || member.role == Role::patrol)) {
    text += task_text(db, settings, *task);
    text += team_text(db);
  } else if (task) {
    text += fmt::format("It is part of task {}. {}\n", task_heading(*task, in), task->description);
  }
  if (sub) add_last_round(text, db, settings, *sub);
  if (const std::string rules = merged_rules(db, settings, task_id, sub_task_id); !rules.empty()) {
    text += fmt::format("\nRules:\n{}\n", rules);
  }
  const Tally tally = tally_of(db, member);
  text += fmt::format("\nYou have {} points, and rank {} of {}.\n", member.score, tally.rank, tally.members);
  add_list(text, in, phrases::page_your_reflections, reflections_for(db, member, task), recalled);
  return text;
}

std::optional<Work> work_for(store::Database& db, const Member& member) {
  switch (member.role) {
    case Role::executor: {
      const auto begun =
          as_work(subs_where(db, "status = ? AND +assignee = ? LIMIT 1", {Status::in_progress, member.id}));
      const auto next = begun ? std::nullopt : next_to_start(db, member.id);
      return next ? Work{next->task, next->id} : begun;
    }
    case Role::reviewer:
      return as_work(subs_where(db, "status = ? AND assignee != ? LIMIT 1", {Status::review, member.id}));
    case Role::planner: {
      const auto tasks = tasks_where(db, "wants_plan LIMIT 1");
      if (!tasks.empty()) return Work{.task = tasks.front().id};
      return as_work(subs_where(db, "status = ? AND NOT with_person LIMIT 1", {Status::blocked}));
    }
    case Role::patrol:
      // A log of its own about the sub-task says that it has looked.
      return as_work(subs_where(db, R"(id IN (
        SELECT sub FROM board_findings AS finding INDEXED BY board_findings_open WHERE resolved_at IS NULL
        AND NOT EXISTS (SELECT 1 FROM board_logs INDEXED BY board_logs_sub
                        WHERE sub = finding.sub AND member = ? AND created_at >= finding.created_at))
        AND +status != ? LIMIT 1)",
                                {member.id, Status::blocked}));
  }
  std::unreachable();
}

}  // namespace crewd::board
