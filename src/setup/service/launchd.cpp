// A launch agent in the user's GUI domain, driven by `launchctl`. A loaded agent is kept alive, so stopping unloads it.
#include <unistd.h>

#include "crewd/base/clock.hpp"
#include "crewd/base/text.hpp"
#include "crewd/platform/markdown.hpp"

#include "backends.hpp"

namespace crewd::setup {
namespace {

constexpr Duration time_to_unload = 40s;

// No StandardErrorPath: launchd would never rotate it, and the gateway keeps its own log.
constexpr const char* plist_form = R"(<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>{label}</string>
  <key>ProgramArguments</key>
  <array>
{command}  </array>
  <key>EnvironmentVariables</key>
  <dict>
{environment}  </dict>
  <key>WorkingDirectory</key>
    <string>{home}</string>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <key>ExitTimeOut</key><integer>30</integer>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
)";

std::string launchd_plist(const std::string& label, const ServiceProgram& program, const fs::path& home) {
  std::string command;
  for (const std::string& word : program.command)
    command += fmt::format("    <string>{}</string>\n", platform::escape_markup(word));
  std::string environment;
  for (const auto& [name, value] : program.environment) {
    environment += fmt::format("    <key>{}</key><string>{}</string>\n", name, platform::escape_markup(value));
  }
  return fmt::format(plist_form, fmt::arg("label", label), fmt::arg("command", command),
                     fmt::arg("environment", environment), fmt::arg("home", platform::escape_markup(home.string())));
}

class Launchd final : public ServiceManager {
 public:
  Launchd(std::string label, config::Environment environment)
      : label_(std::move(label)), environment_(std::move(environment)) {}

  fs::path file() const override { return login_home(environment_) / "Library/LaunchAgents" / (label_ + ".plist"); }

  /// OpenClaw keeps them out of the property list, in a file that a wrapper reads.
  Result<config::Environment> variables() const override {
    CREWD_TRY(auto&& variables, plist_variables(file()));
    const fs::path beside = config::Paths::from(environment_).state / "service-env" / (label_ + ".env");
    if (std::error_code absent; fs::exists(beside, absent)) CREWD_TRY(add_file_variables(variables, beside));
    return variables;
  }

  Task<Result<>> install(ServiceProgram program) override {
    co_return write_file(file(), launchd_plist(label_, program, login_home(environment_)));
  }

  Task<Result<>> uninstall() override {
    CREWD_CO_TRY(co_await stop());
    co_return remove_service_file(file());
  }

  Task<Result<>> enable() override { return order("enable"); }
  Task<Result<>> disable() override { return order("disable"); }

  Task<Result<>> start() override {
    if (co_await order("print")) co_return co_await order("kickstart");
    co_return co_await command_success({"launchctl", "bootstrap", domain_, file().string()}, environment_);
  }

  /// `bootout` may return while the process is still ending, and `bootstrap` fails until it has.
  Task<Result<>> stop() override {
    if (!co_await order("print")) co_return Result<>();
    const Result<> asked = co_await order("bootout");
    const Duration deadline = system_clock().awake() + time_to_unload;
    while (co_await order("print")) {
      if (system_clock().awake() > deadline) co_return asked ? fail("{} is still loaded.", label_) : asked;
      co_await system_clock().sleep(200ms);
    }
    co_return Result<>();
  }

  /// Unlike `kickstart -k`, this reads the file again.
  Task<Result<>> restart() override {
    CREWD_CO_TRY(co_await stop());
    co_return co_await start();
  }

  Task<Result<ServiceStatus>> status() override {
    CREWD_CO_TRY(const auto& overrides,
                 co_await command_output({"launchctl", "print-disabled", domain_}, environment_));
    const std::string choice = value_after(overrides, fmt::format("\"{}\" =>", label_));
    const auto loaded = co_await command_output({"launchctl", "print", target()}, environment_);
    const bool installed = loaded || fs::exists(file());
    co_return ServiceStatus{.installed = installed,
                            .enabled = installed && choice != "disabled" && choice != "true",
                            .running = loaded.has_value(),
                            .pid = static_cast<int>(to_integer(value_after(loaded.value_or(""), "pid =")).value_or(0)),
                            .state = loaded ? value_after(*loaded, "state =") : "not loaded"};
  }

  Task<Result<>> try_out(ServiceProgram program) override {
    return command_success(std::move(program.command), std::move(program.environment));
  }

  Task<std::string> logout_advice() override {
    co_return "The service runs while you are logged in. On a server, turn on automatic login.";
  }

 private:
  [[nodiscard]] std::string target() const { return fmt::format("{}/{}", domain_, label_); }
  Task<Result<>> order(const char* verb) { return command_success({"launchctl", verb, target()}, environment_); }

  std::string domain_ = fmt::format("gui/{}", ::getuid());
  std::string label_;
  config::Environment environment_;
};

}  // namespace

std::unique_ptr<ServiceManager> launchd_manager(std::string label, config::Environment environment) {
  return std::make_unique<Launchd>(std::move(label), std::move(environment));
}

}  // namespace crewd::setup
