#include "crewd/workbench/sandbox_trial.hpp"

#include <cstdlib>

#include <unistd.h>

#include "crewd/workbench/layout.hpp"

namespace crewd::workbench {
namespace {

// These use only the shell's own commands, so they need no PATH.
constexpr const char* made_up_home_script =
    R"(cd "$1" && read -r line <note && echo "$line" >copy || exit; )"
    R"(if (read -r line <../private) 2>/dev/null; then echo it does not hide private files; exit 1; fi; echo ready)";
constexpr const char* real_workspace_script = R"(cd "$1" && { read -r line; echo ready; } <"$2")";

Result<std::unique_ptr<TrialFolder>> make_trial_folder(fs::path parent) {
  std::error_code error;
  if (parent.empty()) parent = fs::temp_directory_path(error);
  if (error) return fail("there is no temporary folder: {}", error.message());
  if (const Result<> made = make_private_folder(parent); !made) return std::unexpected(made.error());
  std::string name = fs::canonical(parent, error) / "crewd-trial-XXXXXX";
  if (error || ::mkdtemp(name.data()) == nullptr) return system_failure(parent);
  return std::make_unique<TrialFolder>(name);
}

Result<SandboxTrial> trial_within(const permissions::Boundary& boundary, std::unique_ptr<TrialFolder> folder,
                                  const char* script, const fs::path& file = {}) {
  const permissions::AgentScratch scratch(config::Paths::from({{"HOME", folder->path}}), "trial");
  Result<> made = make_private_folder(scratch.temporary());
  if (made) made = make_private_folder(scratch.cache());
  if (made) made = make_private_folder(scratch.settings());
  if (!made) return std::unexpected(made.error());
  const Result<SandboxLayout> layout = layout_for(boundary, scratch, false);
  if (!layout) return std::unexpected(layout.error());
  Launch launch{.command = {"/bin/sh", "-c", script, "sh", boundary.workspace(), file}, .directory = "/"};
  return SandboxTrial{native_sandbox()->confine(std::move(launch), *layout, false).command, std::move(folder)};
}

}  // namespace

TrialFolder::~TrialFolder() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

Result<SandboxTrial> sandbox_trial(const fs::path& parent) {
  auto home = make_trial_folder(parent);
  if (!home) return std::unexpected(home.error());
  const fs::path state = (*home)->path / ".openclaw";
  for (const char* file : {"private", "workspace/note"}) {
    if (const Result<> written = write_file(state / file, "text\n"); !written) return std::unexpected(written.error());
  }
  permissions::Boundary boundary(state / "workspace", (*home)->path);
  boundary.hide(state);
  boundary.add(boundary.workspace(), permissions::Access::write);
  return trial_within(boundary, std::move(*home), made_up_home_script);
}

Result<SandboxTrial> workspace_trial(const config::Snapshot& config, const fs::path& workspace, const fs::path& file) {
  auto folder = make_trial_folder({});
  if (!folder) return std::unexpected(folder.error());
  permissions::Boundary boundary(workspace, config.paths.home);
  permissions::hide_what_is_private(boundary, config);
  boundary.add(boundary.workspace(), permissions::Access::read);
  return trial_within(boundary, std::move(*folder), real_workspace_script, file);
}

std::string sandbox_repair() { return native_sandbox()->repair(); }

}  // namespace crewd::workbench
