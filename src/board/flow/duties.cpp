#include "duties.hpp"

#include <nlohmann/json.hpp>

#include "crewd/agent/places.hpp"
#include "crewd/board/records.hpp"
#include "crewd/routing/session_key.hpp"

namespace crewd::board {

BOOST_DESCRIBE_STRUCT(Duty, (), (session, member, kind, task, reminded, ended, work))
void other_columns(const Duty& duty, const auto& column) { column("sub", duty.sub_task); }

namespace {

std::optional<work::Work> work_of_task(store::Database& db, std::string_view task) {
  return work::find_named(db, fmt::format("{}{}", work_prefix, task));
}

/// As the view `open_duties` reads it.
std::string data_of(const Duty& duty) {
  return to_text({{"kind", duty.kind},
                  {"task", duty.task},
                  {"sub", duty.sub_task},
                  {"reminded", duty.reminded},
                  {"over", duty.ended}});
}

void save_duty(store::Transaction& tx, const Duty& duty) {
  work::Work row = work::find(tx.db(), duty.work).value();
  row.data = data_of(duty);
  work::save(tx, std::move(row));
}

}  // namespace

bool is_duty_session(std::string_view session) {
  return routing::SessionKey(std::string(session)).is_for(routing::SessionKey::Use::board);
}

std::optional<Duty> duty_in(store::Database& db, std::string_view session) {
  if (!is_duty_session(session)) return std::nullopt;
  return db.first<Duty>("SELECT * FROM open_duties WHERE session = ?", {session});
}

std::vector<Duty> open_duties(store::Database& db) { return db.all<Duty>("SELECT * FROM open_duties WHERE NOT ended"); }

std::vector<Member> crew_members(store::Database& db, const config::Snapshot& config, Role role) {
  std::vector<Member> members = leaderboard(db);
  std::erase_if(members,
                [&](const Member& each) { return !each.serves_as(role) || !config.board->members.contains(each.id); });
  return members;
}

std::string Duties::give(store::Transaction& tx, Duty duty, std::string text, int hops) {
  duty.session = routing::SessionKey::for_use(duty.member, routing::SessionKey::Use::board, random_id());
  const MainTask task = find_task(tx.db(), duty.task).value_or(MainTask{});
  const work::Work above = work_of_task(tx.db(), duty.task).value_or(work::Work{});
  // A member may still reflect on a task that has been cancelled.
  const bool stands_alone = above.state == work::State::cancelled;
  duty.work =
      work::start(tx, {.parent = stands_alone ? 0 : above.id,
                       .kind = work::Kind::duty,
                       .key = duty.session,
                       .title = find_sub_task(tx.db(), duty.sub_task).value_or(SubTask{.name = task.name}).name,
                       .agent = duty.member,
                       .session = duty.session,
                       .thread = task.thread.thread.empty() ? chat::Address{}
                                                            : agent::seat_of(*config_.get(), duty.member, task.thread),
                       .quiet = duty.kind != Duty::Kind::inspect,
                       .data = data_of(duty)})
          .value()
          .id;
  if (stands_alone) work::share(tx, duty.work, above.id);
  wake(tx, duty, std::move(text), hops);
  return duty.session;
}

void Duties::remind(store::Transaction& tx, Duty duty, std::string text, int hops) {
  duty.reminded = true;
  save_duty(tx, duty);
  wake(tx, duty, std::move(text), hops);
}

void Duties::wake(store::Transaction& tx, const Duty& duty, std::string text, int hops) {
  queue::Wake wake = work::wake_for(work::find(tx.db(), duty.work).value());
  if (duty.reminded) wake.key += ":reminder";
  wake.hops = std::min(hops, config_.get()->limits.hops);
  wake.text = std::move(text);
  wake.kind = queue::WakeKind::board;
  wake.fresh = !duty.reminded;
  inbox_.add(tx, wake).value();
}

void Duties::share(store::Transaction& tx, work::Id other, const std::string& task, std::string_view member) {
  if (const auto own = work_of_task(tx.db(), task)) work::share(tx, own->id, other);
  for (const Duty& duty : open_duties(tx.db())) {
    if (duty.kind == Duty::Kind::reflect && duty.member == member) work::share(tx, duty.work, other);
  }
}

void Duties::follow(store::Transaction& tx, const MainTask& task) {
  work::Work own = work_of_task(tx.db(), task.id).value();
  if (task.status == TaskStatus::cancelled)
    return void(tree_.cancel(tx, {own}, "Its task on the board was cancelled."));
  // A recurring task outlives the work that made it, as a job does. So does one that is opened again after that work's
  // end.
  if (task.type == Type::recurring || own.state == work::State::cancelled) {
    work::share(tx, own.id, std::exchange(own.parent, 0));
  }
  own.title = task.name;
  own.state = task.status < TaskStatus::completed ? work::State::open : work::State::done;
  work::save(tx, std::move(own));
}

void Duties::end(store::Transaction& tx, Duty duty) {
  duty.ended = true;
  save_duty(tx, duty);
}

void Duties::end_for_sub_task(store::Transaction& tx, std::string_view sub_task) {
  for (Duty& duty :
       tx.db().all<Duty>("SELECT * FROM open_duties WHERE sub = ? AND kind < ?", {sub_task, Duty::Kind::reflect})) {
    end(tx, std::move(duty));
  }
}

void Duties::end_planning(store::Transaction& tx, std::string_view task) {
  for (Duty& duty :
       tx.db().all<Duty>("SELECT * FROM open_duties WHERE task = ? AND kind = ?", {task, Duty::Kind::plan})) {
    end(tx, std::move(duty));
  }
}

void Duties::retire(store::Transaction& tx, std::string_view acting_session) {
  for (const Duty& duty : tx.db().all<Duty>("SELECT * FROM open_duties WHERE ended")) {
    close_crew_task(tx, duty.session);
    if (duty.session == acting_session) {
      work::set_state(tx, duty.work, work::State::done);
    } else {
      tree_.cancel(tx, {work::find(tx.db(), duty.work).value()}, "Its sub-task on the board has moved on.");
    }
  }
}

void Duties::close_crew_task(store::Transaction& tx, std::string_view session) {
  auto task = crew::current_task(tx.db(), session);
  // A change to the system still needs its review.
  if (!task || task->type == crew::TaskType::system) return;
  task->state = crew::TaskState::closed;
  crew_tasks_.save(tx, *task);
}

}  // namespace crewd::board
