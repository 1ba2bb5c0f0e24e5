#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/permissions/bounded_tool.hpp"
#include "crewd/permissions/grants.hpp"
#include "crewd/permissions/scratch.hpp"

#include "arguments.hpp"
#include "report.hpp"
#include "tools.hpp"
#include "verdict.hpp"

namespace crewd::workbench {
namespace {

using agent::ToolResult;

constexpr std::size_t most_repositories_described = 8;

model::ToolSpec exec_spec() {
  return {"exec",
          "Run a bash command in a sandbox with your folders and no network. Everyday git, gh and package installs get "
          "the network by standing rule, if alone on the line (`cd x &&` is fine). `network`, `folder` (a path to be "
          "granted) and `elevated` (run on the host) ask an owner: give a `reason`. After yieldMs (10000) it goes on "
          "in the background.",
          R"({"type":"object","properties":{"command":{"type":"string"},"workdir":{"type":"string"},)"
          R"("background":{"type":"boolean"},"yieldMs":{"type":"integer"},"timeoutSeconds":{"type":"integer"},)"
          R"("network":{"type":"boolean"},"folder":{"type":"string"},"elevated":{"type":"boolean"},)"
          R"("reason":{"type":"string"}},"required":["command"]})"};
}

Result<> may_ask_for_host(const agent::Turn& turn) {
  const config::Autonomy& autonomy = permissions::autonomy_of(turn);
  const auto admits = [&](const std::vector<std::string>& list) {
    const auto is_listed = [&](const queue::Item& wake) { return config::has_id(list, wake.sender); };
    return config::has_id(list, config::platform_of(turn.reply_to().account).id("*")) ||
           std::ranges::all_of(turn.wakes, is_listed) || turn.reply_to().account == config::local_account;
  };
  if (autonomy.elevated && std::ranges::all_of(autonomy.elevated_for, admits)) return {};
  return fail("tools.elevated does not let this conversation run commands on the host.");
}

Result<fs::path> working_directory(const permissions::Boundary& boundary, const std::string& written, bool on_host) {
  const std::string path = written.empty() ? "." : written;
  if (const Result<permissions::Place> place = boundary.resolve(path, permissions::Access::read); !place && !on_host)
    return std::unexpected(place.error());
  Result<fs::path> directory = boundary.locate(path);
  std::error_code ignored;
  if (directory && !fs::is_directory(*directory, ignored))
    return fail("`workdir` {} is not a folder.", directory->string());
  return directory;
}

std::vector<config::CommandRule> command_rules(store::Database& db, const agent::Turn& turn,
                                               const permissions::Boundary& boundary) {
  std::vector<config::CommandRule> rules;
  for (permissions::StandingRule& rule : permissions::standing_rules(db, *turn.config, turn.session.agent)) {
    std::erase_if(rule.secrets, [&](const std::string& name) {
      return !turn.config->environment.contains(name) && !boundary.variables().contains(name);
    });
    if (rule.kind == permissions::command_allowance)
      rules.push_back({std::move(rule.subject), std::move(rule.secrets)});
  }
  return rules;
}

/// All that the command will be given, as shell text.
std::string as_action(const ShellCommand& command) {
  std::string action = command.secrets.empty() ? "" : fmt::format("# given {}\n", join(command.secrets, ", "));
  action += fmt::format("cd {}\n", shell_quoted(command.directory.string()));
  for (const auto& [name, value] : command.variables)
    action += fmt::format("export {}={}\n", name, shell_quoted(value));
  return action + command.text;
}

std::shared_ptr<CommandJob> new_job(const agent::Turn& turn, const ShellCommand& command,
                                    const ExecArguments& arguments) {
  auto job = std::make_shared<CommandJob>();
  job->id = random_id(8);
  job->agent = turn.session.agent;
  job->session = turn.session.key;
  job->command = command.text;
  job->sandboxed = !command.on_host;
  job->network = command.network;
  // Programs such as rg wait on any pipe, so only a background command gets one. An owner approves, and a rule covers,
  // a command and not whatever might be typed into it afterwards.
  const config::ExecMode mode = permissions::autonomy_of(turn).exec;
  job->takes_input = arguments.background &&
                     (mode == config::ExecMode::full || (mode == config::ExecMode::sandbox && !command.network));
  job->timeout = arguments.timeout;
  job->output_folder = permissions::AgentScratch(turn.config->paths, job->agent).output();
  // A sub-agent has reported by the time its turn ends, and must not report twice.
  if (permissions::autonomy_of(turn).notify_on_exit && !turn.session.is_subagent()) {
    job->wake = {.key = "command:" + random_id(),
                 .agent = job->agent,
                 .session = job->session,
                 .reply_to = turn.reply_to(),
                 .sender = turn.first().sender,
                 .hops = turn.next_hop(),
                 .work = turn.first().work,
                 .kind = queue::WakeKind::command,
                 .quiet = turn.first().quiet};
  }
  return job;
}

class ExecTool final : public permissions::BoundedTool {
 public:
  ExecTool(const permissions::Boundaries& boundaries, permissions::Approvals& approvals,
           const permissions::Audit& audit, store::Writer& writer, Shell& shell, CommandJobs& jobs)
      : permissions::BoundedTool(exec_spec(), boundaries, approvals),
        audit_(audit),
        writer_(writer),
        shell_(shell),
        jobs_(jobs) {}

  bool offered(const agent::Turn& turn) const override {
    return permissions::autonomy_of(turn).exec != config::ExecMode::deny;
  }
  bool changes_files() const override { return true; }

 private:
  Task<ToolResult> run_within(const agent::Call& call, const permissions::Boundary& boundary) override {
    const agent::Turn& turn = call.turn;
    const config::Autonomy& autonomy = permissions::autonomy_of(turn);
    const Result<ExecArguments> arguments = read_exec_arguments(call.arguments, autonomy);
    if (!arguments) co_return ToolResult::error(arguments.error().message);
    const bool always_on_host = autonomy.exec == config::ExecMode::full;
    if (const Result<> may = may_ask_for_host(turn); !may && arguments->elevated && !always_on_host) {
      co_return ToolResult::error(may.error().message);
    }
    const auto directory = working_directory(boundary, arguments->workdir, always_on_host || arguments->elevated);
    if (!directory) co_return ToolResult::error(directory.error().message);

    CommandFacts facts{.line = parse_command_line(arguments->command),
                       .wants_network = arguments->network,
                       .wants_host = arguments->elevated,
                       .sets_env = !arguments->variables.empty()};
    if (!always_on_host) {
      const std::string trouble = co_await shell_.sandbox_trouble(turn.config);
      facts.sandbox_works = trouble.empty();
      if (!trouble.empty() && !may_ask_for_host(turn))
        co_return ToolResult::error(trouble + " tools.elevated rules out the host.");
    }
    if (facts.sandbox_works)
      facts.repositories = co_await describe_repositories(turn, boundary, *directory, facts.line);
    const CommandVerdict verdict = judge_command(facts, autonomy, command_rules(writer_.db(), turn, boundary));
    const ShellCommand command{arguments->command, *directory,      arguments->variables,
                               verdict.on_host,    verdict.network, verdict.secrets};
    if (auto held = co_await authorise(call, verdict, command, arguments->reason)) co_return std::move(*held);
    co_return co_await execute(turn, boundary, command, *arguments);
  }

  /// git runs confined like the command itself, because a repository's settings can make it run programs.
  Task<Repositories> describe_repositories(const agent::Turn& turn, const permissions::Boundary& boundary,
                                           const fs::path& directory, const CommandLine& line) {
    Repositories repositories;
    const std::set<std::string> routes = repositories_to_describe(line);
    if (routes.size() > most_repositories_described) co_return repositories;
    for (const std::string& route : routes) {
      const ShellCommand command{.text = fmt::format("{}{{ {}; }}", route, describe_repository),
                                 .directory = directory,
                                 .on_host = permissions::autonomy_of(turn).exec == config::ExecMode::full};
      const Result<Launch> launch = co_await shell_.launch_for(turn, boundary, command);
      if (!launch) continue;
      const Result<std::string> description = co_await shell_.capture(*launch);
      repositories[route] = parse_repository(description.value_or(""));
    }
    co_return repositories;
  }

  /// Empty when the command may run.
  Task<std::optional<ToolResult>> authorise(const agent::Call& call, const CommandVerdict& verdict,
                                            const ShellCommand& command, const std::string& reason) {
    if (verdict.step == CommandVerdict::Step::refuse) co_return ToolResult::error(verdict.why);
    if (verdict.step == CommandVerdict::Step::record) {
      const permissions::Action action{call.key + ":command", command.on_host ? 3 : 2, "exec", as_action(command),
                                       verdict.why};
      co_await writer_.commit([&](store::Transaction& tx) { audit_.record(tx, call.turn, action); });
    }
    if (verdict.step != CommandVerdict::Step::ask) co_return std::nullopt;
    permissions::Request request{
        .tool = "exec", .summary = verdict.why, .action = as_action(command), .reason = reason};
    if (verdict.rule_offered)
      request.always = permissions::Allowance{permissions::command_allowance, *verdict.rule_offered};
    std::optional<ToolResult> held = co_await approvals().clear(call, std::move(request));
    if (!held && command.on_host) co_await jobs_.stop_agent(call.turn.session.agent);
    co_return held;
  }

  Task<ToolResult> execute(const agent::Turn& turn, const permissions::Boundary& boundary, const ShellCommand& command,
                           const ExecArguments& arguments) {
    Result<Launch> launch = co_await shell_.launch_for(turn, boundary, command);
    if (!launch) co_return ToolResult::error(launch.error().message);
    const std::shared_ptr<CommandJob> job = new_job(turn, command, arguments);
    launch->no_input = !job->takes_input;
    if (const Result<> started = jobs_.start(job, *launch); !started)
      co_return ToolResult::error(started.error().message);
    const Finally end([&] {
      if (!job->in_background) jobs_.forget(*job);
    });
    if (!arguments.background) co_await jobs_.wait(*job, arguments.background_after);
    job->in_background = !job->code;
    co_return co_await report_news(*job);
  }

  const permissions::Audit& audit_;
  store::Writer& writer_;
  Shell& shell_;
  CommandJobs& jobs_;
};

}  // namespace

std::shared_ptr<agent::Tool> make_exec_tool(const permissions::Boundaries& boundaries,
                                            permissions::Approvals& approvals, const permissions::Audit& audit,
                                            store::Writer& writer, Shell& shell, CommandJobs& jobs) {
  return std::make_shared<ExecTool>(boundaries, approvals, audit, writer, shell, jobs);
}

}  // namespace crewd::workbench
