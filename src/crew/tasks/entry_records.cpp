// Closeouts and checkpoints share a table: they differ only in their one figure and in their sections.
#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"

#include "records.hpp"

namespace crewd::forms {
BOOST_DESCRIBE_STRUCT(Entry, (), (id, task, agent, session, thread, at, type, title, tid, text, turn))
void other_columns(const Entry& entry, const auto& column) { column("posted", entry.posted_to); }
}  // namespace crewd::forms

namespace crewd::crew {

namespace {

template <class T>
struct Stored;

template <>
struct Stored<Closeout> {
  static constexpr int kind = 0;
  static constexpr auto figure = &Closeout::signal;
  static constexpr std::pair<const char*, std::string Closeout::*> sections[] = {{"result", &Closeout::result},
                                                                                 {"decisions", &Closeout::decisions},
                                                                                 {"next", &Closeout::next_actions},
                                                                                 {"pitfalls", &Closeout::pitfalls},
                                                                                 {"rollback", &Closeout::rollback}};
};

template <>
struct Stored<Checkpoint> {
  static constexpr int kind = 1;
  static constexpr auto figure = &Checkpoint::progress;
  static constexpr std::pair<const char*, std::string Checkpoint::*> sections[] = {
      {"completed", &Checkpoint::completed}, {"doing", &Checkpoint::in_progress},
      {"blocked", &Checkpoint::blocked},     {"next", &Checkpoint::next_actions},
      {"decisions", &Checkpoint::decisions}, {"pitfalls", &Checkpoint::pitfalls}};
};

struct EntryRow : Entry {
  std::optional<int> figure;
  Json sections;
};
BOOST_DESCRIBE_STRUCT(EntryRow, (Entry), (figure, sections))

template <class T>
T entry_from(const EntryRow& row) {
  T entry{static_cast<const Entry&>(row), row.figure};
  for (const auto& [key, field] : Stored<T>::sections) entry.*field = text_at(row.sections, key);
  return entry;
}

template <class T>
std::int64_t insert_entry(store::Transaction& tx, const T& entry) {
  EntryRow row{static_cast<const Entry&>(entry), entry.*Stored<T>::figure};
  for (const auto& [key, field] : Stored<T>::sections) row.sections[key] = entry.*field;
  return tx.insert("crew_entries", row, {{"id", nullptr}, {"kind", Stored<T>::kind}}).value();
}

template <class T>
std::optional<T> entry_by_id(store::Database& db, std::int64_t id) {
  const auto row = db.first<EntryRow>("SELECT * FROM crew_entries WHERE id = ? AND kind = ?", {id, Stored<T>::kind});
  return row ? std::optional(entry_from<T>(*row)) : std::nullopt;
}

template <class T>
std::vector<T> entries_where(store::Database& db, std::string_view column, std::string_view value, int limit,
                             int offset) {
  const std::string filter = value.empty() ? "? = ''" : fmt::format("{} = ?", column);
  const auto sql =
      fmt::format("SELECT * FROM crew_entries WHERE kind = ? AND {} ORDER BY id DESC LIMIT ? OFFSET ?", filter);
  std::vector<T> entries;
  store::Rows rows = db.query(sql, {Stored<T>::kind, value, limit, offset});
  while (const auto row = rows.next<EntryRow>()) entries.push_back(entry_from<T>(*row));
  return entries;
}

template <class T>
std::vector<T> entries_on(store::Database& db, const Page& page) {
  if (page.task) return entries_where<T>(db, "task", std::to_string(*page.task), page.limit, page.offset);
  return entries_where<T>(db, "agent", page.agent, page.limit, page.offset);
}

template <class T>
std::int64_t count_entries(store::Database& db) {
  return db.integer("SELECT count(*) FROM crew_entries WHERE kind = ?", {Stored<T>::kind});
}

constexpr int most_namesakes = 8;

}  // namespace

std::int64_t write_entry(store::Transaction& tx, const Closeout& closeout) { return insert_entry(tx, closeout); }
std::int64_t write_entry(store::Transaction& tx, const Checkpoint& checkpoint) { return insert_entry(tx, checkpoint); }

std::optional<Closeout> find_closeout(store::Database& db, std::int64_t id) { return entry_by_id<Closeout>(db, id); }

std::optional<Checkpoint> find_checkpoint(store::Database& db, std::int64_t id) {
  return entry_by_id<Checkpoint>(db, id);
}

std::vector<Closeout> list_closeouts(store::Database& db, const Page& page) { return entries_on<Closeout>(db, page); }
std::vector<Checkpoint> list_checkpoints(store::Database& db, const Page& page) {
  return entries_on<Checkpoint>(db, page);
}

std::vector<Closeout> namesakes(store::Database& db, const Closeout& closeout) {
  return entries_where<Closeout>(db, "title", closeout.title, most_namesakes, 0);
}

std::vector<Checkpoint> namesakes(store::Database& db, const Checkpoint& checkpoint) {
  return entries_where<Checkpoint>(db, "title", checkpoint.title, most_namesakes, 0);
}

std::int64_t count_closeouts(store::Database& db) { return count_entries<Closeout>(db); }
std::int64_t count_checkpoints(store::Database& db) { return count_entries<Checkpoint>(db); }

}  // namespace crewd::crew
