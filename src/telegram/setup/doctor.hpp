// What Telegram says of an account's token, its privacy mode and its groups.
#pragma once

#include "crewd/platform/adapter.hpp"

namespace crewd::telegram {

Task<terminal::Findings> examine_account(const config::Snapshot& config, const config::Account& account,
                                         net::Client& http);

}  // namespace crewd::telegram
