// crewd doctor
#include "crewd/setup/doctor.hpp"

#include <algorithm>
#include <set>

#include "crewd/config/lock.hpp"
#include "crewd/platform/accounts.hpp"
#include "crewd/setup/service.hpp"

#include "../daemon.hpp"
#include "../listing.hpp"
#include "../mcp_client.hpp"
#include "../state.hpp"
#include "../survey.hpp"

namespace crewd::cli {
namespace {

/// Prints each check's findings as they come, or keeps them for one JSON array.
class DoctorReport {
 public:
  explicit DoctorReport(bool as_json) : as_json_(as_json) {}

  /// `all_well` stands in when the check found nothing.
  void add(std::string_view check, setup::Findings findings, std::string all_well = {}) {
    if (findings.empty() && !all_well.empty()) findings.push_back({.message = std::move(all_well)});
    for (const setup::Finding& finding : findings) {
      if (keep(check, finding) && !as_json_) setup::print_finding(check, finding);
    }
  }

  /// What is wrong is printed under its part. In JSON, each part also has a row.
  void add(const setup::Survey& survey) {
    for (const setup::Part& part : survey) {
      for (const setup::Cause& cause : part.causes) {
        if (keep(cause.check, cause.finding) && !as_json_ && cause.verdict == setup::Verdict::works)
          setup::print_finding(cause.check, cause.finding);
      }
      rows_.push_back(row_of(part));
    }
    if (as_json_) return;
    print("\n");
    setup::print_survey(survey);
    print("\n");
  }

  [[nodiscard]] Outcome end(Exit::Code failure) const {
    if (as_json_) print_json(rows_);
    if (errors_ == 0) return {};
    return exit_with(
        failure,
        as_json_ ? "" : fmt::format("{} to fix.", errors_ == 1 ? "1 error" : fmt::format("{} errors", errors_)));
  }

 private:
  static Json row_of(std::string_view check, const setup::Finding& finding) {
    return {{"check", check}, {"level", setup::level_of(finding)}, {"message", finding.message}, {"fix", finding.fix}};
  }

  static Json row_of(const setup::Part& part) {
    const bool works = part.verdict() == setup::Verdict::works;
    const setup::Finding worst =
        works ? setup::Finding() : std::ranges::max_element(part.causes, {}, &setup::Cause::verdict)->finding;
    Json row = row_of("report", worst);
    row["message"] =
        fmt::format("{} {} {}{}", name(part.kind), part.name, name(part.verdict()), works ? "." : ": " + worst.message);
    row.update({{"kind", name(part.kind)}, {"name", part.name}, {"verdict", name(part.verdict())}});
    return row;
  }

  /// False for one that has been said.
  bool keep(std::string_view check, const setup::Finding& finding) {
    if (!said_.insert(finding.message).second) return false;
    if (finding.level == setup::Finding::Level::error) ++errors_;
    rows_.push_back(row_of(check, finding));
    return true;
  }

  bool as_json_;
  Json rows_ = Json::array();
  std::set<std::string> said_;
  int errors_ = 0;
};

/// Until crewd has taken over, the keys may be with OpenClaw's service.
Task<Call> with_openclaws_variables(DoctorReport& report, const Call& call) {
  const auto manager = setup::service_manager(setup::openclaw_service(call.environment), call.environment);
  if (!manager || config::lock_holder(call.paths)) co_return call;
  const auto inherited = setup::inherit_from(**manager, call);
  if (!inherited || (inherited->to_store.empty() && inherited->left_behind.empty())) co_return call;
  const auto status = co_await (*manager)->status();
  if (!status || !(status->enabled || status->running)) co_return call;
  report.add("service", inherited->left_behind);
  if (inherited->to_store.empty()) co_return call;
  report.add("service", {{setup::Finding::Level::note, "These checks use the variables of OpenClaw's service.",
                          "`crewd takeover` carries them over."}});
  co_return inherited->call;
}

Task<> examine_configured(DoctorReport& report, const config::Snapshot& config, const Json& status) {
  report.add("config", {}, config.paths.config.string() + " is valid.");
  report.add("bindings", setup::check_bindings(config), "Each binding can match.");
  report.add("exec", setup::check_unrestricted_exec(config));
  report.add("documents", setup::check_document_readers(config));
  report.add("browser", setup::check_browser(config));
  report.add("tls", setup::check_certificates(config));
  if (config.default_account.empty()) {
    const config::Platform& first = *config::platforms().front();
    report.add(first.name, {{setup::Finding::Level::note, fmt::format("{} is not set up.", first.title),
                             "Run `crewd init` on a terminal. --channel chooses another platform."}});
  }
  report.add("port", co_await setup::check_port(config, status), "No other program has the port.");
  report.add("openclaw", co_await setup::check_openclaw(config), "OpenClaw is not running.");
}

Task<> examine_live(DoctorReport& report, const config::Snapshot& config) {
  report.add("live", co_await setup::check_workspaces_live(config));
  report.add("live", co_await setup::check_browser_live(config));
  report.add("live", co_await check_servers_live(config));
  const auto http = platform::client_for_checks(config);
  report.add("live", co_await setup::check_models_live(config, *http));
}

Task<Outcome> run_doctor(const Call& given) {
  DoctorReport report(given.has("--json"));
  const Call call = co_await with_openclaws_variables(report, given);
  const config::Loaded loaded = config::load(call.paths, call.environment);
  Daemon daemon(call.paths);
  const Result<Json> status = co_await daemon.find();
  for (const std::string& error : terminal::config_errors(call.paths, loaded)) {
    report.add("config", {{setup::Finding::Level::error, error, "Put that right first: most checks need the config."}});
  }
  if (loaded.snapshot) co_await examine_configured(report, *loaded.snapshot, status.value_or(Json()));
  report.add("sandbox", co_await setup::check_sandbox(call.environment), "The sandbox starts.");
  if (loaded.snapshot) report.add("sandbox", co_await setup::check_backends(*loaded.snapshot));
  report.add("git", co_await setup::check_git(call.environment), "git runs.");
  report.add("files", setup::check_file_modes(call.paths, loaded.files, call.has("--fix")),
             "Only you can read the config and the state.");
  report.add("database", setup::check_database(call.paths, app::all_schemas()), "No damage was found.");
  report.add("gateway", setup::check_gateway(status), "The gateway is running.");
  if (loaded.snapshot) report.add(co_await take_survey(loaded));
  if (loaded.snapshot && call.has("--live")) co_await examine_live(report, *loaded.snapshot);
  co_return report.end(loaded.snapshot ? Exit::Code::failed : Exit::Code::bad_config);
}

}  // namespace

void add_doctor_verbs(Verbs& verbs) {
  verbs.push_back(
      {.name = "doctor",
       .summary = "Check the config, accounts, models and this machine, and give the fix for each finding",
       .options =
           {{"--fix", "Also make the config and the state private"},
            {"--live",
             "Also have each model call a tool, start each MCP server, and run a sandboxed command in each workspace"},
            json_option()},
       .run = run_doctor});
}

}  // namespace crewd::cli
