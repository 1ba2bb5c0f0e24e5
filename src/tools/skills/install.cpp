// Putting a skill in its place, and reporting on it.
#include <fcntl.h>
#include <re2/re2.h>
#include <sys/stat.h>

#include "crewd/base/async.hpp"
#include "crewd/base/text.hpp"

#include "bundle.hpp"
#include "scan.hpp"

namespace crewd::tools {
namespace {

/// The skill goes to `<root>/skills/<name>`. An agent may be able to make links beneath `root`.
struct SkillPlace {
  fs::path root;
  std::string name;

  [[nodiscard]] fs::path folder() const { return root / "skills" / name; }
};

void remove_quietly(const fs::path& folder) {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

Result<std::string> skill_folder_name(std::string name) {
  static const RE2 special(R"([^\pL\pM\pN_.]+)");
  static const RE2 edges(R"(^[-.]+|[-.]+$)");
  name = head(name, 100);
  RE2::GlobalReplace(&name, special, "-");
  RE2::GlobalReplace(&name, edges, "");
  if (name.empty() || name == "node_modules") return fail("Its name will not do for a folder. Give one with --as.");
  return name;
}

/// It is written under a hidden name, where no scan looks, and then renamed.
Result<> place_skill(const SkillBundle& bundle, const SkillPlace& place, bool replace) {
  const std::string fresh = ".new-" + random_id();
  const std::string old = ".old-" + random_id();
  CREWD_TRY(make_private_folder(place.root));
  const Finally tidy([&] {
    for (const std::string& name : {fresh, old}) remove_quietly(place.root / "skills" / name);
  });
  for (const SkillFile& file : bundle.files) {
    const fs::path path = fs::path("skills") / fresh / file.path;
    CREWD_TRY(write_beneath(place.root, path, file.content));
    if (!file.executable) continue;
    CREWD_TRY(const auto& opened, open_beneath(place.root, path, O_RDONLY | O_NONBLOCK));
    if (::fchmod(opened.get(), 0755) != 0) return system_failure(place.root / path);
  }
  CREWD_TRY(const auto& skills, open_beneath(place.root, "skills", O_RDONLY | O_DIRECTORY));
  const auto rename = [&](const std::string& from, const std::string& to) {
    return ::renameat(skills.get(), from.c_str(), skills.get(), to.c_str()) == 0;
  };
  const bool set_aside = replace && rename(place.name, old);
  if (rename(fresh, place.name)) return {};
  const auto failure = system_failure(place.folder());
  if (set_aside) rename(old, place.name);
  return failure;
}

std::string needs_of(const SkillHeader& header) {
  std::vector<std::string> needs;
  if (!header.systems.empty()) needs.push_back(join(header.systems, " or "));
  for (const std::string& name : header.programs) needs.push_back("the program " + name);
  if (!header.any_program.empty()) needs.push_back("the program " + join(header.any_program, " or "));
  for (const std::string& name : header.variables) needs.push_back("the variable " + name);
  for (const std::string& name : header.settings) needs.push_back("the setting " + name);
  return needs.empty() ? "nothing that it declares" : excerpt(join(needs, ", "), 2000);
}

std::string standing_of(const config::Snapshot& config, const config::Agent& agent, const Skill& skill,
                        const SkillPlace& place) {
  std::string text = fmt::format("{}{}{}", skill.state == Skill::State::ready ? "ready" : "not ready",
                                 skill.reason.empty() ? "" : ": ", excerpt(skill.reason, 2000));
  std::error_code absent;
  for (const Skill& other : scan_skills(config, agent).skills) {
    if (equal_ignoring_case(other.name, skill.name) &&
        !fs::equivalent(other.file.parent_path(), place.folder(), absent))
      text += fmt::format("; {} has the same name, and only one is used", other.file.string());
  }
  return text;
}

std::string report_on_skill(const config::Snapshot& config, const SkillOrder& order, const SkillBundle& bundle,
                            const SkillHeader& header, const SkillPlace& place) {
  std::string text = fmt::format("{} {} ({} {}{}) in {}\n{}\n", order.dry_run ? "Would install" : "Installed",
                                 place.name, bundle.files.size(), bundle.files.size() == 1 ? "file" : "files",
                                 bundle.commit.empty() ? "" : ", commit " + bundle.commit, place.folder().string(),
                                 excerpt(header.description, 300));
  if (!bundle.left_out.empty()) text += fmt::format("Left out: {}\n", excerpt(join(bundle.left_out, ", "), 2000));
  text += fmt::format("Needs: {}\n", needs_of(header));
  std::map<std::string, std::vector<std::string>> agents_by_standing;
  std::string entry;
  for (const config::Agent& agent : config.agents) {
    if (!order.agent.empty() && agent.id != order.agent) continue;
    const Skill skill = judge_skill(config, agent, header, place.folder() / bundle.files.front().path);
    agents_by_standing[standing_of(config, agent, skill, place)].push_back(agent.id);
    entry = excerpt(skill.own.name, 128);
  }
  for (const auto& [standing, agents] : agents_by_standing)
    text += fmt::format("For {}: {}\n", join(agents, ", "), standing);
  if (!header.key_variable.empty())
    text += fmt::format("Its key, {}, is skills.entries.{}.apiKey\n", excerpt(header.key_variable, 128), entry);
  if (!header.variables.empty()) text += fmt::format("Its variables go in skills.entries.{}.env\n", entry);
  return text;
}

Result<std::string> install_bundle(const config::Snapshot& config, const SkillOrder& order,
                                   const fs::path& repository) {
  CREWD_TRY(const auto& bundle,
            order.source.is_git ? read_fetched_skill(order.source, repository) : read_skill_folder(order.source));
  const std::string& text = bundle.files.front().content;
  const auto header =
      text.size() > max_skill_bytes ? fail("it is over {} bytes", max_skill_bytes) : read_skill_header(text);
  if (!header) return fail("Its SKILL.md cannot be used: {}", header.error().message);
  const std::string& own_name = header->name.empty() ? bundle.name : header->name;
  CREWD_TRY(const auto& name, skill_folder_name(order.folder_name.empty() ? own_name : order.folder_name));
  const SkillPlace place{order.agent.empty() ? config.paths.state : config.find_agent(order.agent)->workspace, name};
  std::error_code absent;
  if (!order.replace && fs::exists(fs::symlink_status(place.folder(), absent)))
    return fail("{} is there already. `crewd skills install --force` replaces it.", place.folder().string());
  // Once it is in place, it may hide the skill of the same name that the report should mention.
  std::string report = report_on_skill(config, order, bundle, *header, place);
  if (!order.dry_run) {
    CREWD_TRY(place_skill(bundle, place, order.replace));
  }
  return report;
}

}  // namespace

Task<Result<std::string>> install_skill(const config::Snapshot& config, SkillOrder order) {
  if (!order.agent.empty() && config.find_agent(order.agent) == nullptr)
    co_return fail("\"{}\" is not an agent. `crewd agents list` shows them.", excerpt(order.agent, 80));
  const fs::path repository = config.paths.own() / ("skill-" + random_id());
  const Finally tidy([&] { remove_quietly(repository); });
  if (order.source.is_git) {
    CREWD_CO_TRY(make_private_folder(repository));
    CREWD_CO_TRY(co_await fetch_skill(order, config.environment, repository));
  }
  co_return co_await offload([&] { return install_bundle(config, order, repository); });
}

}  // namespace crewd::tools
