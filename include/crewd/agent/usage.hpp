// What models have cost. The totals are kept as calls are recorded, so no question reads the calls themselves.
// These are free functions over the database, so that listings can call them while the daemon is stopped.
#pragma once

#include <string>
#include <vector>

#include "crewd/agent/sessions.hpp"

namespace crewd::agent {

/// Comes after schema().
[[nodiscard]] store::Schema usage_schema();

struct UsageRow {
  std::string name;  ///< An agent's id, a day in the host's time zone, or a session's key.
  Totals totals;
  std::int64_t unattended_tokens = 0;  ///< For work that no person started.
};

struct UsageQuery {
  std::string agent;  ///< Empty for all.
  std::string since;  ///< The first day, as "2027-01-02"; empty for all time.
  int limit = -1;
};

/// The largest spender first.
[[nodiscard]] std::vector<UsageRow> usage_by_agent(store::Database& db, const UsageQuery& query);
/// The latest first.
[[nodiscard]] std::vector<UsageRow> usage_by_day(store::Database& db, const UsageQuery& query);
/// The latest first. Each row covers the whole life of a session that was active since that day.
[[nodiscard]] std::vector<UsageRow> usage_by_session(store::Database& db, const UsageQuery& query);

struct RequestCost {
  std::int64_t tokens = 0;
  double dollars = 0;
  std::int64_t unpriced_tokens = 0;
};

/// Of all the work whose work::payer_of() this is.
[[nodiscard]] RequestCost cost_of_request(store::Database& db, std::int64_t payer);

}  // namespace crewd::agent
