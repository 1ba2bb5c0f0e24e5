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

/// Differs whenever a running sandbox would show something other than a new one with this layout. A mount stays with
/// its folder, so one that has been deleted and made again, or a hidden file that has been saved anew, is a change.
[[nodiscard]] std::string view_of(const SandboxLayout& layout, const permissions::Boundary& boundary);

/// The folders of `path` that the layout shows and no command can write, then the usual ones.
[[nodiscard]] std::string search_path_within(const SandboxLayout& layout, std::string_view path, const fs::path& home);

}  // namespace crewd::workbench
