// Renaming and removing an agent: the configuration and the records change together.
#include "crewd/setup/roster.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/app/duties.hpp"
#include "crewd/base/text.hpp"
#include "crewd/crew/protocol.hpp"
#include "crewd/permissions/scratch.hpp"
#include "crewd/schedules/scheduler.hpp"

#include "gateway/core.hpp"
#include "roster_records.hpp"

namespace crewd::app {
namespace {

class Roster {
 public:
  Roster(Core& core, crew::Protocol& protocol, schedules::Scheduler& scheduler)
      : core_(core), protocol_(protocol), scheduler_(scheduler) {
    core.on_start.emplace_back([this] { started_ = true; });
  }

  /// The records go first: if the process dies before the files are saved, the same command finishes the job.
  Task<Result<Json>> rename(Json body) {
    const std::string from = lower(trim(text_at(body, "id")));
    const std::string to = lower(trim(text_at(body, "to")));
    const auto before = core_.config.get();
    const auto edit = [&](config::Draft& draft) { return setup::draft_rename(draft, from, to); };
    CREWD_CO_TRY(const auto& plan, co_await prepare(edit));
    CREWD_CO_TRY(co_await move_records(from, to, plan.after));
    if (const auto saved = co_await offload([&] { return save(plan.draft, "rename"); }); !saved) {
      std::ignore = co_await move_records(to, from, before);
      co_return std::unexpected(saved.error());
    }
    co_await offload([&] {
      std::error_code has_none;
      fs::rename(permissions::AgentScratch(before->paths, from).root, permissions::AgentScratch(before->paths, to).root,
                 has_none);
    });
    setup::Notes notes{fmt::format("{} is now {}, with its conversations, tasks, jobs and grants.", from, to)};
    if (const auto left = core_.db->integer("SELECT count(*) FROM sessions WHERE agent = ?", {from}); left > 0) {
      notes.push_back(
          fmt::format("In {} of its conversations, it goes on from what an earlier {} said. Its own stay under {}.",
                      left, to, from));
    }
    co_return report(plan, std::move(notes));
  }

  /// Work is handed over before the files are saved, and ended only after, so that a failure loses none.
  Task<Result<Json>> remove(Json body) {
    const std::string id = lower(trim(text_at(body, "id")));
    const std::string to = lower(trim(text_at(body, "to")));
    const auto edit = [&](config::Draft& draft) { return setup::draft_dismissal(draft, id, to); };
    CREWD_CO_TRY(const auto& plan, co_await prepare(edit));
    Result<setup::Notes> handed;
    if (!to.empty()) {
      CREWD_CO_TRY(co_await core_.writer.try_commit([&](store::Transaction& tx) { handed = hand_over(tx, id, to); }));
    }
    if (!handed) co_return std::unexpected(handed.error());
    if (const auto saved = co_await offload([&] { return save(plan.draft, "remove"); }); !saved)
      co_return fail("{}\n{}", saved.error().message, join(*handed, "\n"));
    setup::Notes notes;
    co_await core_.writer.commit([&](store::Transaction& tx) {
      notes = end_work(tx, id);
      tx.after_commit([&] { core_.config.set(plan.after); });
    });
    notes.insert(notes.begin(), handed->begin(), handed->end());
    notes.insert(notes.begin(), fmt::format("{} is removed. Its conversations and closeouts can still be read.", id));
    co_return report(plan, std::move(notes));
  }

 private:
  struct Plan {
    config::Draft draft;
    setup::Notes notes;
    std::shared_ptr<const config::Snapshot> after;
  };

  Task<Result<Plan>> prepare(std::function<Result<setup::Notes>(config::Draft&)> edit) {
    const config::Paths paths = core_.config.get()->paths;
    co_return co_await offload([&]() -> Result<Plan> {
      CREWD_TRY(auto&& draft, config::Draft::open(paths, config::process_environment()));
      CREWD_TRY(auto&& notes, edit(draft));
      CREWD_TRY(const auto& checked, draft.check());
      return Plan{std::move(draft), std::move(notes), checked.snapshot};
    });
  }

  static Result<> save(const config::Draft& draft, std::string_view label) {
    CREWD_TRY(draft.back_up(label));
    return draft.save();
  }

  static Json report(const Plan& plan, setup::Notes notes) {
    notes.insert(notes.end(), plan.notes.begin(), plan.notes.end());
    return {{"notes", notes}};
  }

  /// What is running or queued is known to the gateway's memory by its old name.
  [[nodiscard]] Result<> check_idle(const std::string& id) const {
    if (!started_ ||
        core_.db->integer(R"(SELECT 1 FROM inbox INDEXED BY inbox_open WHERE finished_at IS NULL AND agent = ?1
                                          UNION ALL SELECT 1 FROM background_commands WHERE agent = ?1)",
                          {id}) == 0) {
      return {};
    }
    return fail("{} is at work, or has work paused. Try again once it is idle, or with the gateway stopped.", id);
  }

  Task<Result<>> move_records(std::string from, std::string to, std::shared_ptr<const config::Snapshot> after) {
    Result<> idle;
    CREWD_CO_TRY(co_await core_.writer.try_commit([&](store::Transaction& tx) {
      idle = check_idle(from);
      if (!idle) return;
      rename_records(tx, from, to);
      tx.after_commit([&] { core_.config.set(after); });
    }));
    co_return idle;
  }

  Result<setup::Notes> hand_over(store::Transaction& tx, const std::string& id, const std::string& to) const {
    CREWD_TRY(check_idle(id));
    const Duties duties = duties_of(tx.db(), id);
    setup::Notes notes;
    for (const crew::TaskRecord& task : duties.tasks) {
      const std::string session = replace_all(task.session, "agent:" + id + ":", "agent:" + to + ":");
      // A session has one task at a time.
      if (session != task.session && crew::current_task(tx.db(), session)) {
        return fail("{} has a task of its own in the thread of task {}, \"{}\". Let one of them end, or cancel it.", to,
                    task.id, task.title);
      }
      notes.push_back(fmt::format("{} has its task \"{}\".", to, task.title));
    }
    for (const schedules::CronJob& job : duties.jobs)
      notes.push_back(fmt::format("{} has its job \"{}\".", to, job.name));
    hand_over_records(tx, id, to);
    return notes;
  }

  /// Whoever waits for the agent is told, and a later agent of that id inherits no permission.
  setup::Notes end_work(store::Transaction& tx, const std::string& id) {
    setup::Notes notes;
    const Duties duties = duties_of(tx.db(), id);
    for (const crew::TaskRecord& task : duties.tasks) {
      if (protocol_.cancel(tx, task.id)) notes.push_back(fmt::format("Cancelled its task \"{}\".", task.title));
    }
    for (const std::string& session :
         tx.db().texts(R"(SELECT session FROM inbox WHERE finished_at IS NULL AND agent = ?1
        UNION SELECT session FROM approvals WHERE stage = 0 AND agent = ?1
        UNION SELECT session FROM background_commands WHERE agent = ?1)",
                       {id})) {
      core_.runner.stop(tx, session);
    }
    for (const schedules::CronJob& job : duties.jobs) {
      if (scheduler_.remove(tx, {}, job.id)) notes.push_back(fmt::format("Removed its job \"{}\".", job.name));
    }
    tx.run("DELETE FROM grants WHERE agent = ?", {id});
    tx.run("DELETE FROM standing_rules WHERE agent = ?", {id});
    return notes;
  }

  Core& core_;
  crew::Protocol& protocol_;
  schedules::Scheduler& scheduler_;
  bool started_ = false;
};

}  // namespace

Duties duties_of(store::Database& db, const std::string& agent) {
  Duties duties{.jobs = schedules::list_jobs(db, agent)};
  std::erase_if(duties.jobs, [](const schedules::CronJob& job) { return job.heartbeat; });
  using enum crew::TaskState;
  for (const crew::TaskState state : {open, in_review, stalled})
    std::ranges::move(crew::tasks_in(db, state, {.agent = agent, .limit = -1}), std::back_inserter(duties.tasks));
  return duties;
}

void wire_roster(Core& core, crew::Protocol& protocol, schedules::Scheduler& scheduler) {
  auto& roster = core.make<Roster>(core, protocol, scheduler);
  web::add_action_route(core.routes, "agents/rename", std::bind_front(&Roster::rename, &roster));
  web::add_action_route(core.routes, "agents/remove", std::bind_front(&Roster::remove, &roster));
}

}  // namespace crewd::app
