// What the verbs that set crewd up have in common.
#pragma once

#include <memory>

#include "crewd/config/draft.hpp"
#include "crewd/net/http.hpp"
#include "crewd/terminal/call.hpp"

namespace crewd::setup {

[[nodiscard]] Option dry_run_option();
[[nodiscard]] Result<config::Draft, terminal::Exit> open_draft(const terminal::Call& call);
/// One hunk for each step, with secrets masked.
void print_diff(const config::Draft& draft);
/// Checks the draft, and saves it or with --dry-run shows it.
terminal::Outcome finish_draft(const terminal::Call& call, const config::Draft& draft);

/// A client with the proxy and certificates that the gateway would use. It also turns the log off, since these verbs
/// say in their own words what they find.
[[nodiscard]] std::unique_ptr<net::Client> client_for_checks(const config::Snapshot& config);

}  // namespace crewd::setup
