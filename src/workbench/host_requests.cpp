#include "host_requests.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/permissions/grants.hpp"

namespace crewd::workbench {

bool is_among(const NamedSkills& skills, std::string_view name) {
  return std::ranges::count(skills, name, &permissions::SkillVariables::name) > 0;
}

NamedSkills skills_named_in(std::string_view text, const permissions::Boundary& boundary) {
  NamedSkills named;
  const auto is_named = [&](const auto& variable) { return text.contains(variable.first); };
  for (const permissions::SkillVariables& skill : boundary.skills()) {
    const std::string folder = (skill.folder.parent_path().filename() / skill.folder.filename()).string();
    if (text.contains(folder) || std::ranges::any_of(skill.secret, is_named) ||
        std::ranges::any_of(skill.plain, is_named))
      named.push_back(&skill);
  }
  return named;
}

Result<std::optional<permissions::Request>> request_for_hosts(const CommandScope& scope,
                                                              std::span<const std::string> hosts,
                                                              const NamedSkills& skills, const HostUse& use) {
  std::set<std::string> wanted;
  for (const std::string& host : hosts) {
    const net::Destination to = destination_of_entry(host).value();
    if (scope.access.is_gateway(to)) return fail("{} is the gateway's own port, which cannot be granted.", host);
    const std::vector<const Secret*> bound = scope.access.secrets_for(to);
    const std::size_t before = wanted.size();
    for (const Secret& secret : scope.access.secrets) {
      if (is_among(skills, secret.skill) && std::ranges::count(bound, &secret) == 0)
        wanted.insert(host_grant(host, secret.skill));
    }
    const auto admission = scope.access.admit(to);
    if (wanted.size() == before && !(admission && admission->trusted_name)) wanted.insert(host);
  }
  if (wanted.empty()) return std::nullopt;

  const std::string subject = join(std::vector(wanted.begin(), wanted.end()), "\n");
  return permissions::Request{
      .tool = use.tool,
      .summary = fmt::format("reach {} for this task", hosts.size() == 1 ? "a host" : "some hosts"),
      .action = fmt::format("{}\n# first with: {}", subject, excerpt(use.first, 500)),
      .reason = text_at(scope.call.arguments, "reason"),
      .always = permissions::Allowance{permissions::host_allowance, subject}};
}

}  // namespace crewd::workbench
