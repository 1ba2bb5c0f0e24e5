#include "dispatcher.hpp"

#include "crewd/chat/tokens.hpp"
#include "crewd/phrases/board.hpp"

#include "../records/rows.hpp"
#include "folders.hpp"

namespace crewd::board {
namespace {

constexpr int most_rescues = 2;

/// Of the members other than `except`, the one with the fewest duties.
std::optional<Member> least_busy(store::Database& db, std::vector<Member> members, std::string_view except = {}) {
  std::erase_if(members, [&](const Member& each) { return each.id == except; });
  if (members.empty()) return std::nullopt;
  const std::vector<Duty> duties = open_duties(db);
  return std::ranges::min(members, {},
                          [&](const Member& each) { return std::ranges::count(duties, each.id, &Duty::member); });
}

/// A reflection comes before any more work, so that the work can profit from it.
bool has_room(store::Database& db, const Member& executor, int limit) {
  std::vector<Duty> duties = open_duties(db);
  std::erase_if(duties, [&](const Duty& duty) { return duty.member != executor.id; });
  return std::ssize(duties) < limit && std::ranges::find(duties, Duty::Kind::reflect, &Duty::kind) == duties.end();
}

bool has_outside(store::Database& db, Role role) {
  return std::ranges::any_of(leaderboard(db), [&](const Member& each) { return each.outside && each.serves_as(role); });
}

/// A board that has never had one may be waiting for an outside agent to register.
bool has_lost_its_executors(store::Database& db) {
  std::vector<Member> executors = leaderboard(db);
  std::erase_if(executors, [](const Member& each) { return each.role != Role::executor || each.outside; });
  return !executors.empty() && !has_outside(db, Role::executor);
}

/// Those submitted for which nobody has a duty.
std::vector<SubTask> awaiting_review(store::Database& db) {
  return subs_where(db, "status = ? AND NOT with_person AND id NOT IN (SELECT sub FROM open_duties WHERE kind < ?)",
                    {Status::review, Duty::Kind::reflect});
}

/// Those blocked for which nobody has a duty. Every change to the board looks through them, so they have an index.
constexpr std::string_view blocked_rows = R"(board_subs INDEXED BY board_subs_blocked
  WHERE status = 5 AND NOT with_person AND id NOT IN (SELECT sub FROM open_duties WHERE kind < ?1))";
static_assert(static_cast<int>(Status::blocked) == 5);

std::vector<SubTask> beyond_rescue(store::Database& db, int rescues, int hops) {
  return subs_where(
      db, fmt::format("seq IN (SELECT seq FROM {} AND (rescues >= ?2 OR hops > ?3)) ORDER BY seq", blocked_rows),
      {Duty::Kind::reflect, rescues, hops});
}

/// The oldest in each task where no planner is at work on one.
std::vector<SubTask> next_to_rescue(store::Database& db) {
  return subs_where(db,
                    fmt::format(R"(seq IN (SELECT min(seq) FROM {}
    AND task NOT IN (SELECT task FROM open_duties WHERE kind = ?2 AND NOT ended) GROUP BY task) ORDER BY seq)",
                                blocked_rows),
                    {Duty::Kind::reflect, Duty::Kind::rescue});
}

std::string_view instruction_for(Duty::Kind kind) {
  static constexpr std::string_view texts[]{
      "Split this task into sub-tasks with the board tool's `plan`. If a person must tell you more first, reply with "
      "your question instead.",
      "Do this sub-task. End with the board tool's `submit`, or its `give_up` if you cannot. Write no closeout.",
      "Review this sub-task's output against its acceptance criteria. End with the board tool's `review`.",
      "This sub-task is blocked. Remove the cause, then end with the board tool's `retry` or `reassign`, whose reason "
      "the executor is shown, or `cancel`. If only a person can help, reply with what you need from them instead."};
  return texts[static_cast<std::size_t>(kind)];
}

/// A planner that replies, and leaves the board alone, is speaking to a person.
bool asks_person(const Duty& duty, const agent::Outcome& outcome) {
  return (duty.kind == Duty::Kind::plan || duty.kind == Duty::Kind::rescue) &&
         outcome.ending == queue::Ending::answered && !chat::visible_text(outcome.text).empty();
}

std::string why_undone(const Duty& duty, const agent::Outcome& outcome) {
  using queue::Ending;
  if (asks_person(duty, outcome)) {
    const std::string question = excerpt(chat::visible_text(outcome.text), 2000);
    return phrases::planner_asks(chat::language_of(question), duty.member, question);
  }
  const auto& how = outcome.ending == Ending::stopped     ? phrases::duty_stopped
                    : outcome.ending <= Ending::silent    ? phrases::duty_left_open
                    : outcome.ending == Ending::timed_out ? phrases::duty_timed_out
                                                          : phrases::duty_failed;
  const std::string words = outcome.ending == Ending::stopped ? "" : excerpt(chat::visible_text(outcome.text), 500);
  return std::string(trim(how(duty.member) + " " + words));
}

}  // namespace

void Dispatcher::settle(store::Transaction& tx, std::string_view acting_session) {
  duties_.retire(tx, acting_session);
  wake_executors(tx);
  wake_reviewers(tx);
  wake_for_blocked(tx);
  wake_for_plans(tx);
  tx.after_commit([this] { changed.notify(); });
}

void Dispatcher::wake_executors(store::Transaction& tx) {
  const auto config = config_.get();
  const std::vector<Member> executors = crew_members(tx.db(), *config, Role::executor);
  if (executors.empty() && has_lost_its_executors(tx.db())) {
    for (SubTask& sub :
         subs_where(tx.db(), "ready AND NOT (SELECT posting FROM board_tasks WHERE board_tasks.id = task)")) {
      flow_.block(tx, sub, phrases::no_executor()).value();
      flow_.call_person(tx, sub);
    }
  }
  for (const Member& executor : executors) {
    while (has_room(tx.db(), executor, config->board->sub_tasks_per_agent)) {
      auto sub = next_to_start(tx.db(), executor.id);
      if (!sub) break;
      sub->assignee = executor.id;
      if (sub->status == Status::pending) flow_.move(tx, *sub, Move::claim).value();
      sub->session =
          duties_.give(tx, {.member = executor.id, .kind = Duty::Kind::execute, .task = sub->task, .sub_task = sub->id},
                       std::string(instruction_for(Duty::Kind::execute)), sub->hops);
      flow_.move(tx, *sub, Move::start).value();
    }
  }
}

void Dispatcher::wake_reviewers(store::Transaction& tx) {
  const auto reviewers = crew_members(tx.db(), *config_.get(), Role::reviewer);
  if (reviewers.empty()) return;
  for (const SubTask& sub : awaiting_review(tx.db())) {
    const auto reviewer = least_busy(tx.db(), reviewers, sub.assignee);
    if (!reviewer) continue;
    duties_.give(tx, {.member = reviewer->id, .kind = Duty::Kind::review, .task = sub.task, .sub_task = sub.id},
                 std::string(instruction_for(Duty::Kind::review)), sub.hops);
  }
}

void Dispatcher::wake_for_blocked(store::Transaction& tx) {
  const auto config = config_.get();
  const auto planners = crew_members(tx.db(), *config, Role::planner);
  if (planners.empty() && has_outside(tx.db(), Role::planner)) return;
  // What a planner assigns or creates in its turn is two hops further on, which bounds a chain of failed repairs.
  for (SubTask& sub : beyond_rescue(tx.db(), planners.empty() ? 0 : most_rescues, config->limits.hops - 2)) {
    flow_.call_person(tx, sub);
  }
  for (SubTask& sub : next_to_rescue(tx.db())) {
    ++sub.rescues;
    write(tx, sub);
    const Member planner = least_busy(tx.db(), planners).value();
    duties_.give(tx, {.member = planner.id, .kind = Duty::Kind::rescue, .task = sub.task, .sub_task = sub.id},
                 std::string(instruction_for(Duty::Kind::rescue)), sub.hops + 1);
  }
}

void Dispatcher::wake_for_plans(store::Transaction& tx) {
  for (MainTask& task :
       tasks_where(tx.db(), "wants_plan AND NOT posting AND id NOT IN (SELECT task FROM open_duties WHERE kind = ?)",
                   {Duty::Kind::plan})) {
    if (const auto planner = least_busy(tx.db(), crew_members(tx.db(), *config_.get(), Role::planner))) {
      duties_.give(tx, {.member = planner->id, .kind = Duty::Kind::plan, .task = task.id},
                   std::string(instruction_for(Duty::Kind::plan)));
    } else if (!has_outside(tx.db(), Role::planner)) {
      give_up_planning(tx, std::move(task), phrases::no_planner());
    }
  }
}

void Dispatcher::give_up_planning(store::Transaction& tx, MainTask task, std::string why) {
  task.wants_plan = false;
  task.trouble = std::move(why);
  flow_.save(tx, task);
  threads_.call(tx, task.id, phrases::task_has_no_plan(language_of(task), task.trouble, short_id(task.id)));
}

void Dispatcher::left_undone(store::Transaction& tx, const Duty& duty, const agent::Turn& turn,
                             const agent::Outcome& outcome) {
  using Kind = Duty::Kind;
  if (duty.kind < Kind::reflect && outcome.ending <= queue::Ending::silent && !duty.reminded &&
      !asks_person(duty, outcome) && config_.get()->board->members.contains(duty.member)) {
    return duties_.remind(tx, duty, fmt::format("The board is still waiting. {}", instruction_for(duty.kind)),
                          turn.first().hops);
  }
  Duties::end(tx, duty);
  if (duty.kind == Kind::reflect && outcome.ending == queue::Ending::answered) {
    append(tx, Log{.member = duty.member,
                   .sub_task = duty.sub_task,
                   .action = LogAction::reflection,
                   .summary = chat::visible_text(outcome.text),
                   .session = duty.session});
  } else if (duty.kind == Kind::plan) {
    give_up_planning(tx, find_task(tx.db(), duty.task).value(), why_undone(duty, outcome));
  } else if (duty.kind < Kind::reflect) {
    SubTask sub = find_sub_task(tx.db(), duty.sub_task).value();
    if (duty.kind == Kind::rescue) {
      sub.note += " " + why_undone(duty, outcome);
    } else {
      flow_.block(tx, sub, why_undone(duty, outcome)).value();
    }
    // What a person has stopped is not started again behind their back.
    if (duty.kind == Kind::rescue || outcome.ending == queue::Ending::stopped) flow_.call_person(tx, sub);
  }
  settle(tx, duty.session);
}

}  // namespace crewd::board
