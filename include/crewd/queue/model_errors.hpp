// What a provider said when a turn failed. It may quote the request or name the account, so no thread is told it.
#pragma once

#include <span>

#include "crewd/queue/inbox.hpp"

namespace crewd::queue {

void keep_model_error(store::Transaction& tx, std::span<const Item> wakes, std::string error);
/// Empty when the wake's turn did not fail at a model.
[[nodiscard]] std::string model_error_of(store::Database& db, const Item& wake);

}  // namespace crewd::queue
