// What a sandboxed command sees: its boundary, the system, and the toolchains under the home folder.
#pragma once

#include "crewd/permissions/scratch.hpp"
#include "crewd/workbench/sandbox.hpp"

namespace crewd::workbench {

/// Only what is needed to run a program.
[[nodiscard]] SandboxLayout system_layout(bool network);

/// Creates whatever must exist to be mounted on.
[[nodiscard]] Result<SandboxLayout> layout_for(const permissions::Boundary& boundary,
                                               const permissions::AgentScratch& scratch, bool network);

/// The folders of `path` that the layout shows and no command can write, then the usual ones.
[[nodiscard]] std::string search_path_within(const SandboxLayout& layout, std::string_view path, const fs::path& home);

}  // namespace crewd::workbench
