#include <algorithm>
#include <array>

#include "crewd/base/process.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/spawn.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/lock.hpp"
#include "crewd/config/platform.hpp"
#include "crewd/setup/service.hpp"
#include "crewd/terminal/output.hpp"
#include "crewd/terminal/read_config.hpp"
#include "crewd/workbench/sandbox_trial.hpp"

#include "backends.hpp"

namespace crewd::setup {
namespace {

constexpr std::array kept_settings{"PATH",
                                   "LANG",
                                   "TZ",
                                   "OLLAMA_HOST",
                                   "HTTP_PROXY",
                                   "HTTPS_PROXY",
                                   "NO_PROXY",
                                   "http_proxy",
                                   "https_proxy",
                                   "no_proxy",
                                   "OPENCLAW_PROFILE",
                                   "OPENCLAW_GATEWAY_PORT",
                                   "OPENCLAW_LOG_LEVEL",
                                   "OPENCLAW_INCLUDE_ROOTS",
                                   "SSL_CERT_DIR"};
constexpr std::array kept_paths{"OPENCLAW_HOME",          "OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH",
                                "OPENCLAW_WORKSPACE_DIR", "OPENCLAW_AGENT_DIR", "SSL_CERT_FILE",
                                "NODE_EXTRA_CA_CERTS"};

constexpr const char* apparmor_repair = R"(On Ubuntu 24.04 and later, run:
  echo 'abi <abi/4.0>, profile crewd-bwrap {} flags=(unconfined) {{ userns, }}' |
    sudo tee /etc/apparmor.d/crewd-bwrap
  sudo apparmor_parser -r /etc/apparmor.d/crewd-bwrap
  crewd gateway install
)";

bool is_proxy_with_login(std::string_view name, std::string_view value) {
  return lower(name).ends_with("_proxy") && value.contains('@');
}

bool is_platforms_url(std::string_view name) {
  return std::ranges::any_of(config::platforms(),
                             [&](const auto* each) { return name == upper(each->name) + "_API_URL"; });
}

/// A link on the PATH outlives an upgrade that moves its target.
fs::path lasting_program(const config::Environment& shell) {
  const fs::path running = running_program();
  const fs::path on_path = find_program("crewd", shell);
  return on_path.is_absolute() && fs::equivalent(on_path, running) ? on_path : running;
}

/// Loading the config with the shell's environment has made its secrets known.
std::vector<std::string> secrets_left_behind(const config::Environment& shell, const config::Environment& service) {
  std::vector<std::string> names;
  for (const auto& [name, value] : shell) {
    const bool is_secret = mask_secrets(value) != value || is_proxy_with_login(name, value);
    if (is_secret && !service.contains(name)) names.push_back(name);
  }
  return names;
}

void caution(std::string_view text) {
  terminal::print_aside(fmt::format("warning: {}\n", text), terminal::Style::warning);
}

/// A service starts in the home folder, so it does not see a .env file in this one.
config::Loaded load_as_service(const terminal::Call& call, config::Environment environment) {
  const fs::path home = login_home(call.environment);
  environment["HOME"] = home.string();
  const fs::path shell_folder = fs::current_path();
  fs::current_path(home);
  config::Loaded loaded = config::load(call.paths, environment);
  fs::current_path(shell_folder);
  return loaded;
}

Task<> check_service_sandbox(ServiceManager& manager, config::Environment environment) {
  Result<workbench::SandboxTrial> trial = workbench::sandbox_trial();
  if (!trial) co_return caution("the sandbox was not tried: " + trial.error().message);
  const fs::path program = find_program(trial->command.front(), environment);
  Result<> tried = fail("{} is not on the PATH.", trial->command.front());
  if (!program.empty()) {
    trial->command.front() = program.string();
    tried = co_await manager.try_out({trial->command, environment});
  }
  if (tried) co_return terminal::print("The sandbox works as the service will run it.\n");
  caution(fmt::format("the sandbox cannot start in the service. {}\n{}", tried.error().message,
                      workbench::sandbox_repair()));
  if (program.filename() == "bwrap")
    terminal::print_aside(fmt::format(apparmor_repair, fs::canonical(program).string()));
}

}  // namespace

config::Environment service_environment(const config::Environment& shell) {
  config::Environment kept;
  for (const auto& [name, value] : shell) {
    if (value.empty() || is_proxy_with_login(name, value)) continue;
    if (std::ranges::count(kept_settings, name) > 0 || is_platforms_url(name)) kept[name] = value;
    // The service starts in another folder.
    if (std::ranges::count(kept_paths, name) > 0) kept[name] = value[0] == '~' ? value : fs::absolute(value).string();
  }
  return kept;
}

Result<config::Loaded, terminal::Exit> load_for_service(const terminal::Call& call,
                                                        const config::Environment& to_store) {
  config::Environment environment = service_environment(call.environment);
  environment.insert(to_store.begin(), to_store.end());
  const config::Loaded here = config::load(call.paths, call.environment);
  if (!here.snapshot)
    return terminal::exit_with(terminal::Exit::Code::bad_config, join(terminal::config_errors(call.paths, here), "\n"));
  config::Loaded there = load_as_service(call, environment);
  const std::string fix = fmt::format("Put NAME=value lines in {}.", (call.paths.state / ".env").string());
  if (!there.snapshot) {
    return terminal::exit_with(terminal::Exit::Code::bad_config,
                               fmt::format("the config needs variables that only this shell has. {}\n{}", fix,
                                           join(terminal::config_errors(call.paths, there), "\n")));
  }
  if (const auto names = secrets_left_behind(here.snapshot->environment, there.snapshot->environment); !names.empty()) {
    caution(fmt::format("the service will not have {}, since no secret is written to its file. Does crewd need any? {}",
                        join(names, ", "), fix));
  }
  for (const config::Diagnostic& warning : there.snapshot->warnings) {
    const auto is_same = [&](const config::Diagnostic& known) { return known.message == warning.message; };
    if (std::ranges::none_of(here.snapshot->warnings, is_same)) caution("as a service: " + config::describe(warning));
  }
  return there;
}

Task<terminal::Outcome> install_gateway(const terminal::Call& call, ServiceManager& manager) {
  const ServiceProgram program{{lasting_program(call.environment).string(), "gateway"},
                               service_environment(call.environment)};
  CREWD_CO_TRY(co_await manager.install(program));
  terminal::print(fmt::format("Wrote {}.\n", manager.file().string()));
  co_await check_service_sandbox(manager, program.environment);
  if (const std::string advice = co_await manager.logout_advice(); !advice.empty()) caution(advice);
  co_return terminal::Outcome();
}

Task<Result<FoundService>> look_up_service(const terminal::Call& call, ServiceName name) {
  CREWD_CO_TRY(auto&& manager, service_manager(std::move(name), call.environment));
  CREWD_CO_TRY(const auto& status, co_await manager->status());
  co_return FoundService{std::move(manager), status};
}

Task<Result<FoundService>> look_up_sole_gateway(const terminal::Call& call) {
  auto found = co_await look_up_service(call, crewd_service(call.environment));
  if (const auto pid = config::lock_holder(call.paths); found && pid && !found->status.running) {
    co_return fail("a crewd that is not the service is running on this state (pid {}). Stop it first.", *pid);
  }
  co_return found;
}

}  // namespace crewd::setup
