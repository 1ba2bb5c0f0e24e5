// Reading the records. Every call blocks.
#pragma once

#include "crewd/base/files.hpp"
#include "crewd/undo/history.hpp"

namespace crewd::undo {

[[nodiscard]] std::vector<TurnChanges> read_changes(const fs::path& home, std::string_view task);
[[nodiscard]] Result<FileVersions> read_versions(const fs::path& home, std::string_view id, const fs::path& folder,
                                                 std::string_view path);

}  // namespace crewd::undo
