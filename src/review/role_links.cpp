#include "crewd/review/role_links.hpp"

#include <algorithm>

#include <sys/stat.h>

#include "crewd/base/text.hpp"

namespace crewd::review {
namespace {

/// New each time the link is made, and kept when its folder is moved or restored. Empty for what is no link.
std::string link_identity(const fs::path& link) {
  struct stat status{};
  if (::lstat(link.c_str(), &status) != 0 || !S_ISLNK(status.st_mode)) return {};
#ifdef __APPLE__
  const timespec made = status.st_mtimespec;
#else
  const timespec made = status.st_mtim;
#endif
  std::error_code gone;
  return fmt::format("{}.{} {}", made.tv_sec, made.tv_nsec, fs::read_symlink(link, gone).string());
}

std::vector<std::string> agents_writing(store::Database& db) {
  return db.all<std::string>("SELECT agent FROM crew_watches WHERE calls > 0 OR lingers");
}

bool is_written_in(store::Database& db, const config::Snapshot& config, const fs::path& workspace) {
  return std::ranges::any_of(agents_writing(db), [&](const std::string& id) {
    const config::Agent* writer = config.find_agent(id);
    std::error_code absent;
    return writer == nullptr || fs::equivalent(writer->workspace, workspace, absent);
  });
}

/// Empty text for an agent's link, wherever it has been moved; nothing for a link that is new.
std::optional<std::string> recorded_target(store::Database& db, const fs::path& link, const std::string& identity) {
  return db.first<std::string>("SELECT target FROM crew_role_links WHERE identity = ? AND (path = ? OR target = '')",
                               {identity, link.native()});
}

void record_role_link(store::Transaction& tx, const config::Snapshot& config, const fs::path& link) {
  const std::string identity = link_identity(link);
  if (identity.empty() || recorded_target(tx.db(), link, identity)) return;
  const bool by_agent = is_written_in(tx.db(), config, link.parent_path());
  std::error_code dangling;
  const fs::path target = by_agent ? fs::path() : fs::canonical(link, dangling);
  if (!dangling) tx.run("REPLACE INTO crew_role_links VALUES (?, ?, ?)", {link.native(), identity, target.native()});
}

}  // namespace

void record_role_links(store::Transaction& tx, const config::Snapshot& config) {
  // Every agent's: one may be granted the folder that another's link leads into.
  for (const config::Agent& each : config.agents) {
    for (const char* name : agent::rule_files) record_role_link(tx, config, each.workspace / name);
    for (const char* name : {agent::memory_file, agent::heartbeat_file})
      record_role_link(tx, config, each.workspace / name);
  }
}

agent::LinkCheck role_link_check(store::Database& db) {
  return [&db](const fs::path& link, const fs::path& target) -> Result<> {
    if (lower(target.extension().string()) != ".md")
      return fail("{} is a link, and what it leads to is not a .md file", link.string());
    const std::optional<std::string> recorded = recorded_target(db, link, link_identity(link));
    if (recorded ? *recorded == target.native() : agents_writing(db).empty()) return {};
    return fail(
        "{} is a link to {} that an agent may have made or redirected. If it is yours, remove it and make it again "
        "while no command of the agent's is running",
        link.string(), target.string());
  };
}

}  // namespace crewd::review
