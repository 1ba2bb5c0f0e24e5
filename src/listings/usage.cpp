// Tokens and cost.
#include "crewd/agent/usage.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "crewd/base/text.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/listings/definitions.hpp"
#include "crewd/routing/session_key.hpp"
#include "crewd/work/work.hpp"

namespace crewd::listings {
namespace {

constexpr int usual_usage_days = 30;
constexpr int most_usage_days = 36'500;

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

/// Of the work if it is still on record, else of its session's task, else of its thread.
std::string title_for(store::Database& db, const agent::UsageRow& row) {
  constexpr std::size_t longest = 80;
  std::string title = row.work == 0 ? "" : work::title_of(db, row.work);
  if (title.empty()) title = crew::latest_task(db, row.name).value_or(crew::TaskRecord{}).title;
  if (const auto session = title.empty() ? agent::find_session(db, row.name) : std::nullopt)
    title = chat::History(db).title_of(session->address);
  return excerpt(title, longest);
}

struct Grouping {
  std::string_view by;
  const char* subject;
  std::vector<agent::UsageRow> (*rows)(store::Database&, const agent::UsageQuery&);
};

constexpr auto groupings = std::to_array<Grouping>({{"agent", "agent", agent::usage_by_agent},
                                                    {"model", "model", agent::usage_by_model},
                                                    {"day", "day", agent::usage_by_day},
                                                    {"request", "session", agent::usage_by_request},
                                                    {"task", "session", agent::usage_by_session}});

std::string total_line(store::Database& db, const agent::UsageQuery& query) {
  const agent::Totals totals = agent::total_usage(db, query).totals;
  return fmt::format("Total{}: {} calls, {} tokens, usd {}", query.since.empty() ? "" : " since " + query.since,
                     totals.calls, totals.usage.prompt() + totals.usage.output, cost_text(totals));
}

Rows list_usage(store::Database& db, const Arguments& given) {
  const std::string by = given.has("--by") ? lower(given.text("--by")) : "agent";
  const auto* grouping = std::ranges::find(groupings, by, &Grouping::by);
  if (grouping == groupings.end()) return misuse("--by takes agent, model, day, request or task.");
  const int days = std::min(given.number("--days").value_or(usual_usage_days), most_usage_days);
  const int limit = std::min(row_limit(given), std::numeric_limits<int>::max() - 1);
  const agent::UsageQuery query{.agent = chosen_agent(given),
                                .since = days == 0 ? "" : local_time(system_clock().now() - (days - 1) * 24h, "%F"),
                                .limit = limit + 1};
  Listing listing{"No model calls in that time. --days 0 shows all time."};
  const std::vector<agent::UsageRow> found = grouping->rows(db, query);
  for (const agent::UsageRow& each : found | std::views::take(limit)) {
    Row& row = listing.rows.emplace_back(usage_row(grouping->subject, each));
    if (by == "request") row.front() = {"agent", "agent", routing::SessionKey(each.name).agent()};
    if (by == "request") row.emplace_back("session", each.name);
    if (by == "request" || by == "task") row.emplace_back("title", by, title_for(db, each));
  }
  if (!found.empty()) listing.notes.push_back(total_line(db, query));
  if (std::ssize(found) > limit) listing.notes.push_back(fmt::format("There are more: see --by {} --limit N.", by));
  return listing;
}

}  // namespace

Definition usage() {
  return {"usage",
          "Show what the crew has cost, by agent, model and request",
          {{"--by", "agent, model, day, request or task", Takes::text},
           agent_option(),
           {"--days", "How many days, today included: 30 unless given, and 0 for all", Takes::number},
           limit_option()},
          list_usage};
}

}  // namespace crewd::listings
