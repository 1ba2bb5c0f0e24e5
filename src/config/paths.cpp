#include "crewd/config/paths.hpp"

#include <pwd.h>
#include <unistd.h>

#include "files/inputs.hpp"
#include "variables.hpp"

extern char** environ;

namespace crewd::config {
namespace {

fs::path account_home(const Environment& environment) {
  if (const std::string home = variable(environment, "HOME"); !home.empty()) return home;
  const passwd* user = ::getpwuid(::getuid());
  return user ? user->pw_dir : "/";
}

/// The name from before OpenClaw was called so serves only where it alone exists.
fs::path current_or_former(const fs::path& current, const fs::path& former) {
  return !is_present(current) && is_present(former) ? former : current;
}

}  // namespace

Environment process_environment() {
  Environment environment;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos) environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return environment;
}

Paths Paths::from(const Environment& environment) {
  Paths paths{.home = account_home(environment)};
  const auto chosen = [&](std::string_view name, const fs::path& otherwise) {
    const std::string value = variable(environment, name);
    return value.empty() ? otherwise : resolve_path(value, paths.home, working_folder());
  };
  const std::string profile = variable(environment, "OPENCLAW_PROFILE");
  paths.home = chosen("OPENCLAW_HOME", paths.home);
  paths.state = chosen("OPENCLAW_STATE_DIR", profile.empty() || profile == "default"
                                                 ? current_or_former(paths.home / ".openclaw", paths.home / ".clawdbot")
                                                 : paths.home / (".openclaw-" + profile));
  paths.config =
      chosen("OPENCLAW_CONFIG_PATH", current_or_former(paths.state / "openclaw.json", paths.state / "clawdbot.json"));
  return paths;
}

}  // namespace crewd::config
