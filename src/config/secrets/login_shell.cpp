#include "login_shell.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

#include "../variables.hpp"
#include "helper.hpp"

namespace crewd::config {
namespace {

const Node* member_of(const Node* parent, std::string_view key) {
  return parent == nullptr ? nullptr : parent->find(key);
}

Duration shell_timeout(const Node* milliseconds) {
  if (milliseconds == nullptr || !(milliseconds->number > 0)) return 15s;
  return Duration(static_cast<Duration::rep>(std::min(milliseconds->number, 120'000.0)));
}

Result<Environment> ask_login_shell(const Environment& environment, Duration timeout) {
  const std::string shell = variable(environment, "SHELL");
  // The first NUL sets apart whatever the profile prints.
  Helper helper{.arguments = {shell.starts_with('/') ? shell : "/bin/sh", "-l", "-c", R"(printf '\0'; env -0)"},
                .timeout = timeout};
  for (const char* name : {"HOME", "USER", "LOGNAME", "PATH", "SHELL", "LANG"}) {
    if (const std::string value = variable(environment, name); !value.empty()) {
      helper.environment.push_back(fmt::format("{}={}", name, value));
    }
  }
  CREWD_TRY(const auto& output, run_helper(std::move(helper), ""));
  Environment exported;
  const std::string_view listed = std::string_view(output).substr(std::min(output.find('\0'), output.size()));
  for (const std::string_view entry : split(listed, '\0')) {
    const std::size_t equals = entry.find('=');
    if (equals != std::string_view::npos) exported.emplace(entry.substr(0, equals), entry.substr(equals + 1));
  }
  return exported;
}

}  // namespace

void add_login_shell_variables(Environment& environment, const Node& openclaw, Report& report) {
  const Node* section = member_of(openclaw.find("env"), "shellEnv");
  const Node* enabled = member_of(section, "enabled");
  if ((enabled == nullptr || !enabled->boolean) && variable(environment, "OPENCLAW_LOAD_SHELL_ENV") != "1") return;
  static const Result<Environment> exported =
      ask_login_shell(environment, shell_timeout(member_of(section, "timeoutMs")));
  if (!exported) {
    return report.warn(section != nullptr ? section->source() : Source{},
                       fmt::format("The login shell's variables are not used: {}.", exported.error().message));
  }
  for (const auto& [name, value] : *exported) fill_gap(environment, name, value);
}

}  // namespace crewd::config
