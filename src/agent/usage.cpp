#include "crewd/agent/usage.hpp"

#include "crewd/agent/budgets.hpp"

namespace crewd::agent {
namespace {

#define CREWD_USAGE_COLUMNS \
  "calls INTEGER, input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER, cost REAL"
#define CREWD_USAGE_OF_CALL "1, new.input, new.output, new.cache_read, new.cache_write, new.cost"
#define CREWD_ADD_CALL                                                                      \
  "calls = calls + 1, input = input + new.input, output = output + new.output, "            \
  "cache_read = cache_read + new.cache_read, cache_write = cache_write + new.cache_write, " \
  "cost = coalesce(cost + new.cost, cost, new.cost), unattended = unattended + excluded.unattended"
#define CREWD_UNATTENDED_TOKENS "iif(new.attended, 0, new.input + new.output + new.cache_read + new.cache_write)"
#define CREWD_UNPRICED_TOKENS "iif(new.cost IS NULL, new.input + new.output + new.cache_read + new.cache_write, 0)"
#define CREWD_COUNT_CALL                                                      \
  CREWD_USAGE_OF_CALL ", " CREWD_UNATTENDED_TOKENS ", " CREWD_UNPRICED_TOKENS \
                      ") ON CONFLICT DO UPDATE SET " CREWD_ADD_CALL ", unpriced = unpriced + excluded.unpriced;"
#define CREWD_SUM_DAYS                                                                                                 \
  "sum(calls), sum(input), sum(output), sum(cache_read), sum(cache_write), sum(cost), sum(unpriced), sum(unattended) " \
  "FROM usage_by_day WHERE day >= ? AND ? IN ('', agent) "

UsageRow read_usage(const store::Rows& row) {
  return {row.text(0),
          {row.integer(1),
           {row.integer(2), row.integer(3), row.integer(4), row.integer(5)},
           row.is_null(6) ? std::nullopt : std::optional(row.real(6)),
           row.integer(7)},
          row.integer(8)};
}

}  // namespace

store::Schema usage_schema() {
  return {"agent.usage",
          {"CREATE TABLE usage_by_day (day TEXT, agent TEXT, attended INTEGER, " CREWD_USAGE_COLUMNS
           ", unattended INTEGER, PRIMARY KEY (day, agent, attended)) WITHOUT ROWID;"
           "CREATE TABLE usage_by_session (session INTEGER PRIMARY KEY, " CREWD_USAGE_COLUMNS ", unattended INTEGER);"
           "CREATE TRIGGER count_usage AFTER INSERT ON model_calls BEGIN"
           "  INSERT INTO usage_by_day VALUES (date(new.at / 1000, 'unixepoch', 'localtime'), new.agent, "
           "new.attended, " CREWD_USAGE_OF_CALL ", " CREWD_UNATTENDED_TOKENS
           ") ON CONFLICT DO UPDATE SET " CREWD_ADD_CALL ";"
           "  INSERT INTO usage_by_session VALUES (new.session, " CREWD_USAGE_OF_CALL ", " CREWD_UNATTENDED_TOKENS
           ") ON CONFLICT DO UPDATE SET " CREWD_ADD_CALL "; END;"
           "CREATE TABLE sponsors (session TEXT PRIMARY KEY, by_person INTEGER NOT NULL) WITHOUT ROWID;",
           "ALTER TABLE usage_by_day ADD unpriced INTEGER NOT NULL DEFAULT 0;"
           "ALTER TABLE usage_by_session ADD unpriced INTEGER NOT NULL DEFAULT 0;"
           "UPDATE usage_by_day SET unpriced = input + output + cache_read + cache_write WHERE cost IS NULL;"
           "UPDATE usage_by_session SET unpriced = input + output + cache_read + cache_write WHERE cost IS NULL;"
           "DROP TRIGGER count_usage;"
           "CREATE TRIGGER count_usage AFTER INSERT ON model_calls BEGIN"
           "  INSERT INTO usage_by_day VALUES (date(new.at / 1000, 'unixepoch', 'localtime'), new.agent, "
           "new.attended, " CREWD_COUNT_CALL "  INSERT INTO usage_by_session VALUES (new.session, " CREWD_COUNT_CALL
           " END;"}};
}

std::vector<UsageRow> usage_by_agent(store::Database& db, const UsageQuery& query) {
  return db
      .query("SELECT agent, " CREWD_SUM_DAYS
             "GROUP BY agent ORDER BY sum(input + output + cache_read + cache_write) DESC LIMIT ?",
             {query.since, query.agent, query.limit})
      .all(read_usage);
}

std::vector<UsageRow> usage_by_day(store::Database& db, const UsageQuery& query) {
  return db
      .query("SELECT day, " CREWD_SUM_DAYS "GROUP BY day ORDER BY day DESC LIMIT ?",
             {query.since, query.agent, query.limit})
      .all(read_usage);
}

std::vector<UsageRow> usage_by_session(store::Database& db, const UsageQuery& query) {
  return db
      .query(R"(SELECT key, calls, input, output, cache_read, cache_write, cost, unpriced, unattended
                FROM sessions CROSS JOIN usage_by_session ON session = id
                WHERE updated_at >= coalesce(strftime('%s', ?, 'utc') * 1000, 0) AND ? IN ('', agent)
                ORDER BY updated_at DESC LIMIT ?)",
             {query.since, query.agent, query.limit})
      .all(read_usage);
}

bool is_for_person(store::Database& db, const Turn& turn) {
  if (turn.attended()) return true;
  const queue::Item& wake = turn.first();
  if (wake.origin == queue::Origin::outside_bot || (wake.hops == 0 && wake.sender.empty())) return false;
  return work::is_for_person(db, wake.work);
}

}  // namespace crewd::agent
