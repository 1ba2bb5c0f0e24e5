// What models have cost. The totals are kept as calls are recorded, so only a question by model or by
// request reads the calls themselves.
// These are free functions over the database, so that listings can call them while the daemon is stopped.
#pragma once

#include <string>
#include <vector>

#include "crewd/agent/sessions.hpp"

namespace crewd::agent {

/// Comes after schema().
[[nodiscard]] store::Schema usage_schema();

struct UsageRow {
  std::string name;  ///< An agent's id, a model, a day in the host's time zone, or a session's key.
  Totals totals;
  std::int64_t unattended_tokens = 0;  ///< For work that no person started.
  std::int64_t work = 0;               ///< By request: the request or the job; 0 once it has been pruned.
};

struct UsageQuery {
  std::string agent;  ///< Empty for all.
  std::string since;  ///< The first day, as "2027-01-02"; empty for all time.
  int limit = -1;
};

/// The dearest first, here and for sessions.
[[nodiscard]] std::vector<UsageRow> usage_by_agent(store::Database& db, const UsageQuery& query);
[[nodiscard]] std::vector<UsageRow> usage_by_model(store::Database& db, const UsageQuery& query);
/// With all the work beneath it. The runs of a job, or the duties of a board task, count as one. A row's name is the
/// session of its first call.
[[nodiscard]] std::vector<UsageRow> usage_by_request(store::Database& db, const UsageQuery& query);
[[nodiscard]] UsageRow total_usage(store::Database& db, const UsageQuery& query);
/// The latest first.
[[nodiscard]] std::vector<UsageRow> usage_by_day(store::Database& db, const UsageQuery& query);
/// Each row covers the whole life of a session that was active since that day.
[[nodiscard]] std::vector<UsageRow> usage_by_session(store::Database& db, const UsageQuery& query);

struct RequestCost {
  std::int64_t tokens = 0;
  double dollars = 0;
  std::int64_t unpriced_tokens = 0;
};

/// Of all the work whose work::payer_of() this is.
[[nodiscard]] RequestCost cost_of_request(store::Database& db, std::int64_t payer);
/// One session's share of that.
[[nodiscard]] RequestCost cost_of_part(store::Database& db, std::int64_t payer, std::int64_t session);

}  // namespace crewd::agent
