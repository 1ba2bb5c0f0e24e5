// Which of the variables of OpenClaw's service are the user's, and where each goes.
#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/config/dotenv.hpp"
#include "crewd/setup/service.hpp"

namespace crewd::setup {
namespace {

constexpr std::array runtime_variables{"HOME", "TMPDIR", "NODE_OPTIONS", "NODE_USE_SYSTEM_CA", "OPENCLAW_WRAPPER"};
constexpr std::array runtime_prefixes{"OPENCLAW_SERVICE_", "OPENCLAW_SYSTEMD_", "OPENCLAW_LAUNCHD_",
                                      "OPENCLAW_WINDOWS_"};
/// These say where the .env file is, so they cannot be in it.
constexpr std::array locating_variables{"OPENCLAW_HOME", "OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH",
                                        "OPENCLAW_PROFILE"};

bool is_for_runtime(const std::string& name) {
  return std::ranges::count(runtime_variables, name) > 0 ||
         std::ranges::any_of(runtime_prefixes, [&](const char* prefix) { return name.starts_with(prefix); });
}

std::string joined_paths(std::string path, std::string_view more) {
  for (const std::string_view folder : split(more, ':')) {
    if (!folder.empty() && std::ranges::count(split(path, ':'), folder) == 0)
      path += fmt::format("{}{}", path.empty() ? "" : ":", folder);
  }
  return path;
}

}  // namespace

Result<Inheritance> inherit_from(const ServiceManager& openclaw, const terminal::Call& call) {
  CREWD_TRY(auto&& variables, openclaw.variables());
  Inheritance inherited{.call = call};
  config::Environment& shell = inherited.call.environment;
  const std::string managed = config::variable(variables, "OPENCLAW_SERVICE_MANAGED_ENV_KEYS");
  for (const auto& [name, value] : variables) {
    if (value.empty() || is_for_runtime(name)) continue;
    if (name == "PATH") {
      shell[name] = joined_paths(config::variable(shell, name), value);
      continue;
    }
    shell[name] = value;
    if (std::ranges::count(locating_variables, name) == 0) inherited.to_store[name] = value;
  }
  inherited.call.paths = config::Paths::from(shell);
  if (const std::string wrapper = config::variable(variables, "OPENCLAW_WRAPPER"); !wrapper.empty()) {
    inherited.left_behind.push_back(
        {terminal::Finding::Level::warning,
         fmt::format("OpenClaw is started by {}. Variables that it sets are not carried over.", wrapper),
         fmt::format("Put those that agents, skills or MCP servers need in {}.",
                     (inherited.call.paths.state / ".env").string())});
  }
  CREWD_TRY(const auto& stored, config::stored_variables(inherited.call.paths));
  for (const auto& [name, value] : stored) {
    // OpenClaw prefers the file's value to a copy that it made for its service.
    const bool is_copy = !value.empty() && std::ranges::count(split(managed, ','), name) > 0;
    const auto own = inherited.to_store.find(name);
    if (own == inherited.to_store.end() || (own->second != value && !is_copy)) continue;
    shell[name] = value;
    inherited.to_store.erase(own);
  }
  return inherited;
}

}  // namespace crewd::setup
