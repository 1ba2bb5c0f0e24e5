#include "shell.hpp"

#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/spawn.hpp"
#include "crewd/base/text.hpp"
#include "crewd/net/loopback.hpp"
#include "crewd/permissions/grants.hpp"
#include "crewd/workbench/layout.hpp"
#include "crewd/workbench/sandbox_trial.hpp"
#include "crewd/workbench/worker.hpp"

#include "capture.hpp"
#include "cgroup.hpp"
#include "environment.hpp"
#include "remote/route.hpp"

namespace crewd::workbench {
namespace {

constexpr Duration probe_again_after = 1min;
constexpr Duration longest_setup = 10min;

/// The real values, which take the place of any stand-in.
Environment granted_variables(const CommandScope& scope, const ShellCommand& command) {
  const agent::Turn& turn = scope.call.turn;
  Environment known = turn.config->environment;
  known.insert(scope.boundary.variables().begin(), scope.boundary.variables().end());
  for (const Secret& secret : scope.access.secrets) {
    if (command.on_host) known[secret.name] = secret.value;
  }
  Environment granted;
  for (const auto* names : {&permissions::autonomy_of(turn).pass_env, &command.secrets}) {
    for (const std::string& name : *names) {
      if (known.contains(name)) granted[name] = known[name];
    }
  }
  for (const std::string& name : command.secrets) remember_secret(config::variable(granted, name));
  return granted;
}

}  // namespace

fs::path Shell::worker() const { return worker_.empty() ? running_program() : worker_; }

Task<Result<std::string>> Shell::capture(const CommandScope& scope, ShellCommand command) {
  const Result<ReadyCommand> ready = co_await prepare(scope, command);
  if (!ready) co_return std::unexpected(ready.error());
  const Finally end([&] {
    if (command.apart()) ready->bench->stop("its command has ended");
  });
  const std::unique_ptr<Channel> running = ready->bench->run(ready->request);
  auto output = co_await within(clock_, longest_capture, read_to_end(*running));
  if (!output || !*output || ready->bench->outcome_of(*running).code > 1) co_return fail("it failed");
  CREWD_CO_TRY(co_await ready->bench->exchange_files());
  co_return ready->bench->remote() ? ready->bench->remote()->sharing().inward(**output) : std::move(**output);
}

Task<std::string> Shell::sandbox_trouble(std::shared_ptr<const config::Snapshot> config) {
  if (probed_at_ && (trouble_.empty() || clock_.awake() - *probed_at_ < probe_again_after)) co_return trouble_;
  Result<SandboxTrial> trial;
  co_await offload([&] { trial = sandbox_trial(config->paths.own() / "scratch"); });
  const Result<std::string> said =
      trial ? co_await capture_on_host(
                  clock_, {.command = trial->command, .environment = system_path(*config), .directory = "/"})
            : std::unexpected(trial.error());
  probed_at_ = clock_.awake();
  if (said && said->ends_with("ready\n")) co_return trouble_ = "";
  trouble_ = fmt::format("No sandbox can start ({}), so every command needs approval. {}",
                         said ? excerpt(*said, 300) : said.error().message, sandbox_->repair());
  log::warn("{}", trouble_);
  co_return trouble_;
}

Task<std::string> Shell::sandbox_trouble(const CommandScope& scope) {
  if (backend_of(scope.call.turn)) co_return "";
  // What is not mounted cannot be seen. A profile of rules must first show that it hides anything.
  if (Environment unused; !probed_at_ && sandbox_can_remap && co_await open_sandbox(scope, false, unused))
    probed_at_ = clock_.awake();
  co_return co_await sandbox_trouble(scope.call.turn.config);
}

Task<Result<>> Shell::prepare_scratch(const CommandScope& scope) {
  const config::Snapshot& config = *scope.call.turn.config;
  const permissions::AgentScratch scratch(scope.call.turn);
  while (preparing_) co_await prepared_one_.wait();
  preparing_ = true;
  const Finally done([this] {
    preparing_ = false;
    prepared_one_.notify();
  });
  if (!git_identity_) {
    git_identity_ = (co_await capture_on_host(
                         clock_, {.command = {"git", "config", "--includes", "--get-regexp", R"(^user\.(name|email)$)"},
                                  .environment = host_environment(config),
                                  .directory = "/"}))
                        .value_or("");
  }
  const std::string added = config::variable(config.environment, "SSL_CERT_FILE") +
                            config::variable(config.environment, "NODE_EXTRA_CA_CERTS") +
                            join(egress_.registries().authorities, "");
  const auto known = prepared_.find(scratch.root);
  const bool first = known == prepared_.end();
  const bool with_certificates =
      !added.empty() || !scope.access.secrets.empty() || (!first && known->second.certificates);
  std::string sources = added + (with_certificates ? "+" : "");
  for (const auto& [name, content] : settings_files(*git_identity_, scope.access, egress_.registries(), {}))
    sources += content;
  const Prepared wanted{std::hash<std::string>()(sources), with_certificates};
  std::error_code ignored;
  if (!first && known->second.settings == wanted.settings && fs::exists(scratch.settings(), ignored) &&
      fs::exists(scratch.output(), ignored))
    co_return Result<>();

  const auto certificates = with_certificates ? co_await egress_.relay().certificates(egress_.registries().authorities)
                                              : net::Relay::Certificates{};
  if (!certificates) co_return std::unexpected(certificates.error());
  const SettingsFiles files = settings_files(*git_identity_, scope.access, egress_.registries(), *certificates);
  Result<> made;
  co_await offload([&] {
    // /tmp starts empty with each run of the gateway.
    if (first) fs::remove_all(scratch.temporary(), ignored);
    made = write_settings(scratch, files);
  });
  if (made) prepared_[scratch.root] = wanted;
  co_return made;
}

Result<Bench::Plan> Shell::plan_sandbox(const CommandScope& scope, const SandboxLayout& layout, bool network) const {
  const agent::Turn& turn = scope.call.turn;
  CREWD_TRY(const std::uint16_t port, net::free_port());
  if (const auto backend = backend_of(turn)) {
    const auto remote = std::make_shared<Remote>(backend, turn, scope.boundary, layout);
    CREWD_TRY(Launch route, route_to(*backend, *turn.config, remote->sharing().copied, network));
    return Bench::Plan{std::move(route), port, std::holds_alternative<config::SshHost>(backend->place), remote};
  }
  Launch launch = sandbox_->start_worker(worker(), layout, {network, port});
  if (const fs::path found = find_program(launch.command.front(), system_path(*turn.config)); !found.empty())
    launch.command.front() = found;
  launch.command = within_cgroup(std::move(launch.command), turn.config->environment);
  return Bench::Plan{std::move(launch), port, network || !sandbox_can_remap};
}

std::size_t Shell::number_of(const config::Backend& backend) {
  const auto number = static_cast<std::size_t>(std::ranges::find(backends_, backend) - backends_.begin());
  if (number == backends_.size()) backends_.push_back(backend);
  return number;
}

Task<Result<>> Shell::set_up(Bench& bench, RunRequest request) {
  request.arguments.back() = bench.remote()->backend().setup_command;
  if (std::exchange(bench.remote()->is_set_up, true) || request.arguments.back().empty()) co_return Result<>();
  bool succeeded = false;
  const Finally end([&] {
    if (!succeeded) bench.stop("its setupCommand failed");
  });
  const std::unique_ptr<Channel> running = bench.run(std::move(request));
  const auto output = co_await within(clock_, longest_setup, read_to_end(*running));
  if (!output) co_return fail("its setupCommand did not end within {}", describe(longest_setup));
  succeeded = *output && bench.outcome_of(*running).code == 0;
  if (succeeded) co_return Result<>();
  co_return fail("its setupCommand failed: {}", *output ? tail(mask_secrets(**output), 600) : output->error().message);
}

Task<Result<std::shared_ptr<Bench>>> Shell::open_sandbox(const CommandScope& scope, bool network,
                                                         Environment& environment) {
  const agent::Turn& turn = scope.call.turn;
  if (const Result<> prepared = co_await prepare_scratch(scope); !prepared) co_return std::unexpected(prepared.error());
  const permissions::AgentScratch scratch(turn);
  const Result<SandboxLayout> layout = layout_for(scope.boundary, scratch, true);
  if (!layout) co_return std::unexpected(layout.error());
  environment = sandbox_environment(*turn.config, scratch, *layout, prepared_[scratch.root].certificates);
  environment.insert(egress_.registries().variables.begin(), egress_.registries().variables.end());
  std::string view = view_of(*layout, scope.boundary);
  if (const auto backend = backend_of(turn)) {
    view += std::to_string(number_of(*backend));
    drop_local_variables(environment);
    for (const auto& [name, value] : backend->variables) environment[name] = value;
  }

  const auto plan = [&] { return plan_sandbox(scope, *layout, network); };
  auto bench =
      co_await (network ? benches_.apart(turn.session, false, plan) : benches_.of_session(turn, std::move(view), plan));
  if (!bench) co_return fail("Your workbench could not start: {}", bench.error().message);
  if (const Result<> exchanged = co_await (*bench)->exchange_files(); !exchanged)
    co_return fail("Not run: {}.", exchanged.error().message);
  environment.merge((*bench)->proxy_variables());
  co_return bench;
}

Task<Result<ReadyCommand>> Shell::prepare(const CommandScope& scope, const ShellCommand& command) {
  const agent::Turn& turn = scope.call.turn;
  Environment environment = host_environment(*turn.config);
  const auto on_host = [&] { return Bench::Plan{{.command = {worker(), worker_argument}}}; };
  const auto bench = co_await (command.on_host ? benches_.apart(turn.session, true, on_host)
                                               : open_sandbox(scope, command.network, environment));
  if (!bench) co_return std::unexpected(bench.error());

  const Environment granted = granted_variables(scope, command);
  if (!command.on_host) {
    NetworkAccess access = scope.access;
    access.any_host = command.network;
    std::erase_if(access.secrets, [&](const Secret& secret) { return granted.contains(secret.name); });
    for (const Secret& secret : access.secrets) environment.emplace(secret.name, secret.stand_in());
    (*bench)->proxy.renew(turn, scope.call.key, std::move(access));
  }
  environment["TASK_DIR"] = scope.boundary.task_folder();
  environment.insert({{"TERM", "dumb"}, {"PAGER", "cat"}, {"GIT_EDITOR", "true"}, {"GIT_TERMINAL_PROMPT", "0"}});
  for (const Environment* more : {&granted, &command.variables}) {
    for (const auto& [name, value] : *more) environment[name] = value;
  }
  const fs::path bash = find_program("bash", {});
  RunRequest request{.arguments = {bash.empty() ? "/bin/sh" : bash, "-c", command.text},
                     .directory = command.directory};
  const config::Autonomy& autonomy = permissions::autonomy_of(turn);
  request.memory_mb = autonomy.memory_mb != 0 || (*bench)->remote() ? autonomy.memory_mb : machine_memory_mb() / 2;
  request.processes = autonomy.processes;
  for (const auto& [name, value] : environment) request.environment.push_back(name + "=" + value);
  if ((*bench)->remote()) {
    RunRequest first = request;
    first.directory = scope.boundary.workspace();
    if (const Result<> done = co_await set_up(**bench, std::move(first)); !done)
      co_return fail("Your workbench could not start: {}", done.error().message);
  }
  co_return ReadyCommand{*bench, std::move(request)};
}

}  // namespace crewd::workbench
