// Tokens and cost.
#include "crewd/agent/usage.hpp"

#include <cmath>

#include "crewd/base/text.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/listings/definitions.hpp"

namespace crewd::listings {
namespace {

constexpr int usual_usage_days = 30;
constexpr int most_usage_days = 36'500;

std::optional<double> rounded_to_four(std::optional<double> number) {
  return number ? std::optional(std::round(*number * 1e4) / 1e4) : std::nullopt;
}

std::string cost_text(const agent::Totals& totals) {
  if (!totals.cost) return "unknown";
  return fmt::format("{:.4f}{}", *totals.cost, totals.unpriced_tokens > 0 ? " + unknown" : "");
}

std::vector<Cell> usage_cells(const agent::UsageRow& row) {
  const model::Usage& usage = row.totals.usage;
  const auto hit_rate =
      usage.prompt() == 0 ? std::nullopt
                          : std::optional(static_cast<double>(usage.cache_read) / static_cast<double>(usage.prompt()));
  return {row.name,
          row.totals.calls,
          usage.prompt() + usage.output,
          usage.input,
          usage.output,
          usage.cache_read,
          usage.cache_write,
          rounded_to_four(hit_rate),
          row.unattended_tokens,
          rounded_to_four(row.totals.cost),
          row.totals.unpriced_tokens,
          cost_text(row.totals)};
}

Rows list_usage(store::Database& db, const Arguments& given) {
  const std::string by = given.has("--by") ? lower(given.text("--by")) : "agent";
  if (by != "agent" && by != "day" && by != "task") return misuse("--by takes agent, day or task.");
  const int days = std::min(given.number("--days").value_or(usual_usage_days), most_usage_days);
  const agent::UsageQuery query{.agent = chosen_agent(given),
                                .since = days == 0 ? "" : local_time(system_clock().now() - (days - 1) * 24h, "%F"),
                                .limit = row_limit(given)};
  const std::string subject = by == "task" ? "session" : by;
  Listing listing{.columns = {{subject, subject},
                              {"calls", "calls"},
                              {"tokens", "tokens"},
                              {"input"},
                              {"output", "output"},
                              {"cacheRead"},
                              {"cacheWrite"},
                              {"cacheHitRate", "cache hits"},
                              {"unattendedTokens", "unattended"},
                              {"usd"},
                              {"unpricedTokens"},
                              {"cost", "usd"}},
                  .when_empty = "No model calls in that time. --days 0 shows all time."};
  if (by == "task") listing.columns.push_back({"title", "task"});
  const auto totals = by == "agent" ? agent::usage_by_agent
                      : by == "day" ? agent::usage_by_day
                                    : agent::usage_by_session;
  for (const agent::UsageRow& row : totals(db, query)) {
    listing.rows.push_back(usage_cells(row));
    if (by == "task")
      listing.rows.back().emplace_back(crew::latest_task(db, row.name).value_or(crew::TaskRecord{}).title);
  }
  return listing;
}

}  // namespace

Definition usage() {
  return {"usage",
          "Show tokens, cost and the cache hit rate",
          {{"--by", "agent (the default), day or task", Takes::text},
           agent_option(),
           {"--days", "How many days, today included: 30 unless given, and 0 for all", Takes::number},
           limit_option()},
          list_usage};
}

}  // namespace crewd::listings
