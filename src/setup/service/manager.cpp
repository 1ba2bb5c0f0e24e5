#include "crewd/base/async.hpp"
#include "crewd/base/process.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/paths.hpp"
#include "crewd/setup/service_manager.hpp"

#include "backends.hpp"

namespace crewd::setup {
namespace {

/// Longer than the unit gives the gateway to start.
constexpr Duration manager_patience = 6min;
constexpr std::size_t manager_output_bytes = std::size_t{1} << 20;

std::string profile_of(const config::Environment& environment) {
  std::string profile = config::variable(environment, "OPENCLAW_PROFILE");
  return profile == "default" ? "" : profile;
}

Task<int> collect_output(Process& process, std::string& output) {
  for (;;) {
    const std::string bytes = co_await process.read();
    if (bytes.empty()) co_return co_await process.wait();
    if (output.size() < manager_output_bytes) output += bytes;
  }
}

}  // namespace

ServiceName crewd_service(const config::Environment& environment) {
  const std::string profile = profile_of(environment);
  if (profile.empty()) return {"crewd-gateway.service", "crewd.gateway"};
  return {fmt::format("crewd-gateway-{}.service", profile), "crewd.gateway." + profile};
}

ServiceName openclaw_service(const config::Environment& environment) {
  const std::string profile = profile_of(environment);
  if (profile.empty()) return {"openclaw-gateway.service", "ai.openclaw.gateway"};
  return {fmt::format("openclaw-gateway-{}.service", profile), "ai.openclaw." + profile};
}

Result<std::unique_ptr<ServiceManager>> service_manager(ServiceName name, const config::Environment& environment) {
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789-_.";
  if (lower(name.unit).find_first_not_of(allowed) != std::string::npos) {
    return fail("\"{}\" cannot name a service. Use only letters, digits, - and _ in OPENCLAW_PROFILE.", name.unit);
  }
  if (!find_program("systemctl", environment).empty()) return systemd_manager(std::move(name.unit), environment);
  if (!find_program("launchctl", environment).empty()) return launchd_manager(std::move(name.label), environment);
  return fail("neither systemctl nor launchctl is on the PATH. Run `crewd gateway` under a supervisor of your own.");
}

fs::path login_home(const config::Environment& environment) {
  config::Environment login = environment;
  login.erase("OPENCLAW_HOME");
  return config::Paths::from(login).home;
}

Task<Result<std::string>> command_output(std::vector<std::string> command, config::Environment environment) {
  const std::string shown = excerpt(join(command, " "), 80);
  const Launch launch{.command = std::move(command), .environment = std::move(environment), .no_input = true};
  CREWD_CO_TRY(const auto& process, Process::start(co_await boost::asio::this_coro::executor, launch));
  std::string output;
  const auto code = co_await within(system_clock(), manager_patience, collect_output(*process, output));
  if (!code) co_return fail("`{}` did not end within {}.", shown, describe(manager_patience));
  if (*code != 0) co_return fail("`{}` ended with code {}: {}", shown, *code, abridge(trim(output), 2000));
  co_return output;
}

Task<Result<>> command_success(std::vector<std::string> command, config::Environment environment) {
  CREWD_CO_TRY(co_await command_output(std::move(command), std::move(environment)));
  co_return Result<>();
}

std::string value_after(std::string_view output, std::string_view key) {
  for (const std::string_view line : lines(output)) {
    if (trim(line).starts_with(key)) return std::string(trim(trim(line).substr(key.size())));
  }
  return {};
}

Result<> remove_service_file(const fs::path& path) {
  std::error_code error;
  fs::remove(path, error);
  if (error) return fail("{}: {}", path.string(), error.message());
  return {};
}

}  // namespace crewd::setup
