// Its files: config.yaml and the prompts.
#include "installation.hpp"

#include <yaml-cpp/yaml.h>

#include "crewd/base/secrets.hpp"

#include "../source.hpp"

namespace crewd::importer::moss {
namespace {

constexpr std::size_t largest_config = std::size_t{1} << 20;
constexpr std::size_t largest_prompt = 64 * 1024;

bool is_file(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent);
}

std::string setting(const YAML::Node& root, const char* section, const char* key) {
  if (!root.IsMap() || !root[section] || !root[section].IsMap()) return {};
  return root[section][key].as<std::string>("");
}

Result<> read_settings(const fs::path& file, Installation& found) {
  CREWD_TRY(const auto& bytes, read_file(file, largest_config));
  try {
    const YAML::Node root = YAML::Load(bytes);
    found.project = setting(root, "project", "name");
    found.workspace = setting(root, "workspace", "root");
    found.open_to_registration = lower(setting(root, "agent", "allow_registration")) != "false";
    remember_secret(setting(root, "agent", "registration_token"));
    if (found.database.empty()) found.database = found.folder / setting(root, "database", "path");
  } catch (const YAML::Exception& exception) {
    return fail("{} cannot be read: {}", file.string(), exception.what());
  }
  return {};
}

/// Without its front matter, and the closing section on how to register, which holds the token for that.
std::string_view prompt_body(std::string_view text) {
  constexpr std::string_view fence = "\n---\n";
  if (text.starts_with(fence.substr(1)) && text.contains(fence)) text.remove_prefix(text.find(fence) + fence.size());
  return trim(text.substr(0, text.find("## 🔧 平台对接")));
}

}  // namespace

Result<Installation> find_installation(const fs::path& given) {
  const fs::path path = fs::absolute(given).lexically_normal();
  const bool is_database = is_file(path);
  Installation found{.folder = is_database ? path.parent_path().parent_path() : path,
                     .database = is_database ? path : fs::path()};
  // The second is where its docker-compose.yml keeps it.
  for (const char* name : {"config.yaml", "docker-data/config/config.yaml"}) {
    if (!is_file(found.folder / name)) continue;
    CREWD_TRY(read_settings(found.folder / name, found));
    break;
  }
  // The path in a container's config may be one that only the container has.
  if (!is_file(found.database)) found.database = found.folder / "data/tasks.db";
  if (!is_file(found.database)) {
    return fail("{} has no OpenMOSS database. Name the folder with config.yaml and data/tasks.db, or the database.",
                path.string());
  }
  found.database = found.database.lexically_normal();
  return found;
}

std::vector<Prompt> read_prompts(const Installation& from, Warnings& warnings) {
  std::vector<Prompt> prompts;
  for (const char* kind : {"prompts/templates", "prompts/agents"}) {
    for (const fs::path& file : entries_of(from.folder / kind)) {
      if (file.extension() != ".md") continue;
      const std::string name = "openmoss-" + file.stem().string();
      auto text = read_file(file, largest_prompt);
      if (text) text = as_text(*text);
      if (std::ranges::find(prompts, name, &Prompt::id) != prompts.end()) text = fail("a template has the same name");
      if (text) {
        prompts.push_back({name, mask_secrets(fmt::format("{}\n", prompt_body(*text)))});
      } else {
        warnings.push_back(fmt::format("The prompt {} is left out: {}", file.string(), text.error().message));
      }
    }
  }
  return prompts;
}

}  // namespace crewd::importer::moss
