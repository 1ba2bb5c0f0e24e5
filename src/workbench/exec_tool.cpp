#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/permissions/bounded_tool.hpp"
#include "crewd/permissions/grants.hpp"
#include "crewd/permissions/scratch.hpp"

#include "arguments.hpp"
#include "checkouts.hpp"
#include "following.hpp"
#include "host_requests.hpp"
#include "scripts.hpp"
#include "tools.hpp"
#include "verdict.hpp"

namespace crewd::workbench {
namespace {

using agent::ToolResult;
using permissions::autonomy_of;
using permissions::Boundary;

constexpr std::size_t most_repositories_described = 8;

model::ToolSpec exec_spec() {
  return {"exec",
          "Run a bash command in your sandbox. Its commands share localhost, /tmp and background processes, and reach "
          "package registries and your git remotes. $TASK_DIR holds the files for this work, which colleagues on it "
          "share. `hosts` (others to reach), "
          "`folder` (a path to be granted or created, perhaps `readOnly`), "
          "`network` (all of it, for what is not HTTP) and `elevated` (run on the host) ask an owner: give a `reason`. "
          "After yieldMs (10000) it goes on in the background.",
          R"({"type":"object","properties":{"command":{"type":"string"},"workdir":{"type":"string"},)"
          R"("background":{"type":"boolean"},"pty":{"type":"boolean"},"yieldMs":{"type":"integer"},)"
          R"("timeoutSeconds":{"type":"integer"},"hosts":{"type":"array","items":{"type":"string"}},)"
          R"("network":{"type":"boolean"},"folder":{"type":"string"},"readOnly":{"type":"boolean"},)"
          R"("elevated":{"type":"boolean"},)"
          R"("reason":{"type":"string"}},"required":["command"]})"};
}

Result<> may_ask_for_host(const agent::Turn& turn) {
  const config::Autonomy& autonomy = autonomy_of(turn);
  const auto admits = [&](const std::vector<std::string>& list) {
    const auto is_listed = [&](const queue::Item& wake) { return config::has_id(list, wake.sender); };
    return config::has_id(list, config::platform_of(turn.reply_to().account).id("*")) ||
           std::ranges::all_of(turn.wakes, is_listed) || turn.reply_to().account == config::local_account;
  };
  if (autonomy.elevated && std::ranges::all_of(autonomy.elevated_for, admits)) return {};
  return fail("tools.elevated does not let this conversation run commands on the host.");
}

Result<fs::path> working_directory(const Boundary& boundary, const std::string& written, bool on_host,
                                   bool must_exist) {
  const std::string path = written.empty() ? "." : written;
  if (const Result<permissions::Place> place = boundary.resolve(path, permissions::Access::read); !place && !on_host)
    return std::unexpected(place.error());
  Result<fs::path> directory = boundary.locate(path);
  std::error_code ignored;
  if (directory && must_exist && !fs::is_directory(*directory, ignored))
    return fail("`workdir` {} is not a folder.", directory->string());
  return directory;
}

std::vector<config::CommandRule> command_rules(store::Database& db, const agent::Turn& turn, const Boundary& boundary) {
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

/// Whether the proxy reads a push to this remote.
bool is_watched(const NetworkAccess& access, std::string_view remote) {
  const auto to = net::destination_of(remote);
  return to && (remote.starts_with("http://") || !access.secrets_for(*to).empty());
}

/// On the host there is no proxy, so a command is given the secrets that it would have used.
void add_host_secrets(ShellCommand& command, const NetworkAccess& access, std::string_view text,
                      const NamedSkills& skills) {
  const bool uses_github = std::ranges::any_of(parse_command_line(text).commands, [](const SimpleCommand& one) {
    return is_one_of(ProgramCall::of(one.words).program, "git gh");
  });
  for (const Secret& secret : access.secrets) {
    const bool used =
        text.contains(secret.name) || (uses_github && secret.is_github_token()) || is_among(skills, secret.skill);
    if (used && std::ranges::count(command.secrets, secret.name) == 0) command.secrets.push_back(secret.name);
  }
}

std::shared_ptr<CommandJob> new_job(const agent::Turn& turn, const ShellCommand& command,
                                    const ExecArguments& arguments) {
  auto job = std::make_shared<CommandJob>(JobRow{.id = random_id(8),
                                                 .agent = turn.session.agent,
                                                 .session = turn.session.key,
                                                 .title = excerpt(mask_secrets(command.text), 100),
                                                 .reply_to = turn.reply_to(),
                                                 .sender = turn.first().sender,
                                                 .hops = turn.next_hop(),
                                                 .work = turn.first().work,
                                                 .quiet = turn.first().quiet});
  job->command = command.text;
  job->sandboxed = !command.on_host;
  job->apart = command.apart();
  job->terminal = arguments.terminal;
  // Programs such as rg wait on any pipe, so only a background command gets one. An owner approves, and a rule covers,
  // a command and not whatever might be typed into it afterwards.
  const config::ExecMode mode = autonomy_of(turn).exec;
  job->takes_input = (arguments.background || arguments.terminal) &&
                     (mode == config::ExecMode::full || (mode == config::ExecMode::sandbox && !command.apart()));
  job->timeout = arguments.timeout;
  job->output_folder = permissions::AgentScratch(turn).output();
  // A sub-agent has reported by the time its turn ends, and must not report twice.
  job->wakes = autonomy_of(turn).notify_on_exit && !turn.session.is_subagent();
  return job;
}

using Requests = std::vector<permissions::Request>;

/// Scripts in a folder that has yet to be granted are shown by their digests alone.
Task<permissions::Request> request_for_command(const CommandScope& scope, const CommandVerdict& verdict,
                                               const ShellCommand& command, const CommandLine& line, bool shows_text) {
  std::vector<Script> scripts;
  co_await offload([&] { scripts = scripts_run_by(line, command.directory, scope.boundary); });
  const std::string texts = describe_scripts(scripts);
  for (Script& script : scripts) script.text.clear();
  const std::string digests = describe_scripts(scripts);
  permissions::Request request{.tool = "exec",
                               .summary = verdict.why,
                               .action = as_action(command) + (shows_text ? texts : digests),
                               .reason = text_at(scope.call.arguments, "reason"),
                               .step = verdict.why + as_action(command) + digests};
  if (verdict.rule_offered)
    request.always = permissions::Allowance{permissions::command_allowance, *verdict.rule_offered};
  co_return request;
}

class ExecTool final : public permissions::BoundedTool {
 public:
  ExecTool(permissions::Ladder& ladder, store::Database& db, const CommandMeans& means)
      : BoundedTool(exec_spec(), ladder.boundaries(), ladder.approvals()),
        boundaries_(ladder.boundaries()),
        db_(db),
        means_(means) {}

  bool offered(const agent::Turn& turn) const override { return autonomy_of(turn).exec != config::ExecMode::deny; }
  bool changes_files() const override { return true; }

 private:
  Task<ToolResult> run_within(const agent::Call& call, const Boundary& boundary) override {
    if (is_held_step(call.arguments)) co_return co_await take_held_step(call, approvals(), means_.jobs);
    co_return co_await run_or_ask(call, boundary, {});
  }

  Task<ToolResult> ask_for(const agent::Call& call, const Boundary& granted, permissions::Request folder) override {
    return run_or_ask(call, granted, {std::move(folder)});
  }

  /// While a folder is `wanted`, nothing may run, not even to look at it.
  Task<ToolResult> run_or_ask(const agent::Call& call, const Boundary& boundary, Requests wanted) {
    const agent::Turn& turn = call.turn;
    Result<ExecArguments> arguments = read_exec_arguments(call.arguments, autonomy_of(turn));
    if (!arguments) co_return ToolResult::error(arguments.error().message);
    const bool always_on_host = autonomy_of(turn).exec == config::ExecMode::full;
    if (const Result<> may = may_ask_for_host(turn); !may && arguments->elevated && !always_on_host) {
      co_return ToolResult::error(may.error().message);
    }
    const auto directory =
        working_directory(boundary, arguments->workdir, always_on_host || arguments->elevated, wanted.empty());
    if (!directory) co_return ToolResult::error(directory.error().message);
    // What was refused a few hosts needs those, and not the whole network.
    if (arguments->network && arguments->hosts.empty())
      arguments->hosts = means_.jobs.hosts_refused(turn.session.key, arguments->command);
    arguments->network &= arguments->hosts.empty();

    const CommandScope scope{call, boundary, co_await means_.egress.access_of(turn, boundary)};
    CommandFacts facts{.line = parse_command_line(arguments->command),
                       .wants_network = arguments->network,
                       .wants_host = arguments->elevated,
                       .sets_env = !arguments->variables.empty(),
                       .names_hosts = !arguments->hosts.empty()};
    // Where another machine fails, the command fails: it was not meant for this one.
    if (!always_on_host && !backend_of(turn)) {
      const std::string trouble =
          co_await (wanted.empty() ? means_.shell.sandbox_trouble(scope) : means_.shell.sandbox_trouble(turn.config));
      facts.sandbox_works = trouble.empty();
      if (!trouble.empty() && !may_ask_for_host(turn))
        co_return ToolResult::error(trouble + " tools.elevated rules out the host.");
    }
    // A command that was approved together with its folder is judged as it was on that card.
    const permissions::Request* card = approvals().approved(call);
    const bool unseen =
        !wanted.empty() || (card && !card->step.empty() && card->always && permissions::is_folder(card->always->kind));
    if (facts.sandbox_works && !unseen)
      facts.repositories = co_await describe_repositories(scope, *directory, facts.line);
    const CommandVerdict verdict = judge_command(facts, autonomy_of(turn), command_rules(db_, turn, boundary));
    if (verdict.step == CommandVerdict::Step::refuse) co_return ToolResult::error(verdict.why);
    if (facts.sandbox_works && wanted.empty() && !(card && !card->step.empty())) {
      const Result<> free = co_await boundaries_.guard(call, boundary, places_of(facts.line, *directory, boundary));
      if (!free) co_return ToolResult::error(free.error().message);
    }
    co_return co_await carry_out(scope, *arguments, facts.line, verdict, *directory, std::move(wanted));
  }

  /// git runs confined like the command itself, because a repository's settings can make it run programs.
  Task<Repositories> describe_repositories(const CommandScope& scope, const fs::path& directory,
                                           const CommandLine& line) {
    Repositories repositories;
    const std::set<std::string> routes = repositories_to_describe(line);
    if (routes.size() > most_repositories_described) co_return repositories;
    for (const std::string& route : routes) {
      const auto description = co_await means_.shell.capture(
          scope, {.text = fmt::format("{}{{ {}; }}", route, describe_repository),
                  .directory = directory,
                  .on_host = autonomy_of(scope.call.turn).exec == config::ExecMode::full});
      Repository& repository = repositories[route] = parse_repository(description.value_or(""));
      repository.watched =
          !repository.remotes.empty() &&
          std::ranges::all_of(repository.remotes, std::bind_front(is_watched, std::cref(scope.access)));
    }
    co_return repositories;
  }

  Task<ToolResult> carry_out(const CommandScope& scope, const ExecArguments& arguments, const CommandLine& line,
                             const CommandVerdict& verdict, const fs::path& directory, Requests wanted) {
    const agent::Turn& turn = scope.call.turn;
    ShellCommand command{arguments.command, directory,       arguments.variables,
                         verdict.on_host,   verdict.network, verdict.secrets};
    const std::string text = directory.string() + "\n" + command.text;
    const NamedSkills skills = skills_named_in(text, scope.boundary);
    const bool wants_folder = !wanted.empty();
    if (command.on_host) {
      add_host_secrets(command, scope.access, text, skills);
    } else if (auto hosts = request_for_hosts(scope, arguments.hosts, skills, {"exec", arguments.command}); !hosts) {
      co_return ToolResult::error(hosts.error().message);
    } else if (*hosts) {
      wanted.push_back(std::move(**hosts));
    }
    if (!wanted.empty()) {
      if (verdict.step == CommandVerdict::Step::ask)
        wanted.push_back(co_await request_for_command(scope, verdict, command, line, !wants_folder));
      co_return co_await ask_for_grants(scope.call, arguments, permissions::together(std::move(wanted)));
    }
    if (auto held = co_await authorise(scope, verdict, command, line)) co_return std::move(*held);
    if (const auto other = boundaries_.stand_in(scope.call)) co_return co_await other->act();

    for (const permissions::SkillVariables* skill : skills)
      command.variables.insert(skill->plain.begin(), skill->plain.end());
    if (arguments.terminal) command.variables.emplace("TERM", "xterm-256color");
    if (const Result<> room = means_.jobs.has_room(turn.session.key); !room)
      co_return ToolResult::error(room.error().message);
    Result<ReadyCommand> ready = co_await means_.shell.prepare(scope, command);
    if (!ready) co_return ToolResult::error(ready.error().message);
    const std::shared_ptr<CommandJob> job = new_job(turn, command, arguments);
    job->allowed = verdict.effects;
    for (const Secret& secret : scope.access.secrets) {
      if (!command.on_host && secret.hosts.empty() && is_among(skills, secret.skill))
        job->unbound_keys.push_back(secret.name);
    }
    means_.jobs.start(job, std::move(*ready));
    const Finally end([&] {
      if (!job->in_background) means_.jobs.forget(*job);
    });
    co_return co_await follow(scope.call, approvals(), means_.jobs, *job,
                              arguments.background ? Duration::zero() : arguments.background_after);
  }

  /// Approval adds the grants, so the call that is then run lacks none.
  Task<ToolResult> ask_for_grants(const agent::Call& call, const ExecArguments& arguments,
                                  permissions::Request request) {
    Json stored = call.arguments;
    stored["network"] = arguments.network;
    stored["hosts"] = arguments.hosts;
    auto held = co_await approvals().clear({call.turn, stored, call.key}, std::move(request));
    co_return held ? std::move(*held) : ToolResult::error("The grant has been revoked.");
  }

  /// Empty when the command may run.
  Task<std::optional<ToolResult>> authorise(const CommandScope& scope, const CommandVerdict& verdict,
                                            const ShellCommand& command, const CommandLine& line) {
    const agent::Call& call = scope.call;
    if (verdict.step == CommandVerdict::Step::record)
      co_await means_.egress.record(
          call.turn, {call.key + ":command", command.on_host ? 3 : 2, "exec", as_action(command), verdict.why});
    if (verdict.step != CommandVerdict::Step::ask) co_return std::nullopt;
    // The second look at its scripts comes when nothing is left that could change them.
    for (const bool stops_others : {command.on_host, false}) {
      permissions::Request request = co_await request_for_command(scope, verdict, command, line, true);
      if (auto held = co_await approvals().clear(call, std::move(request)); held || !stops_others) co_return held;
      co_await means_.jobs.let_foreground_end(call.turn.session.agent);
      means_.jobs.expect_stop(call.turn.session.agent);
      co_await means_.benches.stop_agent(call.turn.session.agent);
    }
    std::unreachable();
  }

  const permissions::Boundaries& boundaries_;
  store::Database& db_;
  CommandMeans means_;
};

}  // namespace

std::shared_ptr<agent::Tool> make_exec_tool(permissions::Ladder& ladder, store::Database& db,
                                            const CommandMeans& means) {
  return std::make_shared<ExecTool>(ladder, db, means);
}

}  // namespace crewd::workbench
