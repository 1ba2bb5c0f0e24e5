// The `gateway` tool, with which Ops looks after the gateway itself. Use from the event loop only.
#pragma once

#include <memory>

#include "crewd/permissions/approvals.hpp"
#include "crewd/platform/accounts.hpp"

namespace crewd::setup {

[[nodiscard]] std::shared_ptr<agent::Tool> make_gateway_tool(store::Database& db, net::Client& http,
                                                             permissions::Approvals& approvals,
                                                             platform::StatusSource status);

}  // namespace crewd::setup
