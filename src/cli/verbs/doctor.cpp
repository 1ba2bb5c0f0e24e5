// crewd doctor
#include "crewd/setup/doctor.hpp"

#include <array>

#include "crewd/platform/accounts.hpp"

#include "../daemon.hpp"
#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

/// Prints each check's findings as they come, or keeps them for one JSON array.
class DoctorReport {
 public:
  explicit DoctorReport(bool as_json) : as_json_(as_json) {}

  /// `all_well` stands in when the check found nothing.
  void add(std::string_view check, setup::Findings findings, std::string all_well = {}) {
    static constexpr std::array levels{"ok", "note", "warning", "error"};
    static constexpr std::array styles{Style::good, Style::plain, Style::warning, Style::bad};
    if (findings.empty() && !all_well.empty()) findings.push_back({.message = std::move(all_well)});
    for (const auto& [level, message, fix] : findings) {
      const auto rank = static_cast<std::size_t>(level);
      if (level == setup::Finding::Level::error) ++errors_;
      rows_.push_back({{"check", check}, {"level", levels.at(rank)}, {"message", message}, {"fix", fix}});
      if (as_json_) continue;
      print_field(check, fmt::format("{}: {}", levels.at(rank), message), styles.at(rank));
      if (!fix.empty()) print_field("", "fix: " + fix);
    }
  }

  [[nodiscard]] Outcome end(Exit::Code failure) const {
    if (as_json_) print_json(rows_);
    if (errors_ == 0) return {};
    return exit_with(
        failure,
        as_json_ ? "" : fmt::format("{} to fix.", errors_ == 1 ? "1 error" : fmt::format("{} errors", errors_)));
  }

 private:
  bool as_json_;
  Json rows_ = Json::array();
  int errors_ = 0;
};

Task<> examine_configured(DoctorReport& report, const config::Snapshot& config, const Json& status) {
  report.add("config", setup::check_settings(config), config.paths.config.string() + " is valid.");
  report.add("unused", setup::check_unused_settings(config));
  report.add("bindings", setup::check_bindings(config), "Each binding can match.");
  report.add("exec", setup::check_unrestricted_exec(config));
  report.add("roles", setup::check_role_files(config, app::all_schemas()), "Each agent's role files can be read.");
  report.add("documents", setup::check_document_readers(config));
  report.add("tls", setup::check_certificates(config));
  const auto http = platform::client_for_checks(config);
  for (const config::Platform* platform : config::platforms()) {
    report.add(platform->name, co_await setup::check_accounts(config, *platform, *http));
  }
  report.add("models", co_await setup::check_models(config, *http));
  report.add("port", co_await setup::check_port(config, status), "No other program has the port.");
  report.add("openclaw", co_await setup::check_openclaw(config), "OpenClaw is not running.");
}

Task<> examine_live(DoctorReport& report, const config::Snapshot& config) {
  report.add("live", co_await setup::check_workspaces_live(config));
  const auto http = platform::client_for_checks(config);
  report.add("live", co_await setup::check_models_live(config, *http));
}

Task<Outcome> run_doctor(const Call& call) {
  DoctorReport report(call.has("--json"));
  const config::Loaded loaded = config::load(call.paths, call.environment);
  Daemon daemon(call.paths);
  const Result<Json> status = co_await daemon.find();
  for (const std::string& error : terminal::config_errors(call.paths, loaded)) {
    report.add("config", {{setup::Finding::Level::error, error, "Put that right first: most checks need the config."}});
  }
  if (loaded.snapshot) co_await examine_configured(report, *loaded.snapshot, status.value_or(Json()));
  report.add("sandbox", co_await setup::check_sandbox(call.environment), "The sandbox starts.");
  report.add("git", co_await setup::check_git(call.environment), "git runs.");
  report.add("files", setup::check_file_modes(call.paths, loaded.files, call.has("--fix")),
             "Only you can read the config and the state.");
  report.add("database", setup::check_database(call.paths, app::all_schemas()), "No damage was found.");
  report.add("gateway", setup::check_gateway(status), "The gateway is running.");
  if (loaded.snapshot && call.has("--live")) co_await examine_live(report, *loaded.snapshot);
  co_return report.end(loaded.snapshot ? Exit::Code::failed : Exit::Code::bad_config);
}

}  // namespace

void add_doctor_verbs(Verbs& verbs) {
  verbs.push_back(
      {.name = "doctor",
       .summary = "Check the config, accounts, models and this machine, and give the fix for each finding",
       .options = {{"--fix", "Also make the config and the state private"},
                   {"--live", "Also have each model call a tool, and run a sandboxed command in each workspace"},
                   json_option()},
       .run = run_doctor});
}

}  // namespace crewd::cli
