#include "crewd/agent/usage.hpp"

#include "crewd/agent/budgets.hpp"

namespace crewd::agent {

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
#define CREWD_SUM_DAYS                                                                               \
  "sum(calls) AS calls, sum(input) AS input, sum(output) AS output, sum(cache_read) AS cache_read, " \
  "sum(cache_write) AS cache_write, sum(cost) AS cost, sum(unpriced) AS unpriced_tokens, "           \
  "sum(unattended) AS unattended_tokens, 0 AS work "                                                 \
  "FROM usage_by_day WHERE day >= ? AND ? IN ('', agent) "
#define CREWD_SUM_CALLS                                                                                        \
  "count(*) AS calls, sum(input) AS input, sum(output) AS output, sum(cache_read) AS cache_read, "             \
  "sum(cache_write) AS cache_write, sum(cost) AS cost, sum(iif(cost IS NULL, tokens, 0)) AS unpriced_tokens, " \
  "sum(iif(attended, 0, tokens)) AS unattended_tokens "                                                        \
  "FROM (SELECT *, input + output + cache_read + cache_write AS tokens FROM model_calls "                      \
  "      WHERE at >= coalesce(strftime('%s', ?, 'utc') * 1000, 0) AND ? IN ('', agent)) AS call "
#define CREWD_DEAREST_FIRST " ORDER BY total(cost) DESC, sum(input + output + cache_read + cache_write) DESC LIMIT ?"

BOOST_DESCRIBE_STRUCT(UsageRow, (), (name, totals, unattended_tokens, work))
BOOST_DESCRIBE_STRUCT(RequestCost, (), (tokens, dollars, unpriced_tokens))

store::Schema usage_schema() {
  return {
      "agent.usage",
      {"CREATE TABLE usage_by_day (day TEXT, agent TEXT, attended INTEGER, " CREWD_USAGE_COLUMNS
       ", unattended INTEGER, PRIMARY KEY (day, agent, attended)) WITHOUT ROWID;"
       "CREATE TABLE usage_by_session (session INTEGER PRIMARY KEY, " CREWD_USAGE_COLUMNS ", unattended INTEGER);"
       "CREATE TRIGGER count_usage AFTER INSERT ON model_calls BEGIN"
       "  INSERT INTO usage_by_day VALUES (date(new.at / 1000, 'unixepoch', 'localtime'), new.agent, "
       "new.attended, " CREWD_USAGE_OF_CALL ", " CREWD_UNATTENDED_TOKENS ") ON CONFLICT DO UPDATE SET " CREWD_ADD_CALL
       ";"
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
       " END;",
       "CREATE TABLE usage_by_payer (payer INTEGER PRIMARY KEY, tokens INTEGER, cost REAL, unpriced INTEGER);"
       "CREATE TRIGGER count_for_payer AFTER INSERT ON model_calls WHEN new.payer != 0 BEGIN"
       "  INSERT INTO usage_by_payer VALUES (new.payer, new.input + new.output + new.cache_read + new.cache_write, "
       "coalesce(new.cost, 0), " CREWD_UNPRICED_TOKENS ") ON CONFLICT DO UPDATE SET "
       "tokens = tokens + excluded.tokens, cost = cost + excluded.cost, unpriced = unpriced + excluded.unpriced; END;"
       "CREATE TRIGGER prune_payer AFTER DELETE ON work BEGIN DELETE FROM usage_by_payer WHERE payer = old.id; END;"}};
}

RequestCost cost_of_request(store::Database& db, std::int64_t payer) {
  return db
      .first<RequestCost>(
          "SELECT tokens, cost AS dollars, unpriced AS unpriced_tokens FROM usage_by_payer WHERE payer = ?", {payer})
      .value_or(RequestCost{});
}

RequestCost cost_of_part(store::Database& db, std::int64_t payer, std::int64_t session) {
  const char* sql =
      R"(SELECT sum(used) AS tokens, total(cost) AS dollars, sum(iif(cost IS NULL, used, 0)) AS unpriced_tokens
    FROM (SELECT cost, input + output + cache_read + cache_write AS used FROM model_calls WHERE session = ? AND payer = ?))";
  return db.first<RequestCost>(sql, {session, payer}).value();
}

std::vector<UsageRow> usage_by_agent(store::Database& db, const UsageQuery& query) {
  return db.all<UsageRow>("SELECT agent AS name, " CREWD_SUM_DAYS "GROUP BY agent" CREWD_DEAREST_FIRST,
                          {query.since, query.agent, query.limit});
}

std::vector<UsageRow> usage_by_model(store::Database& db, const UsageQuery& query) {
  return db.all<UsageRow>("SELECT model AS name, 0 AS work, " CREWD_SUM_CALLS "GROUP BY model" CREWD_DEAREST_FIRST,
                          {query.since, query.agent, query.limit});
}

std::vector<UsageRow> usage_by_request(store::Database& db, const UsageQuery& query) {
  // Beside min(), SQLite takes the other columns from the row that it chose.
  return db.all<UsageRow>(
      "SELECT (SELECT key FROM sessions WHERE id = call.session) AS name, min(call.id), "
      "coalesce(nullif(top.parent, 0), top.id, 0) AS work, " CREWD_SUM_CALLS
      "LEFT JOIN work AS top ON top.id = payer "
      "GROUP BY coalesce(nullif(top.parent, 0), nullif(payer, 0), -call.session)" CREWD_DEAREST_FIRST,
      {query.since, query.agent, query.limit});
}

UsageRow total_usage(store::Database& db, const UsageQuery& query) {
  return db.first<UsageRow>("SELECT '' AS name, " CREWD_SUM_DAYS, {query.since, query.agent}).value();
}

std::vector<UsageRow> usage_by_day(store::Database& db, const UsageQuery& query) {
  return db.all<UsageRow>("SELECT day AS name, " CREWD_SUM_DAYS "GROUP BY day ORDER BY day DESC LIMIT ?",
                          {query.since, query.agent, query.limit});
}

std::vector<UsageRow> usage_by_session(store::Database& db, const UsageQuery& query) {
  return db.all<UsageRow>(
      R"(SELECT key AS name, usage_by_session.*, unpriced AS unpriced_tokens, unattended AS unattended_tokens,
           0 AS work
         FROM sessions CROSS JOIN usage_by_session ON session = id
         WHERE updated_at >= coalesce(strftime('%s', ?, 'utc') * 1000, 0) AND ? IN ('', agent)
         ORDER BY cost DESC, input + output + cache_read + cache_write DESC LIMIT ?)",
      {query.since, query.agent, query.limit});
}

bool is_for_person(store::Database& db, const Turn& turn) {
  if (turn.attended()) return true;
  const queue::Item& wake = turn.first();
  if (wake.origin == queue::Origin::outside_bot || (wake.hops == 0 && wake.sender.empty())) return false;
  return work::is_for_person(db, wake.work);
}

}  // namespace crewd::agent
