// What this machine shows: files, the database, the sandbox, the port and other processes.
#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "crewd/base/files.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/inspect.hpp"
#include "crewd/setup/doctor.hpp"
#include "crewd/store/backup.hpp"
#include "crewd/workbench/sandbox_trial.hpp"

#include "../service/backends.hpp"

namespace crewd::setup {
namespace {

/// OpenClaw renames its process, or else shows as Node with its script and the word "gateway".
bool is_openclaw_gateway(std::string_view command) {
  const std::vector<std::string_view> words = split(command, ' ');
  const std::string program = fs::path(words.front()).filename().string();
  if (program == "openclaw-gateway" || command == "openclaw") return true;
  return (program == "openclaw" || program == "node" || program == "bun") && command.contains("openclaw") &&
         std::ranges::find(words, "gateway") != words.end();
}

Task<Result<>> run_trial(Result<workbench::SandboxTrial> trial, const config::Environment& environment) {
  if (!trial) co_return std::unexpected(trial.error());
  config::Environment only_path{{"PATH", config::variable(environment, "PATH")}};
  co_return co_await command_success(trial->command, std::move(only_path));
}

/// SOUL.md, or else any Markdown file at its top; empty when it has none.
fs::path file_to_try(const fs::path& workspace) {
  std::error_code ignored;
  fs::path name;
  for (const fs::directory_entry& entry : fs::directory_iterator(workspace, ignored)) {
    if (name != "SOUL.md" && fs::is_regular_file(entry.symlink_status(ignored)) && entry.path().extension() == ".md")
      name = entry.path().filename();
  }
  return name;
}

}  // namespace

Findings check_file_modes(const config::Paths& paths, std::vector<fs::path> files, bool repair) {
  constexpr fs::perms others = fs::perms::group_all | fs::perms::others_all;
  files.insert(files.end(), {paths.state, paths.state / ".env", paths.own(), paths.log()});
  std::ranges::sort(files);
  files.erase(std::ranges::unique(files).begin(), files.end());
  Findings findings;
  for (const fs::path& path : files) {
    std::error_code absent;
    const fs::file_status status = fs::status(path, absent);
    if (absent || (status.permissions() & others) == fs::perms::none) continue;
    const auto mode = std::to_underlying(status.permissions() & fs::perms::all);
    std::error_code refused;
    if (repair) fs::permissions(path, others, fs::perm_options::remove, refused);
    if (repair && !refused) {
      findings.push_back({.message = fmt::format("{} had mode {:o}, and is now private.", path.string(), mode)});
      continue;
    }
    findings.push_back({Finding::Level::warning,
                        fmt::format("{} is open to other users (mode {:o}).", path.string(), mode),
                        fmt::format("chmod {} '{}'{}", fs::is_directory(status) ? 700 : 600, path.string(),
                                    repair ? ", as its owner" : ", or `crewd doctor --fix`")});
  }
  return findings;
}

Findings check_database(const config::Paths& paths, std::span<const store::Schema> schemas) {
  const std::string restore = store::restore_advice(paths.database());
  try {
    const auto db = store::Database::open_to_read(paths.database(), schemas);
    if (!db) return {{Finding::Level::error, db.error().message, "If it is damaged: " + restore}};
    const std::string verdict = (*db)->text("PRAGMA quick_check(1)");
    if (verdict == "ok") return {};
    return {{Finding::Level::error, fmt::format("{} is damaged: {}", paths.database().string(), verdict), restore}};
  } catch (const store::Failure& failure) {
    return {
        {Finding::Level::error, fmt::format("{} is damaged: {}", paths.database().string(), failure.what()), restore}};
  }
}

Task<Findings> check_git(const config::Environment& environment) {
  std::vector<std::string> command{"git", "--version"};
  const Result<> ran = co_await command_success(std::move(command), environment);
  if (ran) co_return Findings();
  co_return Findings{{Finding::Level::warning,
                      fmt::format("git does not run ({}), so changes to role files cannot be compared or merged.",
                                  ran.error().message),
                      "Install git, on the PATH of the gateway."}};
}

Task<Findings> check_sandbox(const config::Environment& environment) {
  const Result<> ran = co_await run_trial(workbench::sandbox_trial(), environment);
  if (ran) co_return Findings();
  co_return Findings{{Finding::Level::warning,
                      fmt::format("No sandbox can start ({}), so every command needs approval.", ran.error().message),
                      workbench::sandbox_repair()}};
}

Task<Findings> check_workspaces_live(const config::Snapshot& config) {
  Findings findings;
  std::set<fs::path> seen;
  std::vector<std::string> working;
  for (const config::Agent& agent : config.agents) {
    if (!seen.insert(agent.workspace).second) continue;
    const fs::path file = file_to_try(agent.workspace);
    if (file.empty()) {
      findings.push_back({Finding::Level::note,
                          fmt::format("No command was tried for {}: {} shows no Markdown file to read.", agent.id,
                                      agent.workspace.string()),
                          "Check the agent's workspace setting, and give it a SOUL.md."});
    } else if (const Result<> ran =
                   co_await run_trial(workbench::workspace_trial(config, agent.workspace, file), config.environment)) {
      working.push_back(agent.id);
    } else {
      findings.push_back({Finding::Level::error,
                          fmt::format("A sandboxed command of {} cannot read {}: {}", agent.id,
                                      (agent.workspace / file).string(), ran.error().message),
                          "Check that you can read that file. If you can: " + workbench::sandbox_repair()});
    }
  }
  if (!working.empty()) {
    findings.push_back({.message = fmt::format("A sandboxed command read a file in the workspace of {}.",
                                               excerpt(join(working, ", "), 200))});
  }
  co_return findings;
}

Findings check_gateway(const Result<Json>& status) {
  if (!status) return {{Finding::Level::error, status.error().message, "Run `crewd gateway restart`."}};
  if (status->is_null()) return {{Finding::Level::note, "The gateway is not running.", "Run `crewd gateway`."}};
  Findings findings;
  if (const std::string& trouble = text_at(*status, "storeTrouble"); !trouble.empty()) {
    findings.push_back({Finding::Level::error, "The database cannot be written: " + trouble,
                        "Free some disk space, and check the folder's owner."});
  }
  for (const Json& account : array_at(*status, "accounts")) {
    const std::string& state = text_at(account, "state");
    const std::string& cause = text_at(account, "cause");
    if (cause.empty() || state == "off" || state == "unusable") continue;
    findings.push_back({Finding::Level::warning,
                        fmt::format("The account \"{}\" is {}: {}", text_at(account, "id"), state, cause),
                        "`crewd logs` has the details."});
  }
  return findings;
}

Task<Findings> check_port(const config::Snapshot& config, const Json& status) {
  if (!text_at(status, "address").empty()) co_return Findings();
  const std::string& bound = config.listener.address;
  const std::string host = bound == "0.0.0.0" || bound == "::" ? "127.0.0.1"
                           : bound.contains(':')               ? "[" + bound + "]"
                                                               : bound;
  const auto http = net::make_client([](const std::string&) { return std::string(); });
  net::Request request{
      .method = "GET", .url = fmt::format("http://{}:{}/healthz", host, config.listener.port), .timeout = 2s};
  const auto response = co_await http->send(std::move(request));
  if (!response && !response.error().sent) co_return Findings();
  const bool is_gateway = response && text_at(parse_json_or_null(response->body), "status") == "live";
  co_return Findings{{Finding::Level::error,
                      fmt::format("Port {} is taken by {}.", config.listener.port,
                                  is_gateway ? "another gateway, most likely OpenClaw" : "another program"),
                      "Stop it (`crewd takeover` does that for OpenClaw), or give crewd another port."}};
}

Task<Findings> check_openclaw(const config::Snapshot& config) {
  std::vector<std::string> command{"ps", "-x", "-ww", "-o", "pid=", "-o", "args="};
  const Result<std::string> processes = co_await command_output(std::move(command), config.environment);
  if (!processes) {
    co_return Findings{{Finding::Level::note, "The processes could not be listed: " + processes.error().message,
                        "Install ps, or make sure yourself that OpenClaw is stopped."}};
  }
  std::vector<std::string> shared;
  for (const config::Platform* platform : config::platforms()) {
    const auto enabled =
        config::inspect(config.paths, config.environment, fmt::format("channels.{}.enabled", platform->name));
    if (enabled.value_or(true) != false && !config.default_account_on(*platform).empty())
      shared.emplace_back(platform->title);
  }
  Findings findings;
  for (const std::string_view line : lines(*processes)) {
    const std::string_view pid = trim(line).substr(0, trim(line).find(' '));
    if (pid.empty() || !is_openclaw_gateway(trim(trim(line).substr(pid.size())))) continue;
    if (shared.empty()) {
      findings.push_back(
          {.message = fmt::format("OpenClaw is running (pid {}), without {}.", pid, config::any_platform())});
      continue;
    }
    findings.push_back({Finding::Level::warning,
                        fmt::format("OpenClaw is running (pid {}). If it reads this config it connects the same {} "
                                    "apps, and each message reaches only one of the two.",
                                    pid, join(shared, " and ")),
                        "Run `crewd takeover`, or `openclaw gateway stop`."});
  }
  co_return findings;
}

}  // namespace crewd::setup
