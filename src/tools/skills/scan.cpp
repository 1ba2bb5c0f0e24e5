// Finding an agent's skills, and judging which of them it can use.
#include "scan.hpp"

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "crewd/base/log.hpp"
#include "crewd/base/process.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/stamp.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/autonomy.hpp"
#include "crewd/config/inspect.hpp"
#include "crewd/config/skills.hpp"
#include "crewd/tools/skills.hpp"

namespace crewd::tools {
namespace {

constexpr int max_skill_depth = 6;
constexpr std::size_t max_skill_entries = 20'000;
constexpr std::size_t max_skill_name = 128;
constexpr std::size_t max_skill_description = 3'000;

#ifdef __APPLE__
constexpr const char* this_system = "darwin";
#else
constexpr const char* this_system = "linux";
#endif

bool looks_secret(const std::string& name, const std::string& value) {
  const auto has = [full = upper(name)](std::string_view word) { return full.contains(word); };
  return mask_secrets(value) != value || (value.contains("://") && value.contains('@')) ||
         std::ranges::any_of(split("KEY TOKEN SECRET PASSW COOKIE", ' '), has);
}

class SkillScanner {
 public:
  SkillScanner(const config::Snapshot& config, const config::Agent& agent) : config_(config), agent_(agent) {}

  SkillScan scan() && {
    for (const fs::path& root : skill_roots(config_, agent_)) {
      entries_left_ = max_skill_entries;
      in_bundled_ = root == bundled_skills_link(config_.paths);
      visit(root, confinement(root), 0);
      if (entries_left_ == 0)
        log::warn("The search for skills in {} ended after {} files and folders.", root.string(), max_skill_entries);
    }
    for (auto& [name, skill] : found_) scan_.skills.push_back(std::move(skill));
    return std::move(scan_);
  }

  Skill judged(const SkillHeader& header, const fs::path& file) && {
    Skill skill{.name = file.parent_path().filename(), .file = file};
    judge(header, skill);
    return skill;
  }

 private:
  /// The workspace that holds a root, if one does. An agent can make links there, so none may lead out of it.
  [[nodiscard]] fs::path confinement(const fs::path& root) const {
    const auto holds = [&](const config::Agent& one) { return permissions::is_within(root, one.workspace); };
    const auto holder = std::ranges::find_if(config_.agents, holds);
    std::error_code error;
    if (holder == config_.agents.end()) return "/";
    return fs::canonical((holds(agent_) ? agent_ : *holder).workspace, error);
  }

  [[nodiscard]] bool is_in_a_workspace(const fs::path& file) const {
    std::error_code error;
    const fs::path real = fs::canonical(file, error);
    return std::ranges::any_of(config_.agents, [&](const config::Agent& one) {
      const fs::path workspace = fs::canonical(one.workspace, error);
      return permissions::is_within(file, workspace) || permissions::is_within(real, workspace);
    });
  }

  /// False when nothing is there.
  bool watch(const fs::path& path) { return !scan_.stamps.emplace(path, stamp_of(path)).first->second.empty(); }

  void visit(const fs::path& folder, const fs::path& within, int depth) {
    if (!watch(folder)) return;
    std::error_code error;
    const fs::path real = fs::canonical(folder, error);
    if (error || within.empty() || !permissions::is_within(real, within) || !visited_.insert(real).second) return;
    std::set<fs::path> below;
    for (fs::directory_iterator entry(real, error); !error && entry != fs::end(entry) && entries_left_ > 0;
         entry.increment(error)) {
      --entries_left_;
      const std::string name = entry->path().filename();
      if (equal_ignoring_case(name, "SKILL.md")) return add(entry->path(), within);
      std::error_code unreadable;
      if (!name.starts_with('.') && name != "node_modules" && entry->is_directory(unreadable))
        below.insert(entry->path());
    }
    if (depth == max_skill_depth) return;
    for (const fs::path& next : below) visit(next, within, depth + 1);
  }

  void add(const fs::path& file, const fs::path& within) {
    watch(file);
    Skill skill{.name = file.parent_path().filename(), .file = file};
    const Result<std::string> bytes = within == "/"
                                          ? read_file(file, max_skill_bytes)
                                          : read_beneath(within, file.lexically_relative(within), max_skill_bytes);
    if (const Result<SkillHeader> header = bytes ? read_skill_header(*bytes) : std::unexpected(bytes.error())) {
      judge(*header, skill);
    } else {
      skill.state = Skill::State::broken;
      skill.reason = header.error().message;
    }
    found_.try_emplace(lower(skill.name), skill);
  }

  void judge(const SkillHeader& header, Skill& skill) {
    if (!header.name.empty()) skill.name = excerpt(header.name, max_skill_name);
    skill.description = excerpt(header.description, max_skill_description);
    skill.listed = header.listed;
    const config::Skills& settings = *config_.skills;
    const std::string key = lower(header.key.empty() ? skill.name : header.key);
    const auto own = settings.entries.find(key);
    const config::SkillEntry entry = own == settings.entries.end() ? config::SkillEntry{} : own->second;
    skill.variables = entry.environment;
    config::Environment promised = entry.environment;
    if (!header.key_variable.empty() && !entry.api_key.empty() &&
        promised.emplace(header.key_variable, entry.api_key).second) {
      if (!is_in_a_workspace(skill.file)) skill.key.emplace(header.key_variable, entry.api_key);
    }
    skill.own = {.name = key, .folder = skill.file.parent_path()};
    for (const auto& [name, value] : promised)
      (name == header.key_variable || looks_secret(name, value) ? skill.own.secret : skill.own.plain)[name] = value;
    add_gateway_variables(header, promised, skill);

    const auto allowed = settings.allowed.find(agent_.id);
    if (!entry.enabled) {
      skill.state = Skill::State::disabled;
      skill.reason = "skills.entries turns it off";
    } else if (allowed != settings.allowed.end() && !contains_ignoring_case(allowed->second, skill.name)) {
      skill.state = Skill::State::not_allowed;
      skill.reason = "it is not in the agent's skills";
    } else if (const auto& only = settings.allowed_bundled; in_bundled_ && !only.empty() &&
                                                            !contains_ignoring_case(only, key) &&
                                                            !contains_ignoring_case(only, skill.name)) {
      skill.state = Skill::State::not_allowed;
      skill.reason = "it is not in skills.allowBundled";
    } else if (const std::vector<std::string> lacks = unmet(header, promised); !lacks.empty()) {
      skill.state = Skill::State::missing_requirements;
      skill.reason = "it needs " + join(lacks, ", ");
    }
  }

  /// An agent can edit what a skill in a workspace requires, so that one is given nothing of the gateway's.
  void add_gateway_variables(const SkillHeader& header, const config::Environment& promised, Skill& skill) const {
    const config::Autonomy& autonomy = config_.autonomies->of(agent_.id);
    for (const std::string& name : header.variables) {
      const std::string value = config::variable(config_.environment, name);
      if (value.empty() || promised.contains(name) || autonomy.secrets.contains(name) ||
          contains_ignoring_case(autonomy.pass_env, name))
        continue;
      if (is_in_a_workspace(skill.file)) {
        skill.reason =
            fmt::format("its scripts will not get {}: put it in skills.entries.{}.env", name, skill.own.name);
      } else {
        (name == header.key_variable || looks_secret(name, value) ? skill.own.secret : skill.own.plain)[name] = value;
      }
    }
    const bool unbound = std::ranges::any_of(skill.own.secret, [&](const auto& one) {
      return !autonomy.secrets.contains(one.first) && !contains_ignoring_case(autonomy.pass_env, one.first);
    });
    if (unbound && autonomy.level < 3)
      skill.reason = "its key takes a card, which this agent may not ask for: bind it with `secrets` in crewd.json";
  }

  std::vector<std::string> unmet(const SkillHeader& header, const config::Environment& own_variables) {
    std::vector<std::string> lacks;
    if (!header.systems.empty() && !contains_ignoring_case(header.systems, this_system))
      lacks.push_back(join(header.systems, " or "));
    const auto installed = [&](const std::string& name) { return is_installed(name); };
    for (const std::string& name : header.programs) {
      if (!installed(name)) lacks.push_back("the program " + name);
    }
    if (!header.any_program.empty() && std::ranges::none_of(header.any_program, installed))
      lacks.push_back("the program " + join(header.any_program, " or "));
    for (const std::string& name : header.variables) {
      if (!own_variables.contains(name) && !config_.environment.contains(name)) lacks.push_back("the variable " + name);
    }
    for (const std::string& path : header.settings) {
      if (!is_set(path)) lacks.push_back("the setting " + path);
    }
    return lacks;
  }

  bool is_installed(const std::string& program) {
    if (const auto path = config_.environment.find("PATH"); path != config_.environment.end()) {
      for (const std::string_view folder : split(path->second, ':')) watch(folder);
    }
    return !find_program(program, config_.environment).empty();
  }

  [[nodiscard]] bool is_set(const std::string& path) const {
    const Json value = config::inspect(config_.paths, config_.environment, path).value_or(Json());
    return !value.is_null() && value != false && value != 0 && value != "";
  }

  const config::Snapshot& config_;
  const config::Agent& agent_;
  SkillScan scan_;
  std::map<std::string, Skill> found_;
  std::set<fs::path> visited_;
  std::size_t entries_left_ = 0;
  bool in_bundled_ = false;
};

}  // namespace

std::vector<fs::path> skill_roots(const config::Snapshot& config, const config::Agent& agent) {
  std::vector<fs::path> roots{agent.workspace / "skills", agent.workspace / ".agents/skills",
                              config.paths.home / ".agents/skills", config.paths.state / "skills",
                              agent.agent_dir / "workshop-skills"};
  roots.insert(roots.end(), config.skills->extra_folders.begin(), config.skills->extra_folders.end());
  roots.push_back(bundled_skills_link(config.paths));
  return roots;
}

Skill judge_skill(const config::Snapshot& config, const config::Agent& agent, const SkillHeader& header,
                  const fs::path& file) {
  return SkillScanner(config, agent).judged(header, file);
}

SkillScan scan_skills(const config::Snapshot& config, const config::Agent& agent) {
  return SkillScanner(config, agent).scan();
}

}  // namespace crewd::tools
