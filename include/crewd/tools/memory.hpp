// An agent's memory: MEMORY.md and the Markdown files under memory/ in its workspace. Use from the event loop only.
#pragma once

#include "crewd/agent/tool.hpp"
#include "crewd/permissions/boundary.hpp"

namespace crewd::tools {

class Meanings;

/// The search index. The files are the truth, and it follows them when it is searched.
[[nodiscard]] store::Schema memory_schema();

/// Without `meanings`, it goes by words alone.
[[nodiscard]] std::shared_ptr<agent::Tool> make_memory_search(store::Writer& writer, Meanings* meanings = nullptr);
[[nodiscard]] std::shared_ptr<agent::Tool> make_memory_get();

/// Channels are chosen by the owner, so memory is open in them. A DM can be anyone's, and so can a sub-agent's task.
[[nodiscard]] bool memory_is_open(const agent::Session& session);
/// Where the two tools are withheld, as in a stranger's DM, this hides the files from every other tool.
void guard_memory(const agent::Turn& turn, permissions::Boundary& boundary);

}  // namespace crewd::tools
