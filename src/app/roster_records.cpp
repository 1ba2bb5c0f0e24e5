#include "roster_records.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"

namespace crewd::app {
namespace {

/// Columns that hold an agent's id, besides board_members.id.
constexpr auto agent_columns = std::to_array<std::string_view>(
    {"agent", "assignee", "author", "chosen", "member", "orchestrator", "reviewer", "rework_agent", "sender"});

/// The value of `column` under the new id ?2, in place of ?1. A session's key may be part of any other key, or of JSON.
std::string renamed(std::string_view table, const std::string& column) {
  if (std::ranges::count(agent_columns, column) > 0 || (table == "board_members" && column == "id"))
    return fmt::format(R"(iif("{0}" = ?1, ?2, replace("{0}", 'agent:' || ?1 || ':', 'agent:' || ?2 || ':')))", column);
  if (column == "workers" || column == "speakers")
    return fmt::format(R"(replace("{}", json_quote(?1), json_quote(?2)))", column);
  return fmt::format(R"(iif("{0}" IN ('heartbeat:' || ?1, 'job:heartbeat:' || ?1),
      substr("{0}", 1, length("{0}") - length(?1)) || ?2,
      replace(replace(replace("{0}", 'agent:' || ?1 || ':', 'agent:' || ?2 || ':'),
        '"agent":' || json_quote(?1), '"agent":' || json_quote(?2)), '"member":' || json_quote(?1), '"member":' || json_quote(?2))))",
                     column);
}

/// The tables that a successor takes over, and which rows of each. A heartbeat is the config's.
constexpr auto inherited_rows =
    std::to_array<std::pair<const char*, const char*>>({{"sessions", "1"},
                                                        {"followed", "1"},
                                                        {"context_tasks", "1"},
                                                        {"troubles", "1"},
                                                        {"crew_tasks", "state < 3"},
                                                        {"crew_reviews", "decided_at IS NULL"},
                                                        {"approvals", "stage = 0"},
                                                        {"inbox", "finished_at IS NULL"},
                                                        {"crew_jobs", "NOT heartbeat"},
                                                        {"work", "key NOT LIKE 'job:heartbeat:%'"},
                                                        {"timers", "key NOT LIKE 'heartbeat:%'"}});

void rename_rows(store::Transaction& tx, const std::string& table, std::string_view only, const std::string& from,
                 const std::string& to) {
  std::vector<std::string> changes;
  std::vector<std::string> columns;
  for (const std::string& column : tx.db().texts(R"(SELECT name FROM pragma_table_info(?) WHERE upper(type) = 'TEXT'
                                                    AND name != 'text' AND name NOT LIKE '%content')",
                                                 {table})) {
    changes.push_back(fmt::format(R"("{}" = {})", column, renamed(table, column)));
    columns.push_back(fmt::format(R"(instr("{}", ?1))", column));
  }
  if (changes.empty()) return;
  tx.run(fmt::format("UPDATE OR IGNORE {} SET {} WHERE {} AND ({})", table, join(changes, ", "), only,
                     join(columns, " OR ")),
         {from, to});
}

}  // namespace

// Tables are read from SQLite, so a new one takes part by itself. The indexes of files are made anew from the files.
void rename_records(store::Transaction& tx, const std::string& from, const std::string& to) {
  for (const std::string& table : tx.db().texts(R"(SELECT name FROM pragma_table_list WHERE schema = 'main'
      AND type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT LIKE 'memory%'
      AND name NOT IN ('audit', 'transcript', 'decisions', 'crew_known_files', 'crew_lessons', 'indexed_files'))")) {
    rename_rows(tx, table, "1", from, to);
  }
}

void hand_over_records(store::Transaction& tx, const std::string& from, const std::string& to) {
  for (const auto& [table, only] : inherited_rows) rename_rows(tx, table, only, from, to);
}

}  // namespace crewd::app
