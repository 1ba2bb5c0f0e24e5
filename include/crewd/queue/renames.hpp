// Accounts that have been renamed in the config. Replies, tasks and timers keep the name that they were stored with,
// and it is translated where it is used. Use from the database's thread only.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "crewd/config/snapshot.hpp"
#include "crewd/store/writer.hpp"

namespace crewd::queue {

void record_rename(store::Transaction& tx, std::string_view former, std::string_view account);

/// `account` itself, unless the config no longer has it and its bot has since connected under another name.
[[nodiscard]] std::string current_name(store::Database& db, const config::Snapshot& config, std::string account);
/// Every name whose current_name() is `account`.
[[nodiscard]] std::vector<std::string> stored_names(store::Database& db, const config::Snapshot& config,
                                                    std::string_view account);

}  // namespace crewd::queue
