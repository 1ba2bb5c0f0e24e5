#include "shell.hpp"

#include <boost/asio/this_coro.hpp>

#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/permissions/grants.hpp"
#include "crewd/workbench/layout.hpp"
#include "crewd/workbench/sandbox_trial.hpp"

namespace crewd::workbench {
namespace {

constexpr Duration probe_again_after = 1min;
constexpr Duration longest_capture = 20s;
constexpr std::size_t largest_capture = std::size_t{8} << 20;

constexpr std::string_view plain_variables = "USER LOGNAME LANG LC_ALL LC_CTYPE TZ JAVA_HOME";
constexpr std::string_view network_variables =
    "HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy";
constexpr std::string_view host_variables =
    "PATH SHELL TMPDIR SSH_AUTH_SOCK DISPLAY DBUS_SESSION_BUS_ADDRESS XDG_RUNTIME_DIR XDG_CONFIG_HOME DOCKER_HOST "
    "KUBECONFIG OPENCLAW_STATE_DIR OPENCLAW_CONFIG_PATH";

/// The helper hands git the token that a rule has put in the environment.
constexpr std::string_view sandbox_git_config = R"([user]
name = "{}"
email = "{}"
[credential "https://github.com"]
helper = "!f() {{ t=${{GH_TOKEN:-$GITHUB_TOKEN}}; [ -z \"$t\" ] || printf 'username=x-access-token\\npassword=%s\\n' \"$t\"; }}; f"
)";

void copy_variables(config::Environment& to, const config::Environment& from, const auto& names) {
  for (const auto& name : names) {
    if (const auto found = from.find(name); found != from.end()) to[found->first] = found->second;
  }
}

config::Environment host_environment(const config::Snapshot& config) {
  config::Environment environment{{"HOME", config.paths.home}};
  for (const auto names : {plain_variables, host_variables})
    copy_variables(environment, config.environment, split(names, ' '));
  return environment;
}

/// The home folder cannot be written, so tools are pointed at the agent's cache, which lasts between commands.
config::Environment sandbox_environment(const config::Snapshot& config, const permissions::AgentScratch& scratch,
                                        const SandboxLayout& layout) {
  const fs::path& home = config.paths.home;
  const fs::path cache = sandbox_can_remap ? home / ".cache" : scratch.cache();
  config::Environment environment{
      {"HOME", home},
      {"PATH", search_path_within(layout, host_environment(config)["PATH"], home)},
      {"TMPDIR", sandbox_can_remap ? "/tmp" : scratch.temporary()},
      {"GIT_CONFIG_GLOBAL", scratch.git_config()},
      {"XDG_CACHE_HOME", cache},
      {"XDG_CONFIG_HOME", cache / "config"},
      {"XDG_STATE_HOME", cache / "state"},
      {"npm_config_cache", cache / "npm"},
      {"CARGO_HOME", cache / "cargo"},
      {"GOPATH", cache / "go"},
      {"GRADLE_USER_HOME", cache / "gradle"},
  };
  copy_variables(environment, config.environment, split(plain_variables, ' '));
  return environment;
}

void add_granted_variables(config::Environment& environment, const agent::Turn& turn,
                           const permissions::Boundary& boundary, const ShellCommand& command) {
  config::Environment gateway = turn.config->environment;
  gateway.insert(boundary.variables().begin(), boundary.variables().end());
  environment.insert({{"TERM", "dumb"}, {"PAGER", "cat"}, {"GIT_EDITOR", "true"}, {"GIT_TERMINAL_PROMPT", "0"}});
  if (command.network) copy_variables(environment, gateway, split(network_variables, ' '));
  copy_variables(environment, gateway, permissions::autonomy_of(turn).pass_env);
  copy_variables(environment, gateway, command.secrets);
  for (const std::string& name : command.secrets) {
    if (gateway.contains(name)) remember_secret(gateway.at(name));
  }
  for (const auto& [name, value] : command.variables) environment[name] = value;
}

Task<Result<std::string>> read_to_end(Process& process) {
  std::string output;
  for (std::string more; !(more = co_await process.read()).empty();) {
    output += more;
    if (output.size() > largest_capture) co_return fail("it printed too much");
  }
  if (co_await process.wait() > 1) co_return fail("{}", excerpt(output, 300));
  co_return output;
}

/// /tmp starts empty with each run of the gateway.
Result<> make_scratch(const permissions::AgentScratch& scratch, const std::string& name, const std::string& email) {
  std::error_code ignored;
  fs::remove_all(scratch.temporary(), ignored);
  for (const fs::path& folder : {scratch.temporary(), scratch.cache(), scratch.output()}) {
    if (Result<> made = make_private_folder(folder); !made) return made;
  }
  const auto quoted = [](std::string_view value, std::string_view otherwise) {
    return replace_all(replace_all(trim(value).empty() ? otherwise : trim(value), "\\", "\\\\"), "\"", "\\\"");
  };
  return write_file(scratch.git_config(),
                    fmt::format(sandbox_git_config, quoted(name, "crewd"), quoted(email, "crewd@localhost")));
}

}  // namespace

Task<Result<std::string>> Shell::capture(Launch launch) {
  launch.no_input = true;
  const auto process = Process::start(co_await boost::asio::this_coro::executor, launch);
  if (!process) co_return std::unexpected(process.error());
  auto output = co_await within(clock_, longest_capture, read_to_end(**process));
  co_return output ? std::move(*output) : fail("it did not end within {}", describe(longest_capture));
}

Task<std::string> Shell::sandbox_trouble(std::shared_ptr<const config::Snapshot> config) {
  if (probed_at_ && (trouble_.empty() || clock_.awake() - *probed_at_ < probe_again_after)) co_return trouble_;
  Result<SandboxTrial> trial;
  co_await offload([&] { trial = sandbox_trial(config->paths.own() / "scratch"); });
  const std::string path =
      search_path_within(system_layout(false), host_environment(*config)["PATH"], config->paths.home);
  Result<std::string> said;
  if (trial) {
    const Launch probe{.command = trial->command, .environment = {{"PATH", path}}, .directory = "/"};
    program_ = find_program(probe.command.front(), probe.environment);
    said = co_await capture(probe);
  } else {
    said = std::unexpected(trial.error());
  }
  probed_at_ = clock_.awake();
  if (said && said->ends_with("ready\n")) co_return trouble_ = "";
  trouble_ = fmt::format("No sandbox can start ({}), so every command needs approval. {}",
                         said ? excerpt(*said, 300) : said.error().message, sandbox_->repair());
  log::warn("{}", trouble_);
  co_return trouble_;
}

Task<Result<>> Shell::prepare_scratch(const agent::Turn& turn) {
  const std::string& agent = turn.session.agent;
  while (preparing_ && !prepared_.contains(agent)) co_await prepared_one_.wait();
  const permissions::AgentScratch scratch(turn.config->paths, agent);
  std::error_code ignored;
  if (prepared_.contains(agent) && fs::exists(scratch.git_config(), ignored)) co_return Result<>();
  preparing_ = true;
  const Finally done([this] {
    preparing_ = false;
    prepared_one_.notify();
  });
  Launch ask{.command = {"git", "config", "--includes", "user.name"},
             .environment = host_environment(*turn.config),
             .directory = "/"};
  const std::string name = (co_await capture(ask)).value_or("");
  ask.command.back() = "user.email";
  const std::string email = (co_await capture(ask)).value_or("");
  Result<> made;
  co_await offload([&] { made = make_scratch(scratch, name, email); });
  if (made) prepared_.insert(agent);
  co_return made;
}

Task<Result<Launch>> Shell::launch_for(const agent::Turn& turn, const permissions::Boundary& boundary,
                                       const ShellCommand& command) {
  const fs::path bash = find_program("bash", {});
  Launch launch{.command = {bash.empty() ? "/bin/sh" : bash, "-c", command.text}, .directory = command.directory};
  if (command.on_host) {
    launch.environment = host_environment(*turn.config);
    add_granted_variables(launch.environment, turn, boundary, command);
    co_return launch;
  }
  if (const Result<> prepared = co_await prepare_scratch(turn); !prepared) co_return std::unexpected(prepared.error());
  const permissions::AgentScratch scratch(turn.config->paths, turn.session.agent);
  const Result<SandboxLayout> layout = layout_for(boundary, scratch, command.network);
  if (!layout) co_return std::unexpected(layout.error());
  // The call's own variables go on the inner command line: in the environment they would reach the programs that set
  // the sandbox up, which run outside it.
  ShellCommand outer = command;
  std::vector<std::string> inner{"/usr/bin/env"};
  for (const auto& [name, value] : std::exchange(outer.variables, {})) inner.push_back(name + "=" + value);
  if (inner.size() > 1) launch.command.insert(launch.command.begin(), inner.begin(), inner.end());
  launch.environment = sandbox_environment(*turn.config, scratch, *layout);
  add_granted_variables(launch.environment, turn, boundary, outer);
  Launch confined = sandbox_->confine(std::move(launch), *layout, command.network);
  confined.command.front() = program_;
  co_return confined;
}

}  // namespace crewd::workbench
