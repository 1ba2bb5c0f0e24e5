// The memory files of a workspace. These block, and are safe on any thread.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/files.hpp"
#include "crewd/config/senses.hpp"
#include "crewd/store/file_index.hpp"

namespace crewd::tools {

struct Passage {
  std::int64_t first_line = 0;
  std::int64_t last_line = 0;
  std::string text;
};

using Extras = std::span<const config::ExtraNotes>;

/// By their paths in the workspace, and the extra ones by their absolute paths.
[[nodiscard]] store::FileStamps list_notes(const fs::path& workspace, Extras extras = {});
[[nodiscard]] Result<std::string> read_note(const fs::path& workspace, const fs::path& name, Extras extras);
/// Pieces of about a paragraph. A heading starts a new one.
[[nodiscard]] std::vector<Passage> split_passages(std::string_view text);

}  // namespace crewd::tools
