// The `browser` tool: a Chromium in each session's workbench, from its first page until it is idle.
// Use from the event loop only.
#pragma once

#include <memory>

#include "crewd/permissions/ladder.hpp"
#include "crewd/tools/senses.hpp"
#include "crewd/workbench/browser_host.hpp"

namespace crewd::browser {

struct Needs {
  Scope& scope;
  Clock& clock;
  store::Database& db;
  permissions::Ladder& ladder;
  workbench::BrowserHost& host;
  tools::Senses& senses;
};

[[nodiscard]] std::shared_ptr<agent::Tool> make_tool(const Needs& needs);

}  // namespace crewd::browser
