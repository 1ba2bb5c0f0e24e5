#include "crewd/workbench/proposals.hpp"

#include <algorithm>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/permissions/boundary.hpp"
#include "crewd/permissions/bounded_tool.hpp"
#include "crewd/permissions/grants.hpp"

#include "invocation.hpp"
#include "rules.hpp"

namespace crewd::workbench {
namespace {

constexpr std::size_t most_needs = 10'000;
constexpr std::size_t longest_needed_path = 1000;

/// A rule gives a command the whole network, so only programs that are made to use it get one. Git and the package
/// managers need none.
constexpr std::string_view network_programs =
    "ansible-playbook aws az brew curl dig docker doctl fly flyctl gcloud gh glab gog gsutil helm heroku himalaya http "
    "kubectl mvn mysql mysqldump netlify pg_dump ping psql rclone redis-cli restic rsync scp sftp ssh terraform twine "
    "vercel wget wrangler xurl yt-dlp";
constexpr std::string_view local_verbs = "build check exec fmt run start test vet";
constexpr std::string_view system_folders =
    "/bin /boot /etc /lib /lib64 /sbin /usr /opt/homebrew /System /Library /private/etc";
constexpr std::string_view shared_folders = "/home /mnt /opt /srv /tmp /var /var/tmp /private/tmp /Users /Volumes";

bool uses_network(const SimpleCommand& command) {
  const ProgramCall call = ProgramCall::of(command.words);
  return is_one_of(call.program, network_programs) && !is_one_of(call.subcommand(), local_verbs);
}

/// The top of the repository that a path is in, else its own folder.
fs::path project_folder(const fs::path& path, const fs::path& home) {
  std::error_code ignored;
  fs::path folder = fs::is_directory(path, ignored) ? path : path.parent_path();
  for (fs::path step = folder; step.has_relative_path() && !permissions::is_within(home, step);
       step = step.parent_path()) {
    if (fs::exists(step / ".git", ignored)) return step;
  }
  return folder;
}

/// One yes covers the whole list, so it leaves out more than an owner may grant one by one.
bool is_fit_to_propose(const fs::path& folder, const fs::path& home) {
  const auto holds = [&](std::string_view system) { return permissions::is_within(folder, system); };
  const bool settings =
      permissions::is_within(folder, home) && folder.lexically_relative(home).string().starts_with('.');
  return !settings && !is_one_of(folder.native(), shared_folders) &&
         std::ranges::none_of(split(system_folders, ' '), holds);
}

void propose_folder(const config::Snapshot& config, const std::vector<permissions::Grant>& grants, const Proposal& need,
                    int uses, std::map<Proposal, int>& proposals) {
  if (config.autonomies->of(need.agent).workspace_only) return;
  permissions::Boundary boundary(config.paths.home, config.paths.home);
  permissions::hide_what_is_private(boundary, config);
  const fs::path home = boundary.workspace();
  const auto path = boundary.locate(need.subject);
  if (!path || boundary.holder(*path)) return;
  for (const permissions::Grant& given : grants) {
    if (given.agent == need.agent && given.session.empty() && permissions::is_within(*path, given.subject)) return;
  }
  const fs::path folder =
      permissions::folder_to_grant(boundary, project_folder(*path, home).native(), permissions::Access::read)
          .value_or("");
  if (!folder.empty() && is_fit_to_propose(folder, home)) proposals[{need.agent, need.kind, folder}] += uses;
}

bool is_covered(store::Database& db, const config::Snapshot& config, const Proposal& need) {
  // A rule that an owner has revoked is not proposed again.
  if (db.integer("SELECT 1 FROM standing_rules WHERE agent = ? AND subject = ?", {need.agent, need.subject}) != 0)
    return true;
  if (need.subject.starts_with("gh ") && config.autonomies->of(need.agent).secrets.contains("GH_TOKEN")) return true;
  return coverage_of(parse_command_line(need.subject), config.autonomies->of(need.agent).rules).has_value();
}

}  // namespace

void Needs::note(Proposal proposal) {
  if (uses_.size() < most_needs || uses_.contains(proposal)) ++uses_[std::move(proposal)];
}

void Needs::note_path(const std::string& agent, std::string_view written) {
  const config::Agent* known = config_.find_agent(agent);
  if (!known || written.size() > longest_needed_path || permissions::is_within(written, known->workspace)) return;
  if (written.starts_with('/') || written.starts_with("~/"))
    note({agent, Proposal::Kind::folder, std::string(written)});
}

void Needs::note_command(const std::string& agent, std::string_view command) {
  const CommandLine line = parse_command_line(command);
  for (const SimpleCommand& one : line.commands) {
    for (const ShellWord& word : one.words) note_path(agent, word.text);
    const auto rule = uses_network(one) ? rule_to_offer({.commands = {one}, .plain = line.plain}) : std::nullopt;
    if (rule && mask_secrets(*rule) == *rule && config_.find_agent(agent)) note({agent, Proposal::Kind::rule, *rule});
  }
}

void Needs::note_call(const std::string& agent, std::string_view tool, const Json& arguments) {
  if (!is_one_of(tool, "exec bash read write edit")) return;
  for (const char* key : {"path", "file_path", "workdir"}) note_path(agent, text_at(arguments, key));
  note_command(agent, text_at(arguments, "command"));
}

void Needs::note_text(const std::string& agent, std::string_view text) {
  bool quoted = true;
  for (const std::string_view part : split(text, '`')) {
    quoted = !quoted;
    for (const std::string_view line : lines(part)) {
      if (quoted) {
        note_command(agent, line);
        continue;
      }
      for (const std::string_view word : split(line, ' '))
        note_path(agent, word.substr(0, word.find_last_not_of(".,;:)") + 1));
    }
  }
}

std::map<Proposal, int> Needs::proposals(store::Database& db) const {
  const std::vector<permissions::Grant> grants = permissions::list_grants(db);
  std::map<Proposal, int> proposals;
  for (const auto& [need, uses] : uses_) {
    if (need.kind == Proposal::Kind::folder) {
      propose_folder(config_, grants, need, uses, proposals);
    } else if (config_.autonomies->of(need.agent).exec >= config::ExecMode::sandbox && !is_covered(db, config_, need)) {
      proposals.emplace(need, uses);
    }
  }
  return proposals;
}

void grant(store::Transaction& tx, const Proposal& proposal, std::string_view granted_by) {
  if (proposal.kind == Proposal::Kind::rule)
    return permissions::add_rule(tx, proposal.agent, {permissions::command_allowance, proposal.subject}, granted_by);
  permissions::add_grant(tx,
                         {.agent = proposal.agent, .subject = proposal.subject, .granted_by = std::string(granted_by)});
}

}  // namespace crewd::workbench
