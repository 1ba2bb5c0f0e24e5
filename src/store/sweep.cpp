#include "crewd/store/sweep.hpp"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

namespace crewd::store {
namespace {

constexpr std::size_t page_bytes = std::size_t{2} << 20;
constexpr int pages_in_merge = 32;

/// One word, in a column or a JSON member whose name ends in one of these.
bool is_id(std::string_view field, std::string_view value) {
  static constexpr auto endings = std::to_array<std::string_view>(
      {"account", "agent",  "assignee", "author", "base64",   "by",     "conversation", "file",    "fingerprint",
       "folder",  "id",     "job",      "key",    "kind",     "member", "message",      "model",   "module",
       "parent",  "path",   "purpose",  "reply",  "reviewer", "root",   "sender",       "session", "stamp",
       "sub",     "target", "task",     "thread", "tool",     "turn",   "type",         "wake",    "zone"});
  const std::string name = lower(field);
  return std::ranges::any_of(endings, [&](std::string_view ending) { return name.ends_with(ending); }) &&
         std::ranges::all_of(value, [](unsigned char c) { return c > ' ' && c < 0x7F; });
}

std::string rewrite_text(std::string_view text, const Rewrite& rewrite, bool ours);

/// `ours` is false within JSON that a string holds, such as a call's arguments, whose names say nothing of ids.
bool rewrite_json(Json& json, std::string_view field, const Rewrite& rewrite, bool ours) {
  if (json.is_structured()) {
    bool changed = false;
    for (auto each = json.begin(); each != json.end(); ++each) {
      changed |= rewrite_json(*each, json.is_object() ? each.key() : field, rewrite, ours);
    }
    return changed;
  }
  if (!json.is_string() && (ours || !json.is_number())) return false;
  const std::string text = json.is_string() ? json.get<std::string>() : to_text(json);
  if (ours && (is_id(field, text) || (field == "name" && is_id("id", text)))) return false;
  std::string changed = rewrite_text(text, rewrite, false);
  if (changed == text) return false;
  json = std::move(changed);
  return true;
}

std::string rewrite_text(std::string_view text, const Rewrite& rewrite, bool ours) {
  Json json = text.starts_with('{') || text.starts_with('[') ? parse_json_or_null(text) : Json();
  if (!json.is_structured()) return rewrite(text);
  return rewrite_json(json, "", rewrite, ours) ? to_text(json) : std::string(text);
}

std::string quoted_name(std::string_view name) { return '"' + replace_all(name, "\"", "\"\"") + '"'; }

}  // namespace

std::string rewrite_value(std::string_view text, const Rewrite& rewrite) { return rewrite_text(text, rewrite, false); }

std::vector<TextTable> TextTable::all(Database& db) {
  std::vector<TextTable> tables;
  for (auto& [name, is_index, without_rowid] : db.all<std::tuple<std::string, bool, bool>>(
           R"(SELECT name, type = 'virtual', wr FROM pragma_table_list
              WHERE schema = 'main' AND type IN ('table', 'virtual') AND name NOT LIKE 'sqlite%' ORDER BY name)")) {
    TextTable table;
    table.is_index_ = is_index;
    table.has_rowid_ = !without_rowid;
    table.has_session_ = db.integer("SELECT 1 FROM pragma_table_info(?) WHERE name = 'session'", {name}) != 0;
    table.key_ = without_rowid ? db.texts("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", {name})
                               : std::vector<std::string>{"rowid"};
    table.columns_ = db.texts(R"(SELECT name FROM pragma_table_info(?1) WHERE upper(type) IN ('TEXT', '') AND NOT pk
                                 EXCEPT SELECT c.name FROM pragma_index_list(?1) AS i, pragma_index_info(i.name) AS c
                                 WHERE i."unique")",
                              {name});
    table.name_ = std::move(name);
    if (!table.columns_.empty()) tables.push_back(std::move(table));
  }
  return tables;
}

std::string TextTable::is_row() const {
  std::vector<std::string> parts;
  for (const std::string& part : key_) parts.push_back(fmt::format("{} = ?1 ->> {}", quoted_name(part), parts.size()));
  return join(parts, " AND ");
}

TextTable::Changes TextTable::changes_in(Database& db, std::string_view row, const Rewrite& rewrite) const {
  Changes changes;
  for (const std::string& column : columns_) {
    const std::string text =
        db.text(fmt::format("SELECT {} FROM {} WHERE {}", quoted_name(column), quoted_name(name_), is_row()), {row});
    if (is_id(column, text)) continue;
    // What people and tools wrote is in columns named `text`, and may happen to be JSON.
    std::string changed = column == "text" ? rewrite(text) : rewrite_text(text, rewrite, column != "arguments");
    if (changed != text) changes.emplace_back(column, std::move(changed));
  }
  return changes;
}

TextTable::Page TextTable::scan(Database& db, const Rewrite& rewrite, std::string_view only, Time since,
                                std::int64_t from) const {
  std::vector<std::string> key;
  std::ranges::transform(key_, std::back_inserter(key), quoted_name);
  std::vector<std::string> texts;
  for (const std::string& column : columns_) texts.push_back(fmt::format("coalesce({}, '')", quoted_name(column)));
  const std::string sql =
      fmt::format("SELECT {0}, json_array({1}), {2}, {3} FROM {4} WHERE {0} >= ?1 AND ?2 NOTNULL AND ({5}) ORDER BY 1",
                  has_rowid_ ? "rowid" : "0", join(key, ", "), has_session_ ? "session" : "''",
                  join(texts, " || char(10) || "), quoted_name(name_), only.empty() ? "1" : only);
  Page page;
  std::size_t bytes = 0;
  Rows rows = db.query(sql, {from, since});
  while (auto row = rows.next<std::tuple<std::int64_t, std::string, std::string, std::string>>()) {
    auto& [rowid, id, session, text] = *row;
    if (has_rowid_ && bytes >= page_bytes) {
      page.next = rowid;
      break;
    }
    bytes += text.size();
    if (rewrite(text) == text || changes_in(db, id, rewrite).empty()) continue;
    page.hits.push_back({std::move(id), std::move(session), text.size()});
  }
  return page;
}

bool TextTable::rewrite_row(Transaction& tx, std::string_view row, const Rewrite& rewrite) const {
  const Changes changes = changes_in(tx.db(), row, rewrite);
  for (const auto& [column, text] : changes) {
    tx.run(fmt::format("UPDATE {} SET {} = ?2 WHERE {}", quoted_name(name_), quoted_name(column), is_row()),
           {row, text});
  }
  return !changes.empty();
}

bool TextTable::merge_index(Transaction& tx, bool first) const {
  if (!is_index_) return false;
  const std::int64_t before = tx.db().integer("SELECT total_changes()");
  // A negative number begins a merge of all segments. One that finds nothing to do counts fewer than two changes.
  tx.run(fmt::format("INSERT INTO {0} ({0}, rank) VALUES ('merge', ?)", quoted_name(name_)),
         {first ? -pages_in_merge : pages_in_merge});
  return tx.db().integer("SELECT total_changes()") - before >= 2;
}

bool empty_log(Database& db) { return db.integer("PRAGMA wal_checkpoint(TRUNCATE)") == 0; }

}  // namespace crewd::store
