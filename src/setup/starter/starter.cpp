#include "crewd/setup/starter.hpp"

#include <span>

#include <nlohmann/json.hpp>

#include "crewd/base/embedded.hpp"
#include "crewd/base/files.hpp"
#include "crewd/base/json.hpp"
#include "crewd/base/text.hpp"
#include "crewd/platform/adapter.hpp"

#include "../roster/entries.hpp"

namespace crewd::setup {

std::span<const EmbeddedFile> starter_files();

namespace {

constexpr const char* lead_agent = "cos";

constexpr const char* config_template =
    R"(// crewd's configuration, in OpenClaw's format. A saved edit takes effect at once; `crewd config validate` checks it.
{
  gateway: { mode: "local" },
@providers@
  agents: {
    ownership: "explicit",
    defaults: {
      // "provider/model". The key comes from the environment, or from a .env file in the state folder.
      model: { primary: @model@ },
      // Answers whatever no binding claims.
      systemAgent: { agentId: @lead@ },
    },
    // An agent's id gives it its role, and with that whom it may hand work to. crewd.json can change both.
    entries: {
@entries@    },
  },

@chat@}
)";

std::string json_string(std::string_view text) { return to_text(Json(text)); }

/// Each workspace that has a SOUL.md, named by that file's title.
std::vector<StarterMember> starter_members() {
  std::vector<StarterMember> members;
  for (const EmbeddedFile& file : starter_files()) {
    const auto parts = split(file.path, '/');
    if (parts.size() != 3 || parts[0] != "workspaces" || parts[2] != "SOUL.md") continue;
    const std::string_view title = file.content.substr(0, file.content.find('\n'));
    members.insert(parts[1] == lead_agent ? members.begin() : members.end(),
                   {std::string(parts[1]), std::string(title.starts_with("# ") ? trim(title.substr(2)) : parts[1])});
  }
  return members;
}

fs::path destination_of(const config::Paths& paths, std::string_view path) {
  const auto parts = split(path, '/');
  if (parts[0] != "workspaces") return paths.state / path;
  return starter_workspace(paths, parts.at(1)) / fs::path(path).lexically_relative(fs::path(parts[0]) / parts[1]);
}

std::string providers_text(const ModelChoice& model) {
  if (model.ollama_url.empty()) return {};
  return fmt::format(R"(
  models: {{
    providers: {{
      ollama: {{ baseUrl: {0}, api: "ollama", models: [{{ id: {1}, name: {1} }}] }},
    }},
  }},
)",
                     json_string(model.ollama_url), json_string(model.ref.substr(model.ref.find('/') + 1)));
}

std::string config_text(const config::Paths& paths, const ModelChoice& model, std::span<const StarterMember> members) {
  std::string entries;
  for (const auto& [id, name] : members) {
    entries += fmt::format("      {}: {{ name: {}, workspace: {} }},\n", json_string(id), json_string(name),
                           json_string(written_path(paths, starter_workspace(paths, id))));
  }
  std::string text = replace_all(config_template, "@lead@", json_string(members.front().id));
  text = replace_all(text, "@providers@", providers_text(model));
  text = replace_all(text, "@model@", json_string(model.ref));
  text = replace_all(text, "@chat@", platform::adapter_of(config::platforms().front()).config_example());
  return replace_all(text, "@entries@", entries);
}

}  // namespace

fs::path starter_workspace(const config::Paths& paths, std::string_view id) {
  return paths.state / fmt::format("workspace-{}", id);
}

Result<> write_if_absent(const fs::path& path, std::string_view content) {
  std::error_code reported_by_the_write;
  if (fs::exists(fs::symlink_status(path, reported_by_the_write))) return {};
  return write_file(path, content);
}

std::vector<std::string> starter_roles() {
  std::vector<std::string> roles;
  for (StarterMember& member : starter_members()) roles.push_back(std::move(member.id));
  return roles;
}

Result<> install_starter_role(std::string_view role, const fs::path& workspace) {
  const std::string folder = fmt::format("workspaces/{}/", role);
  for (const EmbeddedFile& file : starter_files()) {
    if (!file.path.starts_with(folder)) continue;
    CREWD_TRY(write_if_absent(workspace / file.path.substr(folder.size()), file.content));
  }
  return {};
}

Result<std::vector<std::string>> install_starter_crew(const config::Paths& paths, const ModelChoice& model,
                                                      const std::vector<StarterMember>& others) {
  for (const EmbeddedFile& file : starter_files()) {
    CREWD_TRY(write_if_absent(destination_of(paths, file.path), file.content));
  }
  std::vector<StarterMember> members = starter_members();
  members.insert(members.end(), others.begin(), others.end());
  CREWD_TRY(write_if_absent(paths.config, config_text(paths, model, members)));
  std::vector<std::string> ids;
  for (const StarterMember& member : members) ids.push_back(member.id);
  return ids;
}

}  // namespace crewd::setup
