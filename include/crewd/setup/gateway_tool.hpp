// The `gateway` tool, with which Ops looks after the gateway itself. Use from the event loop only.
#pragma once

#include <memory>

#include "crewd/permissions/approvals.hpp"
#include "crewd/setup/accounts.hpp"

namespace crewd::setup {

[[nodiscard]] std::shared_ptr<agent::Tool> make_gateway_tool(store::Database& db, net::Client& http,
                                                             permissions::Approvals& approvals, StatusSource status);

}  // namespace crewd::setup
