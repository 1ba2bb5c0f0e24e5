// Every feature, in the order in which it is made. Tools are offered, and listeners are called, in that order too.
#include <nlohmann/json.hpp>

#include "crewd/agent/budgets.hpp"
#include "crewd/app/schemas.hpp"
#include "crewd/browser/tool.hpp"
#include "crewd/config/habits.hpp"
#include "crewd/crew/protocol.hpp"
#include "crewd/decisions/home_pages.hpp"
#include "crewd/engines/pool.hpp"
#include "crewd/knowledge/knowledge.hpp"
#include "crewd/mcp/servers.hpp"
#include "crewd/model/facts.hpp"
#include "crewd/permissions/policy.hpp"
#include "crewd/progress/progress.hpp"
#include "crewd/review/oversight.hpp"
#include "crewd/review/role_links.hpp"
#include "crewd/schedules/early_runs.hpp"
#include "crewd/schedules/scheduler.hpp"
#include "crewd/setup/gateway_tool.hpp"
#include "crewd/tools/files.hpp"
#include "crewd/tools/habits.hpp"
#include "crewd/tools/meanings.hpp"
#include "crewd/tools/memory.hpp"
#include "crewd/tools/senses.hpp"
#include "crewd/tools/skills.hpp"
#include "crewd/tools/web.hpp"
#include "crewd/web/board.hpp"
#include "crewd/web/chat.hpp"
#include "crewd/web/console.hpp"
#include "crewd/web/controls.hpp"
#include "crewd/web/entry_points.hpp"
#include "crewd/web/listings.hpp"
#include "crewd/web/metrics.hpp"
#include "crewd/web/repeats.hpp"
#include "crewd/web/requests.hpp"
#include "crewd/workbench/workbench.hpp"

#include "forgetting/erasure.hpp"
#include "gateway/core.hpp"

namespace crewd::app {
namespace {

/// Runs the task at the start, and after each reload.
void follow_config(Core& core, const char* job, const std::function<Task<>()>& task) {
  const auto spawn = [&core, job, task] { core.scope.spawn(job, task()); };
  core.on_start.emplace_back(spawn);
  core.on_reload.emplace_back(spawn);
}

void wire_conversation(Core& core) {
  agent::add_session_commands(core.commands, core.config, core.inbox, core.runner, core.models);
  web::add_pairing_routes(core.routes, core.writer);
  web::add_chat_routes(core.routes, {.config = core.config,
                                     .db = *core.db,
                                     .channel = *core.local,
                                     .listener = core.intake,
                                     .history = core.history,
                                     .inbox = core.inbox,
                                     .outbox = core.outbox});
}

permissions::Ladder& wire_permissions(Core& core) {
  core.tools.add_filter([&db = *core.db](const agent::Turn& turn, const agent::Tool& tool) {
    return permissions::may_use(db, turn, tool.spec().name);
  });
  return core.make<permissions::Ladder>(permissions::Ladder::Needs{core.config, core.writer, core.inbox, core.outbox,
                                                                   core.tree, core.audiences, core.timers,
                                                                   core.commands, core.runner, core.tools});
}

tools::Senses& wire_senses(Core& core) {
  const auto attribute = [](store::Transaction& tx, const tools::Senses::Source& source, std::string_view text) {
    return attribute_text(tx, source.conversation, source.message, text);
  };
  return core.make<tools::Senses>(tools::Senses::Needs{core.clock, core.writer, core.outbox, *core.http, core.models,
                                                       *core.services.budgets, attribute});
}

tools::SeenFiles& wire_files(Core& core, permissions::Ladder& ladder, tools::Senses& senses) {
  auto& seen = core.make<tools::SeenFiles>(core.tools);
  core.tools.add(tools::make_read_tool(ladder.boundaries(), ladder.approvals(), seen, &senses));
  for (auto& tool : tools::make_writing_tools(ladder.boundaries(), ladder.approvals(), seen))
    core.tools.add(std::move(tool));
  return seen;
}

workbench::Workbench& wire_commands(Core& core, permissions::Ladder& ladder) {
  auto& workbench = core.make<workbench::Workbench>(workbench::Workbench::Needs{
      core.scope, core.clock, core.config, core.writer, core.inbox, core.tree, core.runner, core.tools, ladder});
  web::add_ladder_routes(core.routes, core.writer, core.config, ladder, workbench);
  core.on_start.emplace_back([&workbench] { workbench.start(); });
  core.on_listening.emplace_back(std::bind_front(&workbench::Workbench::set_gateway_port, &workbench));
  return workbench;
}

undo::Undo& wire_undo(Core& core, permissions::Boundaries& boundaries, const workbench::Workbench& workbench) {
  auto& undo = core.make<undo::Undo>(
      undo::Undo::Needs{core.scope, core.clock, core.config, core.writer, core.outbox, core.timers, core.commands,
                        boundaries, std::bind_front(&workbench::Workbench::runs_commands, &workbench)});
  web::add_undo_route(core.routes, undo);
  core.on_start.emplace_back([&undo] { undo.start(); });
  return undo;
}

tools::Messaging& wire_messaging(Core& core, permissions::Ladder& ladder, tools::Senses& senses) {
  return core.make<tools::Messaging>(tools::Messaging::Needs{
      core.clock, core.config, core.writer, core.channels, core.history, core.inbox, core.outbox, core.tree,
      core.audiences, core.runner, core.tools, ladder.boundaries(), ladder.approvals(), &senses});
}

std::vector<crew::Waiting> waiting_for_people(store::Database& db, Time now) {
  constexpr int most_of_a_kind = 100;
  std::vector<crew::Waiting> waiting;
  for (const decisions::Decision& one : decisions::decision_queue(db, now, most_of_a_kind)) {
    const bool is_card = one.kind == decisions::DecisionKind::approval;
    waiting.push_back({is_card ? one.title + ": " + one.detail : one.title, one.thread, one.since});
  }
  return waiting;
}

crew::Protocol& wire_protocol(Core& core, permissions::Ladder& ladder, tools::Messaging& messaging,
                              crew::Tasks& tasks) {
  auto& protocol = core.make<crew::Protocol>(
      crew::Protocol::Needs{core.scope, core.clock, core.config, core.writer, core.history, core.inbox, core.outbox,
                            core.tree, core.audiences, core.timers, core.intake, core.runner, core.tools, tasks});
  protocol.follow(ladder.audit(), ladder.boundaries());
  protocol.follow(messaging);
  protocol.follow(waiting_for_people);
  protocol.add_commands(core.commands);
  web::add_task_routes(core.routes, core.writer, protocol);
  core.on_start.emplace_back([&protocol] { protocol.start(); });
  follow_config(core, "the work of absent agents", [&protocol] { return protocol.follow_config(); });
  return protocol;
}

knowledge::Knowledge& wire_knowledge(Core& core, permissions::Ladder& ladder, tools::Messaging& messaging,
                                     crew::Tasks& tasks, tools::Meanings& meanings) {
  auto& knowledge = core.make<knowledge::Knowledge>(
      knowledge::Knowledge::Needs{core.scope, core.clock, core.config, core.writer, core.inbox, core.outbox,
                                  core.audiences, core.tools, ladder.boundaries(), messaging, tasks, meanings});
  web::add_knowledge_routes(core.routes, knowledge);
  follow_config(core, "knowledge index", [&knowledge] { return knowledge.refresh(); });
  return knowledge;
}

review::Oversight& wire_review(Core& core, permissions::Ladder& ladder, const workbench::Workbench& workbench,
                               tools::Messaging& messaging, crew::Tasks& tasks) {
  auto& oversight = core.make<review::Oversight>(
      review::Oversight::Needs{core.config, core.writer, core.inbox, core.outbox, core.audiences, core.timers,
                               core.commands, core.tools, ladder.approvals(), ladder.audit(), ladder.boundaries(),
                               tasks, std::bind_front(&workbench::Workbench::runs_commands, &workbench)});
  oversight.follow(messaging);
  core.services.check_link = review::role_link_check(*core.db);
  web::add_review_routes(core.routes, core.writer, oversight);
  return oversight;
}

void wire_home_pages(Core& core, crew::Tasks& tasks) {
  auto& pages =
      core.make<decisions::HomePages>(core.scope, core.clock, *core.db, core.config, core.channels, core.outbox, tasks);
  core.on_reload.emplace_back([&pages] { pages.refresh(); });
}

schedules::Scheduler& wire_schedules(Core& core) {
  auto& scheduler = core.make<schedules::Scheduler>(core.clock, core.writer, core.config, core.inbox, core.outbox,
                                                    core.timers, core.services.check_link, &core.audiences);
  core.tools.add(schedules::make_cron_tool(*core.db, scheduler, core.audiences));
  web::add_cron_routes(core.routes, core.writer, scheduler);
  follow_config(core, "heartbeats", [&scheduler] { return scheduler.follow_config(); });
  core.timers.on_set_back([&core, &scheduler] { core.scope.spawn("planning jobs", scheduler.follow_config()); });
  const auto report_early_runs = [&core] {
    core.scope.spawn("early jobs", schedules::report_early_runs(core.clock, core.writer, core.config, core.outbox));
  };
  core.on_start.emplace_back(report_early_runs);
  core.timers.on_set_back(report_early_runs);
  return scheduler;
}

board::Board& wire_board(Core& core, permissions::Boundaries& boundaries, crew::Tasks& tasks) {
  auto& board = core.make<board::Board>(board::Board::Needs{core.config, core.writer, core.inbox, core.outbox,
                                                            core.tree, core.audiences, core.timers, core.tools, tasks});
  board.share_folders(boundaries);
  board.add_commands(core.commands);
  web::add_board_routes(core.routes, {core.clock, core.config, core.writer, core.auth, board});
  follow_config(core, "the board's members", [&board] { return board.follow_config(); });
  const auto follow_clock = [&core, &board] {
    core.scope.spawn("planning rounds", board.follow_clock(core.clock.now()));
  };
  core.on_start.emplace_back(follow_clock);
  core.timers.on_set_back(follow_clock);
  return board;
}

void wire_budgets(Core& core) {
  core.services.budgets = &core.make<agent::Budgets>(core.clock, core.writer, core.inbox, core.outbox, core.models,
                                                     core.runner, core.timers);
  agent::add_budget_command(core.commands, core.config, *core.services.budgets);
  web::add_budget_routes(core.routes, core.writer, core.config, *core.services.budgets);
  core.on_reload.emplace_back([&core] { core.runner.resume_paused(); });
  core.timers.on_set_back([&core] { core.runner.resume_paused(); });
}

/// Completions and hooks.
web::EntryPoints& wire_calls(Core& core) {
  auto& calls = core.make<web::EntryPoints>(core.routes, core.auth, core.config, core.clock, core.writer, core.inbox,
                                            core.runner, core.timers);
  core.services.watch_call = std::bind_front(&web::EntryPoints::watch, &calls);
  core.on_reload.emplace_back([&calls] { calls.follow_config(); });
  return calls;
}

void wire_web_and_memory(Core& core, permissions::Boundaries& boundaries, tools::Meanings& meanings) {
  core.tools.add(tools::make_web_fetch(*core.http));
  core.tools.add(tools::make_web_search(*core.http, *core.services.budgets));
  core.tools.add(tools::make_memory_search(core.writer, &meanings));
  core.tools.add(tools::make_memory_get());
  boundaries.extend(tools::guard_memory);
}

tools::NoteTaker& wire_habits(Core& core, tools::Senses& senses) {
  core.on_start.emplace_back([&core] {
    if (core.config.get()->habits->runs_boot_file)
      core.scope.spawn("BOOT.md", tools::run_boot_files(core.config.get(), core.writer, core.inbox));
  });
  core.commands.on_run = [&core](const auto& command) {
    tools::log_command(*core.config.get(), core.clock.now(), command);
  };
  return core.make<tools::NoteTaker>(core.clock, core.writer, core.audiences, senses);
}

/// Skills add no tool. They are a source because sources are awaited just before each turn's prompt is made.
Task<agent::Tools> refresh_skills(tools::SkillLibrary& skills, const agent::Turn& turn) {
  co_await skills.refresh(turn);
  co_return agent::Tools{};
}

tools::SkillLibrary& wire_skills(Core& core, permissions::Boundaries& boundaries) {
  auto& skills = core.make<tools::SkillLibrary>(core.clock);
  core.tools.add_source([&skills](const agent::Turn& turn) { return refresh_skills(skills, turn); });
  boundaries.extend(std::bind_front(&tools::SkillLibrary::extend_boundary, &skills));
  return skills;
}

void wire_mcp(Core& core, permissions::Approvals& approvals, tools::Senses& senses) {
  const mcp::Needs needs{core.scope, core.clock, *core.http};
  auto& servers = core.make<mcp::Servers>(needs, core.writer, core.config, approvals);
  servers.fit_pictures = std::bind_front(&tools::Senses::fit_pictures, &senses);
  core.tools.add_source([&servers](const agent::Turn&) { return servers.tools(); });
  core.on_start.emplace_back([&servers] { servers.reload(); });
  core.on_reload.emplace_back([&servers] { servers.reload(); });
}

engines::Pool& wire_engines(Core& core, permissions::Boundaries& boundaries) {
  auto& pool =
      core.make<engines::Pool>(engines::Needs{core.scope, core.clock, core.config.get()->paths.own() / "engines"});
  core.engines.pool = &pool;
  boundaries.stand_in = std::bind_front(&engines::Pool::stand_in, &pool);
  return pool;
}

Task<Result<Json>> own_status(const web::Routes& routes) {
  net::ServerRequest request{.method = "GET", .path = "/api/crewd/status"};
  const net::ServerResponse response = co_await routes.serve(std::move(request), web::Access::owner);
  co_return parse_json(response.body);
}

void wire_console(Core& core) {
  web::add_console_files(core.routes);
  core.make<web::SignIns>(core.routes, core.auth, core.clock, core.writer);
  core.make<web::Repeats>(core.routes, core.scope, core.writer);
  web::add_change_feed(core.routes, core.clock, *core.db, *core.local, core.history.changed);
  web::add_conversation_routes(core.routes, core.config, *core.db, core.channels, core.history, core.inbox);
  web::add_prompt_route(core.routes, core.config, core.services.observers, core.services.check_link);
  web::add_listing_routes(core.routes, core.config, all_schemas());
}

}  // namespace

void wire_features(Core& core) {
  core.models.facts = &core.make<model::Facts>(core.scope, core.clock, *core.http, core.writer);
  wire_conversation(core);
  auto& ladder = wire_permissions(core);
  wire_budgets(core);
  auto& senses = wire_senses(core);
  auto& meanings = core.make<tools::Meanings>(core.scope, core.clock, core.writer, *core.http, *core.services.budgets);
  auto& seen_files = wire_files(core, ladder, senses);
  auto& workbench = wire_commands(core, ladder);
  seen_files.runs_commands = std::bind_front(&workbench::Workbench::runs_commands, &workbench);
  auto& undo = wire_undo(core, ladder.boundaries(), workbench);
  auto& messaging = wire_messaging(core, ladder, senses);
  auto& tasks = core.make<crew::Tasks>(core.inbox);
  auto& protocol = wire_protocol(core, ladder, messaging, tasks);
  // These two follow what the protocol makes of a post.
  auto& knowledge = wire_knowledge(core, ladder, messaging, tasks, meanings);
  auto& oversight = wire_review(core, ladder, workbench, messaging, tasks);
  auto& progress = core.make<progress::Progress>(progress::Progress::Needs{
      core.config, *core.db, core.history, core.inbox, core.outbox, core.timers, core.tree, core.audiences, tasks});
  wire_home_pages(core, tasks);
  auto& scheduler = wire_schedules(core);
  auto& board = wire_board(core, ladder.boundaries(), tasks);
  auto& calls = wire_calls(core);
  auto& metrics = core.make<web::Metrics>(core.routes, core.scope, core.config, core.intake, core.clock, core.channels,
                                          core.inbox, core.outbox, core.runner);
  wire_web_and_memory(core, ladder.boundaries(), meanings);
  core.tools.add(browser::make_tool({core.scope, core.clock, *core.db, ladder, workbench.browser_host(), senses}));
  auto& notes = wire_habits(core, senses);
  auto& skills = wire_skills(core, ladder.boundaries());
  wire_mcp(core, ladder.approvals(), senses);
  auto& programs = wire_engines(core, ladder.boundaries());
  core.tools.add(
      setup::make_gateway_tool(*core.db, *core.http, ladder.approvals(), [&core] { return own_status(core.routes); }));
  wire_roster(core, protocol, scheduler);
  wire_pruning(core);
  wire_indexing(core);
  wire_forgetting(core);
  wire_backups(core);
  wire_restoring(core);
  wire_console(core);
  wire_editing(core);
  web::add_request_routes(core.routes, {core.config, *core.db, core.history, core.inbox, undo});

  // Every hook of agent::TurnObserver is called in this order.
  core.services.observers = {
      // First, so that a closeout in the reply covers the turn's edits to role files.
      &oversight.self_updates(),
      &seen_files,
      &ladder.observer(),
      &undo.observer(),
      // Takes the MEDIA: lines out of the reply before its forms are read.
      &messaging,
      &protocol.observer(),
      &knowledge,
      // After the protocol, so that an S task's review takes in the edits of the same turn.
      &oversight.reviews(),
      &scheduler,
      // After the protocol, so that an answer carries the turn's closeout.
      &messaging.answers(),
      // After all that can wake a member again, since it asks whether anything will.
      &board.observer(),
      // After all that change a reply or a task.
      &progress.observer(),
      &calls.observer(),
      &metrics,
      &skills,
      &notes,
      &programs,
  };
}

}  // namespace crewd::app
