// Renaming and removing an agent: the configuration and the records change together.
#include "crewd/setup/roster.hpp"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/crew/protocol.hpp"
#include "crewd/permissions/scratch.hpp"
#include "crewd/schedules/scheduler.hpp"

#include "gateway/core.hpp"

namespace crewd::app {
namespace {

/// Columns that hold an agent's id, besides board_members.id.
constexpr auto agent_columns = std::to_array<std::string_view>(
    {"agent", "assignee", "author", "chosen", "member", "orchestrator", "reviewer", "rework_agent", "sender"});

/// The value of `column` under the new id ?2, in place of ?1. A session's key may be part of any other key, or of JSON.
std::string renamed(std::string_view table, const std::string& column) {
  if (std::ranges::count(agent_columns, column) > 0 || (table == "board_members" && column == "id"))
    return fmt::format(R"(iif("{0}" = ?1, ?2, replace("{0}", 'agent:' || ?1 || ':', 'agent:' || ?2 || ':')))", column);
  if (column == "workers" || column == "speakers")
    return fmt::format(R"(replace("{}", json_quote(?1), json_quote(?2)))", column);
  return fmt::format(R"(iif("{0}" IN ('heartbeat:' || ?1, 'job:heartbeat:' || ?1),
      substr("{0}", 1, length("{0}") - length(?1)) || ?2,
      replace(replace(replace("{0}", 'agent:' || ?1 || ':', 'agent:' || ?2 || ':'),
        '"agent":' || json_quote(?1), '"agent":' || json_quote(?2)), '"member":' || json_quote(?1), '"member":' || json_quote(?2))))",
                     column);
}

/// Tables are read from SQLite, so a new one takes part by itself. What was said and done stays as it was, and the
/// indexes of files are made anew from the files. A session that both ids have stays with the old one.
void rename_records(store::Transaction& tx, const std::string& from, const std::string& to) {
  for (const std::string& table : tx.db().texts(R"(SELECT name FROM pragma_table_list WHERE schema = 'main'
      AND type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT LIKE 'memory%'
      AND name NOT IN ('audit', 'transcript', 'decisions', 'crew_known_files', 'crew_lessons', 'indexed_files'))")) {
    std::vector<std::string> changes;
    std::vector<std::string> columns;
    for (const std::string& column : tx.db().texts(R"(SELECT name FROM pragma_table_info(?) WHERE upper(type) = 'TEXT'
                                                      AND name != 'text' AND name NOT LIKE '%content')",
                                                   {table})) {
      changes.push_back(fmt::format(R"("{}" = {})", column, renamed(table, column)));
      columns.push_back(fmt::format(R"(instr("{}", ?1))", column));
    }
    if (changes.empty()) continue;
    tx.run(fmt::format("UPDATE OR IGNORE {} SET {} WHERE {}", table, join(changes, ", "), join(columns, " OR ")),
           {from, to});
  }
}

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
    co_return report(plan, {fmt::format("{} is now {}, with its conversations, tasks, jobs and grants.", from, to)});
  }

  Task<Result<Json>> remove(Json body) {
    const std::string id = lower(trim(text_at(body, "id")));
    const auto edit = [&](config::Draft& draft) { return setup::draft_dismissal(draft, id); };
    CREWD_CO_TRY(const auto& plan, co_await prepare(edit));
    setup::Notes notes;
    CREWD_CO_TRY(co_await offload([&] { return save(plan.draft, "remove"); }));
    co_await core_.writer.commit([&](store::Transaction& tx) {
      notes = end_work(tx, id);
      tx.after_commit([&] { core_.config.set(plan.after); });
    });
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
  [[nodiscard]] bool is_at_work(const std::string& id) const {
    return started_ &&
           core_.db->integer(R"(SELECT 1 FROM inbox INDEXED BY inbox_open WHERE finished_at IS NULL AND agent = ?1
                                            UNION ALL SELECT 1 FROM background_commands WHERE agent = ?1)",
                             {id}) != 0;
  }

  Task<Result<>> move_records(std::string from, std::string to, std::shared_ptr<const config::Snapshot> after) {
    bool busy = false;
    CREWD_CO_TRY(co_await core_.writer.try_commit([&](store::Transaction& tx) {
      busy = is_at_work(from);
      if (busy) return;
      rename_records(tx, from, to);
      tx.after_commit([&] { core_.config.set(after); });
    }));
    if (!busy) co_return Result<>();
    co_return fail("{} is at work, or has work paused. Try again once it is idle, or with the gateway stopped.", from);
  }

  /// Whoever waits for the agent is told, and a later agent of that id inherits no permission.
  setup::Notes end_work(store::Transaction& tx, const std::string& id) {
    setup::Notes notes;
    using enum crew::TaskState;
    for (const crew::TaskState state : {open, in_review, stalled}) {
      for (const crew::TaskRecord& task : crew::tasks_in(tx.db(), state, {.agent = id, .limit = -1})) {
        if (protocol_.cancel(tx, task.id)) notes.push_back(fmt::format("Cancelled its task \"{}\".", task.title));
      }
    }
    for (const std::string& session :
         tx.db().texts(R"(SELECT session FROM inbox WHERE finished_at IS NULL AND agent = ?1
        UNION SELECT session FROM approvals WHERE stage = 0 AND agent = ?1
        UNION SELECT session FROM background_commands WHERE agent = ?1)",
                       {id})) {
      core_.runner.stop(tx, session);
    }
    for (const schedules::CronJob& job : schedules::list_jobs(tx.db(), id)) {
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

Task<net::ServerResponse> roster_response(Task<Result<Json>> change) {
  const Result<Json> answer = co_await std::move(change);
  co_return answer ? web::json_response(*answer) : web::error_response(400, answer.error().message);
}

}  // namespace

void wire_roster(Core& core, crew::Protocol& protocol, schedules::Scheduler& scheduler) {
  auto& roster = core.make<Roster>(core, protocol, scheduler);
  for (const auto& [path, change] : {std::pair("rename", &Roster::rename), std::pair("remove", &Roster::remove)}) {
    core.routes.add({.method = "POST",
                     .path = fmt::format("/api/crewd/agents/{}", path),
                     .handler = [&roster, change](const net::ServerRequest& request) {
                       return roster_response((roster.*change)(parse_json_or_null(request.body)));
                     }});
  }
}

}  // namespace crewd::app
