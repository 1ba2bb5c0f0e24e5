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

Row usage_row(const std::string& subject, const agent::UsageRow& row) {
  const model::Usage& usage = row.totals.usage;
  const auto hit_rate =
      usage.prompt() == 0 ? std::nullopt
                          : std::optional(static_cast<double>(usage.cache_read) / static_cast<double>(usage.prompt()));
  return {{subject, subject, row.name},
          {"calls", "calls", row.totals.calls},
          {"tokens", "tokens", usage.prompt() + usage.output},
          {"input", usage.input},
          {"output", "output", usage.output},
          {"cacheRead", usage.cache_read},
          {"cacheWrite", usage.cache_write},
          {"cacheHitRate", "cache hits", rounded_to_four(hit_rate)},
          {"unattendedTokens", "unattended", row.unattended_tokens},
          {"usd", rounded_to_four(row.totals.cost)},
          {"unpricedTokens", row.totals.unpriced_tokens},
          {"cost", "usd", cost_text(row.totals)}};
}

Rows list_usage(store::Database& db, const Arguments& given) {
  const std::string by = given.has("--by") ? lower(given.text("--by")) : "agent";
  if (by != "agent" && by != "day" && by != "task") return misuse("--by takes agent, day or task.");
  const int days = std::min(given.number("--days").value_or(usual_usage_days), most_usage_days);
  const agent::UsageQuery query{.agent = chosen_agent(given),
                                .since = days == 0 ? "" : local_time(system_clock().now() - (days - 1) * 24h, "%F"),
                                .limit = row_limit(given)};
  const std::string subject = by == "task" ? "session" : by;
  Listing listing{"No model calls in that time. --days 0 shows all time."};
  const auto totals = by == "agent" ? agent::usage_by_agent
                      : by == "day" ? agent::usage_by_day
                                    : agent::usage_by_session;
  for (const agent::UsageRow& row : totals(db, query)) {
    listing.rows.push_back(usage_row(subject, row));
    if (by == "task")
      listing.rows.back().emplace_back("title", "task",
                                       crew::latest_task(db, row.name).value_or(crew::TaskRecord{}).title);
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
