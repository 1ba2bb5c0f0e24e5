// How much each agent may do unasked.
#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/config/autonomy.hpp"
#include "crewd/config/unrestricted.hpp"

#include "../accounts/id_lists.hpp"
#include "../sections.hpp"
#include "../variables.hpp"
#include "tool_lists.hpp"

namespace crewd::config {
namespace {

constexpr std::array confirmable_effects{"@main", "@force-push", "@delete-branch", "@release"};
/// Roles that are not meant to send code anywhere.
constexpr std::array roles_without_code{"cos", "cio", "ko", "research"};

ExecMode mode_from_old_keys(const Setting& exec, ExecMode inherited) {
  const Setting security_setting = exec.guard("security");
  Rule<ExecMode> security{inherited};
  security_setting.restrict<ExecMode>(
      security, {{"deny", ExecMode::deny}, {"allowlist", ExecMode::allowlist}, {"full", ExecMode::full}});
  const Setting ask_setting = exec.guard("ask");
  Rule<ExecMode> ask{ExecMode::full};
  ask_setting.restrict<ExecMode>(
      ask, {{"always", ExecMode::ask_always}, {"on-miss", ExecMode::ask}, {"off", ExecMode::full}});
  if (security.value == ExecMode::deny) return ExecMode::deny;
  if (ask.value == ExecMode::ask_always) return ExecMode::ask_always;
  if (security.value == ExecMode::allowlist && ask.value == ExecMode::ask) return ExecMode::ask;
  if (ask.value == ExecMode::ask && !security_setting) return std::min(inherited, ExecMode::ask);
  return security.value;
}

void read_exec_section(const Setting& exec, Autonomy& autonomy, bool& confined) {
  // Looked up first, so that it is not taken for a typo of "mode".
  if (const Setting node = exec["node"]) node.warn("is ignored: `sandbox.backend` says where commands run.");
  const ExecMode old = mode_from_old_keys(exec, autonomy.exec);
  Rule<ExecMode> mode{old};
  exec.guard("mode").restrict<ExecMode>(mode, {{"deny", ExecMode::deny},
                                               {"allowlist", ExecMode::allowlist},
                                               {"ask", ExecMode::ask},
                                               {"auto", ExecMode::ask},
                                               {"full", ExecMode::full}});
  // Where both spellings are given, the stricter holds.
  autonomy.exec = old < autonomy.exec ? std::min(old, mode.value) : mode.value;
  confined |= exec["host"].text() == "sandbox";
  if (const auto seconds = exec["timeoutSeconds"].integer(0, 30L * 24 * 3600))
    autonomy.timeout = std::chrono::seconds(*seconds);
  if (const auto delay = exec["backgroundMs"].integer(0, 600'000)) autonomy.background_after = Duration(*delay);
  exec["notifyOnExit"].read(autonomy.notify_on_exit);
}

void read_tools_section(const Setting& tools, Autonomy& autonomy, bool& confined) {
  read_exec_section(tools.guard("exec"), autonomy, confined);
  Rule<bool> workspace_only;
  tools["fs"].guard("workspaceOnly").restrict(workspace_only, true);
  autonomy.workspace_only |= workspace_only.value;

  const Setting elevated = tools.guard("elevated");
  autonomy.elevated &= elevated.guard("enabled").left_on();
  if (const Setting allowed = elevated.guard("allowFrom")) {
    std::vector<std::string>& senders = autonomy.elevated_for.emplace_back();
    for (const Setting& list : allowed.members()) {
      const Platform* platform = find_platform(list.key());
      for (const Setting& item : list.items()) {
        const std::string sender = written_id(item).value_or(nobody);
        if (platform != nullptr) senders.push_back(platform->id(sender.substr(sender.rfind(':') + 1)));
      }
    }
  }
}

/// OpenClaw's sandbox keeps the workspace out unless told otherwise.
void read_sandbox_sections(const std::array<Setting, 2>& sections, Autonomy& autonomy, bool& confined) {
  enum class Mode { all, non_main, off };
  std::optional<Mode> mode;
  std::optional<WorkspaceAccess> access;
  for (const Setting& sandbox : sections) {
    if (const Setting setting = sandbox.guard("mode")) {
      Rule<Mode> rule{mode.value_or(Mode::off)};
      setting.restrict<Mode>(rule, {{"all", Mode::all}, {"non-main", Mode::non_main}, {"off", Mode::off}});
      mode = rule.value;
    }
    if (const Setting setting = sandbox.guard("workspaceAccess")) {
      Rule<WorkspaceAccess> rule{access.value_or(WorkspaceAccess::read_write)};
      setting.restrict<WorkspaceAccess>(
          rule,
          {{"none", WorkspaceAccess::none}, {"ro", WorkspaceAccess::read_only}, {"rw", WorkspaceAccess::read_write}});
      access = rule.value;
    }
  }
  if (mode == Mode::off) return;
  confined |= mode.has_value();
  autonomy.workspace = access.value_or(mode ? WorkspaceAccess::none : WorkspaceAccess::read_write);
  autonomy.main_keeps_workspace = mode == Mode::non_main && autonomy.workspace != WorkspaceAccess::read_write;
  if (mode && !access) {
    sections[1]["mode"]
        .otherwise(sections[0]["mode"])
        .warn(
            R"(without workspaceAccess gives an empty folder in place of the workspace, as in OpenClaw. Set workspaceAccess )"
            R"(to "rw" to work in the workspace, still in the sandbox, or to "none" to keep it out.)");
  }
}

std::vector<std::string> read_variable_names(const Setting& list) {
  std::vector<std::string> names;
  for (const Setting& item : list.items()) {
    const std::string name = item.text().value_or("");
    if (is_variable_name(name)) {
      names.push_back(name);
    } else {
      item.warn("must be the name of a variable, such as \"GH_TOKEN\", and not its value; it is ignored.");
    }
  }
  return names;
}

/// A command copied from a web page has no-break spaces, with which it would match nothing.
std::string read_command(const Setting& setting) {
  return replace_all(trim(setting.text().value_or("")), "\u00A0", " ");
}

void read_command_rules(const Setting& list, std::vector<CommandRule>& rules) {
  for (const Setting& item : list.items()) {
    const bool detailed = item.is(Node::Kind::object);
    CommandRule rule{read_command(detailed ? item["command"] : item)};
    if (detailed) rule.secrets = read_variable_names(item["secrets"]);
    if (rule.command.empty() || rule.command.find_first_of("*$;&|<>") != std::string::npos) {
      item.warn("must be the first words of one command, such as \"npm install\"; it is ignored.");
    } else {
      // The first rule that matches applies, so the more particular settings go in front.
      rules.insert(rules.begin(), std::move(rule));
    }
  }
}

/// A list that cannot be understood leaves the inherited entries in force.
void read_confirm_list(const Setting& list, std::vector<std::string>& confirm) {
  if (!list) return;
  const std::vector<std::string> effects(confirmable_effects.begin(), confirmable_effects.end());
  std::vector<std::string> entries;
  bool understood = !list.doubtful() && list.is(Node::Kind::array);
  for (const Setting& item : list.items()) {
    const std::string entry = read_command(item);
    if (entry.empty() || (entry.starts_with('@') && std::ranges::count(effects, entry) == 0)) {
      item.warn(fmt::format("must be a command's first words, or one of {}.{}", join(effects, ", "),
                            did_you_mean(entry, effects)));
      understood = false;
    } else {
      entries.push_back(entry);
    }
  }
  if (understood) confirm.clear();
  confirm.insert(confirm.end(), entries.begin(), entries.end());
}

void read_ladder_section(const Setting& section, Autonomy& autonomy) {
  if (const Setting level = section.guard("level"); level.is(Node::Kind::number)) {
    const auto written = static_cast<int>(level.integer(0, 3).value_or(0));
    autonomy.level = level.doubtful() ? std::min(written, autonomy.level) : written;
  } else {
    Rule<int> named{autonomy.level};
    level.restrict<int>(named, {{"l0", 0}, {"l1", 1}, {"l2", 2}, {"l3", 3}});
    autonomy.level = named.value;
  }
  autonomy.memory_mb = section["memoryMb"].integer(16, 1 << 24).value_or(autonomy.memory_mb);
  autonomy.processes = section["processes"].integer(8, 1 << 20).value_or(autonomy.processes);
  read_command_rules(section["rules"], autonomy.rules);
  read_confirm_list(section.guard("confirm"), autonomy.confirm);
  std::ranges::move(section.guard("mainBranches").texts(), std::back_inserter(autonomy.main_branches));
  std::ranges::move(read_variable_names(section["passEnv"]), std::back_inserter(autonomy.pass_env));
  if (const Setting tools = section["mcpTools"]; !tools.doubtful())
    std::ranges::move(read_allowed(tools), std::back_inserter(autonomy.mcp_tools));
}

void read_ladder_sections(const Sources& sources, const Agent& agent, Autonomy& autonomy) {
  autonomy.main_branches = {"main", "master"};
  autonomy.confirm.assign(confirmable_effects.begin(), confirmable_effects.end());
  const std::vector<Setting> sections = ladder_sections(sources, agent);
  read_ladder_section(sections.front(), autonomy);
  if (std::ranges::count(roles_without_code, agent.role) > 0)
    autonomy.confirm.insert(autonomy.confirm.end(), {"git push", "gh pr create"});
  for (const Setting& section : std::span(sections).subspan(1)) read_ladder_section(section, autonomy);
}

}  // namespace

std::vector<Setting> ladder_sections(const Sources& sources, const Agent& agent) {
  std::vector<Setting> sections{sources.crewd.guard("ladder")};
  for (const auto& [group, name] : {std::pair("roles", agent.role), std::pair("agents", agent.id)}) {
    for (const Setting& section : sources.crewd.guard(group).members()) {
      if (equal_ignoring_case(section.key(), name)) sections.push_back(section);
    }
  }
  return sections;
}

void read_autonomy(const Sources& sources, Snapshot& snapshot) {
  auto autonomies = std::make_shared<Autonomies>();
  // Not watched, because every commit would then wake the watcher of its folder.
  std::error_code absent;
  const bool unrestricted = fs::exists(unrestricted_exec_file(snapshot.paths), absent);
  for (const Agent& agent : snapshot.agents) {
    Autonomy& autonomy = autonomies->by_agent[agent.id];
    if (unrestricted) autonomy.exec = ExecMode::full;
    const Setting entry = agent_entry(sources, agent.id);
    bool confined = false;
    read_tools_section(sources.openclaw["tools"], autonomy, confined);
    read_tools_section(entry["tools"], autonomy, confined);
    read_sandbox_sections({sources.openclaw["agents"]["defaults"].guard("sandbox"), entry.guard("sandbox")}, autonomy,
                          confined);
    autonomy.backend = read_backend(sources, entry, snapshot.paths);
    read_ladder_sections(sources, agent, autonomy);
    if (confined || autonomy.level < 3 || autonomy.workspace != WorkspaceAccess::read_write)
      autonomy.exec = std::min(autonomy.exec, ExecMode::sandbox);
  }
  snapshot.autonomies = std::move(autonomies);
}

}  // namespace crewd::config
