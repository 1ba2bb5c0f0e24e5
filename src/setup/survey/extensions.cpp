// Skills, MCP servers and OpenClaw's plugins.
#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "crewd/base/process.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/inspect.hpp"
#include "crewd/config/mcp.hpp"
#include "crewd/config/skills.hpp"
#include "crewd/mcp/login.hpp"
#include "crewd/tools/skills.hpp"

#include "parts.hpp"

namespace crewd::setup {
namespace {

/// Their work is built in, or is that of a model's provider, which is checked with the agents that use it.
constexpr std::string_view built_in_plugins =
    " anthropic deepseek document-extract github-copilot google groq huggingface litellm lmstudio memory-core "
    "microsoft-foundry minimax mistral moonshot nvidia ollama openai openrouter sglang together vllm web-readability "
    "xai "
    "xiaomi zai ";

/// The names that the config turns on, or gives to an agent.
std::set<std::string> skills_named(const config::Skills& skills) {
  std::set<std::string> names;
  for (const auto& [name, entry] : skills.entries) {
    if (entry.enabled) names.insert(name);
  }
  for (const auto& [agent, allowed] : skills.allowed) names.insert(allowed.begin(), allowed.end());
  return names;
}

void check_skill(Part& part, const tools::Skill& skill) {
  if (skill.reason.empty()) return;
  const std::string message =
      fmt::format("The skill {} {}: {}", skill.name,
                  skill.state == tools::Skill::State::ready ? "may fail" : "is not offered", skill.reason);
  part.add("skills", {Finding::Level::warning, message, fmt::format("See {}.", skill.file.string())});
}

void check_server(Part& part, const config::Snapshot& config, const config::McpServer& server) {
  const std::string label = fmt::format("The MCP server \"{}\"", server.name);
  if (server.oauth && !mcp::is_signed_in(server))
    part.lose("mcp", label + " has no login in crewd.", fmt::format("Run `crewd mcp login {}`.", server.name));
  if (server.command.empty()) return;
  const std::string& named = server.command.front();
  const std::string program = named.contains('/') ? (server.directory / named).string() : named;
  std::error_code absent;
  if (!server.directory.empty() && !fs::is_directory(server.directory, absent)) {
    part.add("mcp", {Finding::Level::error, fmt::format("{} has no folder {}.", label, server.directory.string()),
                     "Correct its cwd."});
  } else if (find_program(program, server.environment).empty()) {
    part.add("mcp", {Finding::Level::error, fmt::format("{} cannot start: its program {} is not found.", label, named),
                     "Install it on the gateway's PATH, or give its whole path as the command."});
  }
  check_old_paths(part, config.paths, label, join(server.command, " "));
  for (const auto& [name, value] : server.environment) {
    if (name != "PATH") check_old_paths(part, config.paths, label, value);
  }
}

/// Those that the config names, and those that OpenClaw finds by itself.
std::set<std::string> plugins_in_use(const config::Paths& paths, const Json& plugins) {
  std::set<std::string> names;
  for (const auto& [name, entry] : member(plugins, "entries").items()) {
    if (entry.is_object()) names.insert(name);
  }
  for (const std::string& path : texts_at(member(plugins, "load"), "paths"))
    names.insert((fs::path(path) / "").parent_path().stem());
  for (const auto& [slot, name] : member(plugins, "slots").items()) {
    if (name.is_string() && name != "none" && name != "legacy") names.insert(name.get<std::string>());
  }
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(paths.state / "extensions", absent)) {
    if (fs::exists(entry.path() / "openclaw.plugin.json", absent)) names.insert(entry.path().filename());
  }
  const std::vector<std::string> allowed = texts_at(plugins, "allow");
  std::erase_if(names, [&](const std::string& name) {
    return !flag_at(member(member(plugins, "entries"), name), "enabled", true) ||
           config::has_id(texts_at(plugins, "deny"), name) || (!allowed.empty() && !config::has_id(allowed, name));
  });
  return flag_at(plugins, "enabled", true) ? names : std::set<std::string>();
}

/// A reader of the config has looked its entry up.
bool is_read(const config::Snapshot& config, const Json& plugins, const std::string& plugin) {
  const std::string entry = "plugins.entries." + plugin;
  return member(member(plugins, "entries"), plugin).is_object() &&
         std::ranges::none_of(config.warnings, [&](const config::Diagnostic& warning) {
           return warning.source.path == entry && config::is_about_unused_setting(warning);
         });
}

}  // namespace

void add_skills(Survey& survey, const config::Snapshot& config) {
  using State = tools::Skill::State;
  std::error_code absent;
  const fs::path bundled = fs::canonical(tools::bundled_skills_link(config.paths), absent) / "";
  const std::set<std::string> named = skills_named(*config.skills);
  std::set<std::string> found;
  std::map<std::string, Part> parts;
  for (const config::Agent& agent : config.agents) {
    for (const tools::Skill& skill : tools::scan_skills(config, agent).skills) {
      found.insert({lower(skill.name), lower(skill.file.parent_path().filename().string())});
      // Most of OpenClaw's own are for programs that the user never had.
      const bool is_spare =
          !absent && skill.file.native().starts_with(bundled.native()) && !named.contains(lower(skill.name));
      if (skill.state == State::disabled || skill.state == State::not_allowed ||
          (is_spare && skill.state != State::ready))
        continue;
      check_skill(parts[skill.name], skill);
    }
  }
  for (const std::string& name : named) {
    if (found.contains(name) || name.contains('*')) continue;
    parts[name].add(
        "skills",
        {Finding::Level::warning, fmt::format("The config names the skill {}, which is in no folder of skills.", name),
         "If it came with OpenClaw, accept the import's offer of those skills. Else install it."});
  }
  for (auto& [name, part] : parts)
    survey.push_back({.kind = PartKind::skill,
                      .name = name,
                      .sections = {"skills.entries." + name},
                      .causes = std::move(part.causes)});
}

void add_servers(Survey& survey, const config::Snapshot& config, const Json& written) {
  for (const auto& [name, entry] : member(member(written, "mcp"), "servers").items()) {
    if (!entry.is_object() || !flag_at(entry, "enabled", true) || flag_at(entry, "disabled")) continue;
    Part part{.kind = PartKind::mcp, .name = name, .sections = {"mcp.servers." + name}};
    const auto server = std::ranges::find(config.mcp->servers, name, &config::McpServer::name);
    if (server != config.mcp->servers.end()) {
      check_server(part, config, *server);
    } else {
      part.lose("mcp", fmt::format("The MCP server \"{}\" is left out.", name), "Correct its settings.");
    }
    survey.push_back(std::move(part));
  }
}

void add_plugins(Survey& survey, const config::Snapshot& config, const Json& written) {
  const Json& plugins = member(written, "plugins");
  for (const std::string& name : plugins_in_use(config.paths, plugins)) {
    if (config::find_platform(name) != nullptr || !member(member(written, "channels"), name).is_null()) continue;
    Part part{.kind = PartKind::plugin, .name = name};
    const bool is_built_in = built_in_plugins.contains(" " + name + " ");
    if (!is_built_in) part.sections = {"plugins.entries." + name};
    if (!is_built_in && !is_read(config, plugins, name)) {
      part.lose(
          "plugins", fmt::format("crewd does not run OpenClaw's plugins, so what {} adds is gone.", name),
          fmt::format("Add an MCP server or a skill that does the same, or set plugins.entries.{}.enabled to false.",
                      name));
    }
    survey.push_back(std::move(part));
  }
}

}  // namespace crewd::setup
