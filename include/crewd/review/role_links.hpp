// Role files that are links out of their workspace, as into a folder of dotfiles. An agent's commands can make a link
// too, and must not read a file outside its folders that way. So a link is followed only if it appeared while nothing
// of that workspace's agents was writing, and only to the Markdown file that it led to then.
#pragma once

#include "crewd/agent/role_files.hpp"
#include "crewd/store/writer.hpp"

namespace crewd::review {

/// Records who made each link that is new. Call it before a watch opens, and before one closes.
void record_role_links(store::Transaction& tx, const config::Snapshot& config);

/// `db` must outlive the check.
[[nodiscard]] agent::LinkCheck role_link_check(store::Database& db);

}  // namespace crewd::review
