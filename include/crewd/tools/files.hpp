// `read`, `write`, `edit` and `apply_patch`.
#pragma once

#include <memory>

#include "crewd/permissions/approvals.hpp"
#include "crewd/permissions/boundary.hpp"
#include "crewd/tools/seen_files.hpp"

namespace crewd::tools {

class Senses;

[[nodiscard]] std::shared_ptr<agent::Tool> make_read_tool(const permissions::Boundaries& boundaries,
                                                          permissions::Approvals& approvals, SeenFiles& seen,
                                                          Senses* senses = nullptr);
[[nodiscard]] agent::Tools make_writing_tools(const permissions::Boundaries& boundaries,
                                              permissions::Approvals& approvals, SeenFiles& seen);

}  // namespace crewd::tools
