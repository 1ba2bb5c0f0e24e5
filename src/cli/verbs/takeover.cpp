// crewd import openclaw, takeover and handback
#include <csignal>

#include "crewd/importer/import.hpp"
#include "crewd/setup/service.hpp"

#include "../state.hpp"

namespace crewd::cli {
namespace {

/// One of the two services, and how it stood before the swap.
struct Side {
  std::string name;
  std::unique_ptr<setup::ServiceManager> manager;
  setup::ServiceStatus before;
};

struct Sides {
  Side crewd;
  Side openclaw;
};

Task<Result<Sides>> find_sides(const Call& call) {
  CREWD_CO_TRY(auto&& crewd, co_await setup::look_up_sole_gateway(call));
  CREWD_CO_TRY(auto&& openclaw, co_await setup::look_up_service(call, setup::openclaw_service(call.environment)));
  co_return Sides{{"crewd", std::move(crewd.manager), crewd.status},
                  {"OpenClaw", std::move(openclaw.manager), openclaw.status}};
}

Task<Result<>> switch_off(const Side& side) {
  const auto status = co_await side.manager->status();
  if (status && !status->installed && !status->running) co_return Result<>();
  if (auto stopped = co_await side.manager->stop(); !stopped) co_return stopped;
  co_return co_await side.manager->disable();
}

Task<Result<>> switch_on(const Side& side) {
  if (auto enabled = co_await side.manager->enable(); !enabled) co_return enabled;
  if (auto started = co_await side.manager->start(); !started) co_return started;
  const auto status = co_await side.manager->status();
  if (status && !status->running) co_return fail("{} stopped as soon as it had started.", side.name);
  co_return Result<>();
}

/// Returns what to tell the user about where things now stand.
Task<std::string> undo_swap(const Side& from, const Side& to) {
  const Result<> off = co_await switch_off(to);
  if (const auto status = co_await to.manager->status(); !off && status && status->running)
    co_return fmt::format("{} could not be stopped again, so {} stays off.", to.name, from.name);
  if (!from.before.running) {
    if (from.before.enabled) (void)co_await from.manager->enable();
    co_return fmt::format("{} was not running before, and is not now.", from.name);
  }
  // Even if it cannot be enabled, it has to run now.
  (void)co_await from.manager->enable();
  const Result<> on = co_await from.manager->start();
  co_return on ? fmt::format("{} is running, as before.", from.name)
               : fmt::format("No gateway is running: {} did not start again. {}", from.name, on.error().message);
}

/// `between` runs while neither does.
Task<Outcome> swap_services(const Side& from, const Side& to, std::function<Task<Outcome>()> between) {
  // Stopping half-way would leave no gateway.
  for (const int signal : {SIGINT, SIGHUP, SIGTERM, SIGPIPE}) (void)std::signal(signal, SIG_IGN);
  Outcome outcome;
  try {
    outcome = co_await switch_off(from);
    if (outcome && between) outcome = co_await between();
    if (outcome) outcome = co_await switch_on(to);
  } catch (const std::exception& exception) {
    outcome = fail("{}", exception.what());
  }
  if (outcome) co_return outcome;
  const std::string state = co_await undo_swap(from, to);
  co_return fail("{}\n{}", outcome.error().message, state);
}

Task<Outcome> take_over(const Call& call) {
  if (call.has("--dry-run")) co_return co_await importer::import_openclaw(call, app::all_schemas());
  CREWD_CO_TRY(const auto& sides, co_await find_sides(call));
  if (sides.crewd.before.running) {
    if (sides.openclaw.before.running)
      co_return fail(
          "both services are running. Run `crewd gateway stop`, so that the import can be made, and repeat.");
    print("crewd has taken over already.\n");
    co_return Outcome();
  }
  if (auto installed = co_await setup::install_gateway(call, *sides.crewd.manager); !installed) co_return installed;
  // The bulk, and the questions, come while OpenClaw still answers.
  if (auto imported = co_await importer::import_openclaw(call, app::all_schemas()); !imported) co_return imported;
  const Outcome swapped = co_await swap_services(sides.openclaw, sides.crewd,
                                                 [&] { return importer::import_latest(call, app::all_schemas()); });
  if (!swapped) co_return swapped;
  if (sides.openclaw.before.installed) {
    print("\ncrewd has taken over, and OpenClaw is off. `crewd handback` goes back.\n", Style::good);
  } else {
    print("\ncrewd's service is running. OpenClaw has no service here: if you run it another way, stop it.\n",
          Style::warning);
  }
  co_return swapped;
}

Outcome show_job_changes(const Call& call) {
  CREWD_TRY(const auto& db, read_database(call));
  const std::vector<std::string> changes = importer::job_changes(*db);
  print(changes.empty() ? "No cron job has changed here.\n"
                        : "OpenClaw has its cron jobs as they were. Make these changes there too:\n");
  for (const std::string& change : changes) print(fmt::format("  {}\n", change));
  return {};
}

Task<Outcome> hand_back(const Call& call) {
  CREWD_CO_TRY(const auto& sides, co_await find_sides(call));
  if (!sides.openclaw.before.installed)
    co_return fail(
        "OpenClaw has no service to go back to. Run `crewd gateway uninstall`, then `openclaw gateway install`.");
  if (auto swapped = co_await swap_services(sides.crewd, sides.openclaw, nullptr); !swapped) co_return swapped;
  print("OpenClaw is running, and crewd is off.\n", Style::good);
  co_return show_job_changes(call);
}

}  // namespace

void add_takeover_verbs(Verbs& verbs) {
  verbs.push_back({.name = "import", .summary = "Bring in another gateway's state"});
  verbs.push_back({.name = "import openclaw",
                   .summary = "Bring in OpenClaw's transcripts, cron jobs, pairings and API keys",
                   .options = importer::import_options(),
                   .run = [](const Call& call) { return importer::import_openclaw(call, app::all_schemas()); }});
  verbs.push_back(
      {"takeover", "Import from OpenClaw, stop its service and start crewd's", importer::import_options(), take_over});
  verbs.push_back(
      {"handback", "Stop crewd's service, start OpenClaw's, and list the cron jobs changed since", {}, hand_back});
}

}  // namespace crewd::cli
