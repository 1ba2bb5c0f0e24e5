// The tie between a delegated task and the session that waits for it, as the tree of work has it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "crewd/crew/tasks.hpp"

namespace crewd::crew {

struct Link {
  std::int64_t task = 0;
  work::Id work = 0;
  /// The delegator, and where its answer goes. That is fixed when the work is handed over.
  std::string agent;
  std::string session;
  chat::Address thread;
  /// The closeout that it has been told of.
  std::int64_t reported = 0;

  /// The reports and questions that the delegate's running turn has made ahead of its reply.
  std::string unreported;
  /// That turn has woken the delegator by itself.
  bool told = false;
};

[[nodiscard]] std::optional<Link> find_link(store::Database& db, std::int64_t task);
/// The latest task that the session was handed.
[[nodiscard]] std::optional<TaskRecord> last_delegated(store::Database& db, std::string_view session);
/// Keeps what has been reported and held back.
void save_link(store::Transaction& tx, const Link& link);

}  // namespace crewd::crew
