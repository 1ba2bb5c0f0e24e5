#include "crewd/agent/role_files.hpp"

#include <algorithm>
#include <set>

#include <glob.h>

#include "crewd/base/text.hpp"
#include "crewd/base/words.hpp"
#include "crewd/phrases/turns.hpp"

namespace crewd::agent {
namespace {

constexpr std::size_t largest_role_file = std::size_t{2} << 20;

Result<std::string> read_through_link(const fs::path& link, std::size_t limit, const LinkCheck& check) {
  std::error_code error;
  const fs::path target = fs::canonical(link, error);
  if (error) return phrases::dead_link.error(link.string(), error.message());
  if (const Result<> allowed = check(link, target); !allowed) return std::unexpected(allowed.error());
  return read_beneath(target.root_path(), target.relative_path(), limit, Links::refused);
}

/// A workspace that the config does not name is made when it is first needed.
Result<> check_workspace(const config::Agent& agent) {
  std::error_code error;
  const bool unused = fs::symlink_status(agent.workspace, error).type() == fs::file_type::not_found;
  const fs::path& needed = unused ? agent.named_folder : agent.workspace;
  if (needed.empty() || fs::is_directory(needed, error)) return {};
  return phrases::workspace_missing.error(needed.string(), error ? error.message() : "it is not a folder");
}

/// The role files in a workspace's folders that match one of the patterns.
std::set<std::string> extra_role_files(const fs::path& workspace, std::span<const std::string> patterns) {
  std::string root;
  for (const char c : workspace.native())
    root += std::string_view("*?[\\").contains(c) ? std::string{'\\', c} : std::string{c};
  std::set<std::string> names;
  for (const std::string& pattern : patterns) {
    glob_t found{};
    ::glob(fmt::format("{}/{}", root, pattern).c_str(), 0, nullptr,
           &found);  // NOLINT(concurrency-mt-unsafe): one thread.
    for (const char* path : std::span(found.gl_pathv, found.gl_pathc)) {
      const fs::path name = fs::path(path).lexically_normal().lexically_relative(workspace);
      if (name.has_parent_path() && std::ranges::count(rule_files, name.filename().native()) > 0) names.insert(name);
    }
    ::globfree(&found);
  }
  return names;
}

class RoleReader {
 public:
  RoleReader(const config::Agent& agent, const config::Turns& limits, const LinkCheck& check, RoleFiles& files)
      : agent_(agent), limits_(limits), check_(check), files_(files), left_(limits.max_prompt_chars) {}

  /// Under its name as a heading; empty when there is nothing in it.
  Result<std::string> section(const std::string& name) {
    const auto bytes = read_workspace_file(agent_.workspace, name, largest_role_file, check_);
    if (!bytes) return fail("{}.", bytes.error().message);
    const Result<std::string> text = as_text(bytes->value_or(""));
    if (!text) return fail("{}: {}.", (agent_.workspace / name).string(), text.error().message);
    const std::string_view content = trim(*text);
    if (content.empty()) return "";
    const std::size_t characters = count_characters(content);
    const std::size_t shown = std::min({characters, limits_.max_file_chars, left_});
    if (shown < characters) warn_of_cut(name, characters, shown);
    left_ -= shown;
    return fmt::format("## {}\n{}\n\n", name, abridge(content, content.size() * shown / characters));
  }

 private:
  void warn_of_cut(const std::string& name, std::size_t characters, std::size_t shown) {
    const char* limit = shown == limits_.max_file_chars ? "bootstrapMaxChars" : "bootstrapTotalMaxChars";
    files_.warnings.push_back({name, phrases::role_file_cut(name, agent_.id, characters - shown, characters, limit)});
  }

  const config::Agent& agent_;
  const config::Turns& limits_;
  const LinkCheck& check_;
  RoleFiles& files_;
  std::size_t left_;
};

}  // namespace

Result<std::optional<std::string>> read_workspace_file(const fs::path& workspace, const std::string& name,
                                                       std::size_t limit, const LinkCheck& check) {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(workspace / name, error);
  if (status.type() == fs::file_type::not_found) return std::nullopt;
  Result<std::string> bytes = read_beneath(workspace, name, limit);
  if (!bytes && check && fs::is_symlink(status)) bytes = read_through_link(workspace / name, limit, check);
  if (!bytes) return std::unexpected(bytes.error());
  return std::optional(std::move(*bytes));
}

Result<RoleFiles> read_role_files(const config::Agent& agent, const config::Turns& limits, RoleScope scope,
                                  const LinkCheck& check, std::span<const std::string> extra_patterns) {
  const auto refusal = [&](const Error& cause) { return phrases::rules_unreadable.error(agent.id, cause.message); };
  if (const Result<> present = check_workspace(agent); !present) return refusal(present.error());
  RoleFiles files;
  if (std::error_code error; !agent.named_folder.empty() && !fs::exists(agent.workspace, error)) {
    files.warnings.push_back({"SOUL.md", phrases::no_rules_yet(agent.id, agent.workspace.string())});
  }
  RoleReader reader(agent, limits, check, files);
  for (const std::string name : rule_files) {
    if (scope == RoleScope::subagent && name != "AGENTS.md" && name != "TOOLS.md") continue;
    if (scope == RoleScope::visitor && name == "USER.md") continue;
    const Result<std::string> section = reader.section(name);
    if (!section) return refusal(section.error());
    files.rules += *section;
  }
  for (const std::string& name : extra_role_files(agent.workspace, extra_patterns)) {
    if (scope == RoleScope::visitor || (scope == RoleScope::subagent && !name.ends_with("/AGENTS.md"))) continue;
    const Result<std::string> section = reader.section(name);
    if (!section) files.warnings.push_back({name, phrases::works_without(agent.id, name, section.error().message)});
    files.rules += section.value_or("");
  }
  if (scope != RoleScope::whole) return files;
  // It holds no rules, and an agent that has spoilt it must be able to mend it.
  const Result<std::string> memory = reader.section(memory_file);
  if (memory) {
    files.memory = *memory;
  } else {
    files.memory = fmt::format("## {}\nIt could not be read: {}\n\n", memory_file, memory.error().message);
    files.warnings.push_back({memory_file, phrases::works_without_memory(agent.id, memory.error().message)});
  }
  return files;
}

}  // namespace crewd::agent
