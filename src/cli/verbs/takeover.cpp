// crewd import openclaw, takeover and handback
#include <algorithm>
#include <csignal>

#include "crewd/base/text.hpp"
#include "crewd/config/dotenv.hpp"
#include "crewd/importer/import.hpp"
#include "crewd/platform/accounts.hpp"
#include "crewd/setup/doctor.hpp"
#include "crewd/setup/service.hpp"
#include "crewd/terminal/prompt.hpp"

#include "../daemon.hpp"
#include "../state.hpp"
#include "../survey.hpp"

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
  CREWD_CO_TRY(co_await side.manager->stop());
  co_return co_await side.manager->disable();
}

Task<Result<>> switch_on(const Side& side) {
  CREWD_CO_TRY(co_await side.manager->enable());
  CREWD_CO_TRY(co_await side.manager->start());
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

using Step = std::function<Task<Outcome>()>;

/// `between` runs while neither does, and `proof` once the new one has started.
Task<Outcome> swap_services(const Side& from, const Side& to, Step between = {}, Step proof = {}) {
  // Stopping half-way would leave no gateway.
  for (const int signal : {SIGINT, SIGHUP, SIGTERM, SIGPIPE}) (void)std::signal(signal, SIG_IGN);
  Outcome outcome;
  try {
    outcome = co_await switch_off(from);
    if (outcome && between) outcome = co_await between();
    if (outcome) outcome = co_await switch_on(to);
    if (outcome && proof) outcome = co_await proof();
  } catch (const std::exception& exception) {
    outcome = fail("{}", exception.what());
  }
  if (outcome) co_return outcome;
  const std::string state = co_await undo_swap(from, to);
  co_return fail("{}\n{}", outcome.error().message, state);
}

/// The ids of the agents or accounts that the report does not give up.
std::vector<std::string> kept_parts(const setup::Survey& survey, setup::PartKind kind) {
  std::vector<std::string> ids;
  for (const setup::Part& part : survey) {
    if (part.kind == kind && part.verdict() != setup::Verdict::stops) ids.push_back(part.id);
  }
  return ids;
}

Outcome accept_losses(const Call& call, const setup::Survey& survey) {
  std::vector<std::string> lost;
  for (const setup::Part& part : survey) {
    if (part.verdict() == setup::Verdict::stops) lost.push_back(fmt::format("{} {}", name(part.kind), part.name));
  }
  if (lost.empty() || call.has("--accept-losses")) return {};
  const std::string losses = fmt::format("these would stop: {}.", excerpt(join(lost, ", "), 1000));
  if (terminal::confirms(fmt::format("Under crewd, {} Go on?", losses))) return {};
  return fail("{}\nNothing was changed. Apply the fixes above, or go on without them: crewd takeover --accept-losses",
              losses);
}

/// Before the swap, so that a model which fails costs no message.
Task<Outcome> prove_agents(const config::Snapshot& config, std::vector<std::string> agents) {
  const auto http = platform::client_for_checks(config);
  const setup::Findings findings = co_await setup::prove_models(config, agents, *http);
  for (const setup::Finding& finding : findings) setup::print_finding("models", finding);
  if (std::ranges::count(findings, setup::Finding::Level::error, &setup::Finding::level) == 0) co_return Outcome();
  co_return fail("not every agent's model answers. Nothing was changed, and OpenClaw is as before.");
}

struct Lack {
  std::string what;
  bool is_final = false;  ///< Waiting will not mend it.
};

/// What the running gateway has yet to show.
std::optional<Lack> lack_in(const Json& status, std::span<const std::string> accounts,
                            std::span<const std::string> agents) {
  if (status.is_null()) return Lack{"crewd's gateway does not answer"};
  for (const char* trouble : {"storeTrouble", "listenerTrouble"}) {
    if (!text_at(status, trouble).empty()) return Lack{text_at(status, trouble)};
  }
  if (const auto errors = texts_at(status, "configTrouble"); !errors.empty()) return Lack{errors.front(), true};
  for (const Json& agent : array_at(status, "agentsWithoutModel")) {
    if (config::has_id(agents, text_at(agent, "id")))
      return Lack{fmt::format("{} has no model in the service: {}", text_at(agent, "id"), text_at(agent, "cause")),
                  true};
  }
  for (const std::string& id : accounts) {
    const std::vector<Json>& all = array_at(status, "accounts");
    const auto account = std::ranges::find_if(all, [&](const Json& each) { return text_at(each, "id") == id; });
    if (account == all.end()) return Lack{fmt::format("the service has no account \"{}\"", id), true};
    const std::string& state = text_at(*account, "state");
    if (state != "connected") {
      return Lack{fmt::format("the account \"{}\" has not connected ({}). {}", id, state, text_at(*account, "cause")),
                  state == "failed" || state == "unusable"};
    }
  }
  return std::nullopt;
}

Task<Outcome> prove_gateway(const Call& call, const setup::Survey& survey) {
  const std::vector<std::string> accounts = kept_parts(survey, setup::PartKind::platform);
  const std::vector<std::string> agents = kept_parts(survey, setup::PartKind::agent);
  const Duration deadline = system_clock().awake() + call.number("--timeout").value_or(90) * 1s;
  for (Daemon daemon(call.paths);; co_await system_clock().sleep(200ms)) {
    const Result<Json> status = co_await daemon.find();
    const std::optional<Lack> lack = status ? lack_in(*status, accounts, agents) : Lack{status.error().message};
    if (!lack) break;
    if (lack->is_final || system_clock().awake() >= deadline)
      co_return fail("{}\n`crewd logs` has the details.", lack->what);
  }
  if (!accounts.empty()) print_field("accounts", "ok: connected: " + join(accounts, ", "), Style::good);
  co_return Outcome();
}

/// A dry run needs no service manager.
Result<setup::Inheritance> inheritance_of(const Call& call) {
  const auto manager = setup::service_manager(setup::openclaw_service(call.environment), call.environment);
  return manager ? setup::inherit_from(**manager, call) : setup::Inheritance{.call = call};
}

Task<setup::Survey> report(const setup::Inheritance& inherited, const config::Loaded& loaded) {
  setup::Survey survey = co_await take_survey(loaded);
  for (const setup::Finding& finding : inherited.left_behind)
    survey.emplace_back(setup::Part{.name = "of OpenClaw's service"}).add("service", finding);
  setup::print_survey(survey);
  std::vector<std::string> names;
  for (const auto& [name, value] : inherited.to_store) names.push_back(name);
  if (!names.empty()) {
    print_field("Variables", fmt::format("from OpenClaw's service to {}: {}",
                                         (inherited.call.paths.state / ".env").string(), join(names, ", ")));
  }
  print("\n");
  co_return survey;
}

/// All that can be done while OpenClaw still answers, the questions included.
Task<Outcome> prepare_takeover(const setup::Inheritance& inherited, const config::Snapshot& config,
                               const setup::Survey& survey, const Side& crewd) {
  const Call& call = inherited.call;
  CREWD_CO_TRY(accept_losses(call, survey));
  CREWD_CO_TRY(co_await prove_agents(config, kept_parts(survey, setup::PartKind::agent)));
  CREWD_CO_TRY(config::store_variables(call.paths, inherited.to_store));
  CREWD_CO_TRY(co_await setup::install_gateway(call, *crewd.manager));
  co_return co_await importer::import_openclaw(call, app::all_schemas());
}

Task<Outcome> rehearse_takeover(const setup::Inheritance& inherited) {
  CREWD_CO_TRY(const auto& loaded, setup::load_for_service(inherited.call, inherited.to_store));
  co_await report(inherited, loaded);
  co_return co_await importer::import_openclaw(inherited.call, app::all_schemas());
}

Task<Outcome> take_over(const Call& given) {
  CREWD_CO_TRY(const auto& inherited, inheritance_of(given));
  const Call& call = inherited.call;
  if (call.has("--dry-run")) co_return co_await rehearse_takeover(inherited);
  CREWD_CO_TRY(const auto& sides, co_await find_sides(call));
  if (sides.crewd.before.running) {
    if (sides.openclaw.before.running)
      co_return fail(
          "both services are running. Run `crewd gateway stop`, so that the import can be made, and repeat.");
    print("crewd has taken over already.\n");
    co_return Outcome();
  }
  CREWD_CO_TRY(const auto& loaded, setup::load_for_service(call, inherited.to_store));
  const setup::Survey survey = co_await report(inherited, loaded);
  CREWD_CO_TRY(co_await prepare_takeover(inherited, *loaded.snapshot, survey, sides.crewd));
  const Time began = system_clock().now();
  const Outcome swapped = co_await swap_services(
      sides.openclaw, sides.crewd, [&] { return importer::import_latest(call, app::all_schemas(), began); },
      [&] { return prove_gateway(call, survey); });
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
  CREWD_CO_TRY(co_await swap_services(sides.crewd, sides.openclaw));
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
  std::vector<Option> options = importer::import_options();
  options.push_back({"--accept-losses", "Go on although something in use will stop"});
  options.push_back({"--timeout", "Seconds to wait for the accounts to connect (90)", Takes::number});
  verbs.push_back(
      {"takeover", "Report what will change, import, and swap OpenClaw's service for crewd's", options, take_over});
  verbs.push_back(
      {"handback", "Stop crewd's service, start OpenClaw's, and list the cron jobs changed since", {}, hand_back});
}

}  // namespace crewd::cli
