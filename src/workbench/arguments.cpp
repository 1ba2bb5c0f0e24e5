#include "arguments.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

#include "proxy/access.hpp"

namespace crewd::workbench {
namespace {

/// Linux takes 128 KiB in one argument.
constexpr std::size_t longest_command = 120'000;
constexpr std::int64_t longest_yield_ms = 600'000;
constexpr std::int64_t longest_timeout_seconds = std::int64_t{30} * 24 * 3600;

Result<config::Environment> read_call_variables(const Json& env) {
  config::Environment variables;
  if (env.is_null()) return variables;
  if (!env.is_object()) return fail("`env` must be an object of names and values.");
  for (const auto& item : env.items()) {
    const std::string& name = item.key();
    const std::string value = item.value().is_string() ? text_at(env, name) : to_text(item.value());
    const bool well_formed =
        !name.empty() && upper(name).find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == std::string::npos;
    if (!well_formed || value.contains('\0'))
      return fail("`env` has a name or a value that no variable can have: {}", excerpt(name, 40));
    if (name == "PATH" || name.starts_with("LD_") || name.starts_with("DYLD_"))
      return fail("`env` may not set {}.", name);
    variables[name] = value;
  }
  return variables;
}

}  // namespace

Result<std::vector<std::string>> read_call_hosts(const Json& arguments) {
  constexpr std::size_t most_hosts = 20;
  const Json& given = member(arguments, "hosts");
  const std::vector<std::string> written =
      given.is_string() ? std::vector{text_at(arguments, "hosts")} : texts_at(arguments, "hosts");
  if (written.size() > most_hosts) return fail("`hosts` takes {} at most.", most_hosts);
  std::vector<std::string> hosts;
  for (const std::string& one : written) {
    const auto to = destination_of_entry(config::host_entry(one).value_or(""));
    if (!to)
      return fail(R"(`hosts` takes exact names, such as "api.example.com" or "localhost:5432", and not {}.)",
                  excerpt(one, 80));
    hosts.push_back(to->name());
  }
  return hosts;
}

Result<ExecArguments> read_exec_arguments(const Json& arguments, const config::Autonomy& autonomy) {
  const std::string& command = text_at(arguments, "command");
  if (trim(command).empty() || command.contains('\0')) return fail("`command` must be a shell command, as a string.");
  if (command.size() > longest_command)
    return fail("`command` is over {} bytes. Write it to a file and run that.", longest_command);
  if (text_at(arguments, "host") == "node") return fail("There are no nodes here. Leave `host` out.");
  auto variables = read_call_variables(member(arguments, "env"));
  if (!variables) return std::unexpected(variables.error());
  auto hosts = read_call_hosts(arguments);
  if (!hosts) return std::unexpected(hosts.error());

  const std::int64_t usual = std::chrono::ceil<std::chrono::seconds>(autonomy.timeout).count();
  const std::int64_t seconds = integer_at(arguments, "timeoutSeconds", integer_at(arguments, "timeout", usual));
  const std::int64_t yield_ms = integer_at(arguments, "yieldMs", autonomy.background_after.count());
  return ExecArguments{
      .command = command,
      .workdir = text_at(arguments, "workdir"),
      .reason = text_at(arguments, "reason"),
      .variables = std::move(*variables),
      .hosts = std::move(*hosts),
      .terminal = flag_at(arguments, "pty"),
      .network = flag_at(arguments, "network"),
      .elevated = flag_at(arguments, "elevated") || text_at(arguments, "host") == "gateway",
      .background = flag_at(arguments, "background"),
      .background_after = Duration(std::clamp<std::int64_t>(yield_ms, 0, longest_yield_ms)),
      .timeout = seconds > 0 ? std::optional<Duration>(std::chrono::seconds(std::min(seconds, longest_timeout_seconds)))
                             : std::nullopt};
}

}  // namespace crewd::workbench
