// What the verbs that set crewd up have in common.
#pragma once

#include "crewd/config/draft.hpp"
#include "crewd/terminal/call.hpp"

namespace crewd::setup {

[[nodiscard]] Option dry_run_option();
[[nodiscard]] Result<config::Draft, terminal::Exit> open_draft(const terminal::Call& call);
/// One hunk for each step, with secrets masked.
void print_diff(const config::Draft& draft);
/// Checks the draft, and saves it or with --dry-run shows it.
terminal::Outcome finish_draft(const terminal::Call& call, const config::Draft& draft);

}  // namespace crewd::setup
