// Taking the keys out of a backup.
#include <array>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/inspect.hpp"

#include "archive.hpp"

namespace crewd::setup {
namespace {

/// Each index of words, and the rows of it whose text has changed. They are indexed again after a restore.
constexpr auto outdated_words = std::to_array<std::pair<const char*, const char*>>(
    {{"search_messages", "search_messages_waiting"},
     {"search_tasks", "search_tasks_waiting"},
     {"search_closeouts", "search_closeouts_waiting"},
     {"search_transcripts", "search_transcripts_waiting"},
     {"memory_words", "memory_passages WHERE instr(text, 'KEY_NOT_IN_BACKUP')"}});

bool mask_column(store::Database& db, const std::string& table, const std::string& column, bool has_rowid) {
  const std::string key = has_rowid ? "rowid" : fmt::format(R"("{}")", column);
  // A single word in another column than `text` is an id or a path, which ties rows together.
  const std::string select = fmt::format(R"(SELECT CAST({0} AS TEXT), "{1}" FROM copy."{2}" WHERE "{1}" GLOB '{3}')",
                                         key, column, table, column == "text" ? "?*" : R"(*[ "]*)");
  std::vector<std::pair<std::string, std::string>> changed;
  for (store::Rows rows = db.query(select); auto row = rows.next<std::pair<std::string, std::string>>();) {
    if (take_keys_out(row->second)) changed.push_back(std::move(*row));
  }
  const std::string update =
      fmt::format(R"(UPDATE OR REPLACE copy."{}" SET "{}" = ? WHERE {} = ?)", table, column, key);
  for (const auto& [row, text] : changed) std::ignore = db.integer(update, {text, row});
  return !changed.empty();
}

}  // namespace

bool take_keys_out(std::string& text) {
  const std::string masked = mask_secrets(text);
  if (masked == text) return false;
  text = replace_all(masked, config::secret_mask, missing_key);
  return true;
}

void take_keys_out(store::Database& db) {
  bool any = false;
  std::ignore = db.integer("BEGIN");
  for (const auto& [table, column, has_rowid] : db.all<std::tuple<std::string, std::string, bool>>(
           R"(SELECT t.name, c.name, NOT t.wr FROM pragma_table_list AS t, pragma_table_info(t.name, 'copy') AS c
              WHERE t.schema = 'copy' AND t.type = 'table' AND upper(c.type) = 'TEXT')")) {
    any |= mask_column(db, table, column, has_rowid);
  }
  for (const auto& [index, rows] : outdated_words) {
    if (!any || db.integer("SELECT 1 FROM copy.sqlite_schema WHERE name = ?", {index}) == 0) continue;
    std::ignore = db.integer(fmt::format("DELETE FROM {} WHERE rowid IN (SELECT id FROM {})", index, rows));
    std::ignore = db.integer(fmt::format("INSERT INTO {0} ({0}) VALUES ('optimize')", index));
  }
  std::ignore = db.integer("COMMIT");
  // The pages that have become free still hold the old text.
  if (any) std::ignore = db.integer("VACUUM copy");
}

}  // namespace crewd::setup
