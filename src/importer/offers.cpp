#include <algorithm>

#include "crewd/base/files.hpp"
#include "crewd/base/process.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/autonomy.hpp"
#include "crewd/config/unrestricted.hpp"
#include "crewd/terminal/output.hpp"
#include "crewd/terminal/prompt.hpp"
#include "crewd/tools/skills.hpp"

#include "parts.hpp"
#include "source.hpp"

namespace crewd::importer {
namespace {

bool agrees(const terminal::Call& call, std::string_view flag, std::string_view question) {
  if (call.has("--dry-run")) return false;
  if (call.has(flag)) return true;
  if (!terminal::is_interactive() || call.has("--yes")) {
    terminal::print(fmt::format("Not applied. To apply it: crewd import openclaw {}\n", flag), terminal::Style::faint);
    return false;
  }
  return terminal::confirms(question);
}

std::string describe_proposal(const workbench::Proposal& proposal) {
  return fmt::format("{} may {} {}", proposal.agent,
                     proposal.kind == workbench::Proposal::Kind::folder ? "read and write" : "use the network for",
                     proposal.subject);
}

/// `openclaw` is a link to a script at the top of its package, or in its `dist`.
fs::path bundled_skills(const config::Snapshot& config) {
  std::error_code absent;
  const fs::path script = fs::canonical(find_program("openclaw", config.environment), absent);
  if (absent) return {};
  for (const fs::path& top : {script.parent_path(), script.parent_path().parent_path()}) {
    if (fs::exists(top / "package.json", absent) && fs::is_directory(top / "skills", absent)) return top / "skills";
  }
  return {};
}

std::vector<std::string> skills_in(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const fs::path& entry : entries_of(folder)) {
    if (fs::exists(entry / "SKILL.md", ignored)) names.push_back(entry.filename());
  }
  return names;
}

}  // namespace

Task<> offer_permissions(const terminal::Call& call, Destination& to, const workbench::Needs& needs) {
  std::map<workbench::Proposal, int> proposals = needs.proposals(to.known());
  std::erase_if(proposals, [&](const auto& one) {
    return to.recorded(Brought::proposal, describe_proposal(one.first)).has_value();
  });
  if (proposals.empty()) co_return;
  terminal::print(
      "\nCommands run in a sandbox here. Past work and cron jobs suggest these folders and standing rules:\n");
  for (const auto& [proposal, uses] : proposals)
    terminal::print(fmt::format("  {} (seen {})\n", describe_proposal(proposal),
                                uses == 1 ? "once" : fmt::format("{} times", uses)));
  if (!agrees(call, "--yes", "Allow all of them?")) co_return;
  co_await to.commit([&](store::Transaction& tx) {
    for (const auto& [proposal, uses] : proposals) {
      workbench::grant(tx, proposal, "import");
      to.record(tx, Brought::proposal, describe_proposal(proposal));
    }
  });
  terminal::print("Allowed. `crewd grants` and `crewd rules` list and revoke them.\n");
}

void offer_skills(const terminal::Call& call, const config::Snapshot& config) {
  if (const auto installed = skills_in(config.paths.state / "skills"); !installed.empty())
    terminal::print_field("Skills", "used where they are: " + join(installed, ", "));
  const fs::path folder = bundled_skills(config);
  const fs::path link = tools::bundled_skills_link(config.paths);
  std::error_code absent;
  if (folder.empty() || fs::read_symlink(link, absent) == folder) return;
  terminal::print(
      fmt::format("\nOpenClaw came with these skills, in {}:\n  {}\n", folder.string(), join(skills_in(folder), ", ")));
  if (!agrees(call, "--yes", "Use those whose programs are installed?")) return;
  fs::remove(link);
  fs::create_directory_symlink(folder, link);
  terminal::print("Linked. `crewd skills list` shows which are ready.\n");
}

Result<> offer_unrestricted_exec(const terminal::Call& call, const config::Snapshot& config) {
  const auto sandboxed = [](const auto& one) { return one.second.exec == config::ExecMode::sandbox; };
  const fs::path marker = config::unrestricted_exec_file(config.paths);
  if (fs::exists(marker) || std::ranges::none_of(config.autonomies->by_agent, sandboxed)) return {};
  terminal::print(
      "\nOpenClaw runs commands unrestricted by default: with your files, credentials and network. To keep that,\n"
      "at the risk that a page or message which an agent reads can use them too, give --keep-unrestricted-exec.\n");
  if (!agrees(call, "--keep-unrestricted-exec", "Keep unrestricted exec?")) return {};
  auto written =
      write_file(marker, "While this file exists, commands run outside the sandbox unless a setting confines them.\n");
  if (written)
    terminal::print(fmt::format("Kept, for agents that no setting confines. To undo it, delete {} and restart.\n",
                                marker.string()));
  return written;
}

}  // namespace crewd::importer
