// A user unit, driven by `systemctl --user`.
#include <array>

#include <unistd.h>

#include "crewd/base/text.hpp"
#include "crewd/config/paths.hpp"

#include "backends.hpp"

namespace crewd::setup {
namespace {

// bubblewrap needs namespaces, mounts, a /proc with nothing mounted over it, and netlink for its loopback, which
// rules out the Protect* and Private* settings. RestrictSUIDSGID would refuse openat2, and MemoryDenyWriteExecute
// would break Node.
constexpr std::array hardening{
    "NoNewPrivileges=yes",
    "LockPersonality=yes",
    "RestrictRealtime=yes",
    "RestrictAddressFamilies=AF_UNIX AF_INET AF_INET6 AF_NETLINK",
    "SystemCallArchitectures=native",
    "SystemCallFilter=~@clock @module @raw-io @reboot @swap",
    "SystemCallErrorNumber=EPERM",
    "LimitCORE=0",
};

constexpr const char* unit_form =
    R"(# Written by `crewd gateway install`, which replaces it. Make changes with `systemctl --user edit`.
[Unit]
Description=crewd gateway
StartLimitIntervalSec=0

[Service]
Type=notify
ExecStart={command}
ExecReload=/bin/sh -c "kill -HUP ${{MAINPID}}"
{environment}Restart=always
RestartSec=5
RestartPreventExitStatus=78
TimeoutStartSec=300
TimeoutStopSec=30
WatchdogSec=120
KillMode=mixed
OOMPolicy=continue
Delegate=memory pids
Environment=CREWD_CGROUP_DELEGATED=1
{hardening}
[Install]
WantedBy=default.target
)";

/// One word, as systemd.syntax(7) quotes it, with no specifier.
std::string unit_word(std::string_view text) {
  std::string word = "\"";
  for (const char byte : text) {
    if (static_cast<unsigned char>(byte) < ' ') {
      word += fmt::format("\\x{:02x}", static_cast<int>(byte));
      continue;
    }
    if (byte == '"' || byte == '\\') word += '\\';
    if (byte == '%') word += '%';
    word += byte;
  }
  return word + '"';
}

std::string systemd_unit(const ServiceProgram& program) {
  // Variables are expanded in the arguments, but not in the program's path or in Environment=.
  std::vector<std::string> words;
  for (const std::string& word : program.command) {
    words.push_back(unit_word(words.empty() ? word : replace_all(word, "$", "$$")));
  }
  std::string environment;
  for (const auto& [name, value] : program.environment) {
    environment += fmt::format("Environment={}\n", unit_word(fmt::format("{}={}", name, value)));
  }
  std::string restrictions;
  for (const char* setting : hardening) restrictions += fmt::format("{}\n", setting);
  return fmt::format(unit_form, fmt::arg("command", join(words, " ")), fmt::arg("environment", environment),
                     fmt::arg("hardening", restrictions));
}

class Systemd final : public ServiceManager {
 public:
  Systemd(std::string unit, config::Environment environment)
      : unit_(std::move(unit)), environment_(std::move(environment)) {}

  fs::path file() const override {
    const fs::path chosen = config::variable(environment_, "XDG_CONFIG_HOME");
    return (chosen.is_absolute() ? chosen : login_home(environment_) / ".config") / "systemd/user" / unit_;
  }

  Result<config::Environment> variables() const override { return unit_variables(file(), login_home(environment_)); }

  Task<Result<>> install(ServiceProgram program) override {
    if (program.command.front().find_first_of("\"'\\") != std::string::npos) {
      co_return fail("systemd cannot run {}. Move it to a path without quotes or backslashes.", program.command[0]);
    }
    CREWD_CO_TRY(write_file(file(), systemd_unit(program)));
    co_return co_await reread_units();
  }

  Task<Result<>> uninstall() override {
    CREWD_CO_TRY(co_await stop());
    CREWD_CO_TRY(co_await disable());
    CREWD_CO_TRY(remove_service_file(file()));
    co_return co_await reread_units();
  }

  Task<Result<>> enable() override { return order("enable"); }
  Task<Result<>> disable() override { return order("disable"); }
  Task<Result<>> start() override { return order("start"); }
  Task<Result<>> stop() override { return order("stop"); }
  Task<Result<>> restart() override { return order("restart"); }

  Task<Result<ServiceStatus>> status() override {
    CREWD_CO_TRY(const auto& shown,
                 co_await command_output({"systemctl", "--user", "show", unit_,
                                          "--property=LoadState,UnitFileState,ActiveState,SubState,MainPID"},
                                         environment_));
    const std::string active = value_after(shown, "ActiveState=");
    co_return ServiceStatus{.installed = value_after(shown, "LoadState=") != "not-found",
                            .enabled = value_after(shown, "UnitFileState=") == "enabled",
                            .running = active != "inactive" && active != "failed",
                            .pid = static_cast<int>(to_integer(value_after(shown, "MainPID=")).value_or(0)),
                            .state = fmt::format("{} ({})", active, value_after(shown, "SubState="))};
  }

  Task<Result<>> try_out(ServiceProgram program) override {
    std::vector<std::string> command{"systemd-run", "--user", "--wait", "--pipe", "--collect", "--quiet"};
    for (const char* setting : hardening) command.push_back(fmt::format("--property={}", setting));
    for (const auto& [name, value] : program.environment) command.push_back(fmt::format("--setenv={}={}", name, value));
    command.emplace_back("--");
    command.insert(command.end(), program.command.begin(), program.command.end());
    return command_success(std::move(command), environment_);
  }

  Task<std::string> logout_advice() override {
    const auto shown = co_await command_output(
        {"loginctl", "show-user", std::to_string(::getuid()), "--property=Linger"}, environment_);
    if (shown && value_after(*shown, "Linger=") == "yes") co_return "";
    co_return "The service stops when you log out. To keep it running, and start it at boot: `loginctl enable-linger`.";
  }

 private:
  Task<Result<>> order(const char* verb) { return command_success({"systemctl", "--user", verb, unit_}, environment_); }
  Task<Result<>> reread_units() { return command_success({"systemctl", "--user", "daemon-reload"}, environment_); }

  std::string unit_;
  config::Environment environment_;
};

}  // namespace

std::unique_ptr<ServiceManager> systemd_manager(std::string unit, config::Environment environment) {
  return std::make_unique<Systemd>(std::move(unit), std::move(environment));
}

}  // namespace crewd::setup
