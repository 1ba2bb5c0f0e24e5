#include <algorithm>

#include <fmt/ranges.h>
#include <sqlite3.h>

#include "crewd/store/database.hpp"

namespace crewd::store {
namespace {

/// For each field, its index in `columns`.
std::vector<int> match(const detail::Layout& layout, const std::vector<std::string>& columns, std::string_view where) {
  std::vector<int> places;
  for (const detail::Field& field : layout) {
    auto found = columns.end();
    if (field.parent != nullptr) found = std::ranges::find(columns, fmt::format("{}_{}", field.parent, field.name));
    if (found == columns.end() && field.name != nullptr) found = std::ranges::find(columns, field.name);
    const auto place = static_cast<int>(field.name != nullptr ? found - columns.begin() : std::ssize(places));
    if (place >= std::ssize(columns) || std::ranges::count(places, place) != 0) {
      throw Failure(fmt::format("no column for {} in: {}", field.name != nullptr ? field.name : "a value", where),
                    false);
    }
    places.push_back(place);
  }
  return places;
}

}  // namespace

std::string_view detail::Cell::text() const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement, column))};
}

std::int64_t detail::Cell::integer() const { return sqlite3_column_int64(statement, column); }

double detail::Cell::real() const { return sqlite3_column_double(statement, column); }

bool detail::Cell::is_null() const { return sqlite3_column_type(statement, column) == SQLITE_NULL; }

void detail::LayoutBuilder::add(const char* name, const void* value, decltype(Field::read) read,
                                decltype(Field::write) write) const {
  layout.push_back({parent, name, static_cast<const char*>(value) - static_cast<const char*>(row), read, write});
}

void Rows::read(const detail::Layout& layout, void* row) {
  if (prepared_.layout != &layout) {
    std::vector<std::string> columns;
    for (int i = 0; i < sqlite3_column_count(statement_); ++i) columns.emplace_back(sqlite3_column_name(statement_, i));
    prepared_.places = match(layout, columns, sqlite3_sql(statement_));
    prepared_.layout = &layout;
  }
  for (std::size_t i = 0; i < layout.size(); ++i) {
    layout[i].read({statement_, prepared_.places[i]}, static_cast<char*>(row) + layout[i].offset);
  }
}

/// The first parameters are the insertion's own columns. A field that one of them replaces has the place 0.
detail::Prepared Database::plan(const Insertion& insertion, const detail::Layout& layout) {
  const auto columns = texts("SELECT name FROM pragma_table_info(?)", {insertion.table});
  const std::string row_id = text(R"(SELECT name FROM pragma_table_info(?1) WHERE pk
                                     AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk'))",
                                  {insertion.table});
  detail::Prepared prepared;
  std::vector<std::string_view> names;
  for (const Column& column : insertion.columns) names.push_back(column.name);
  for (const int place : match(layout, columns, insertion.table)) {
    const std::string_view name = columns[static_cast<std::size_t>(place)];
    const bool replaced = std::ranges::count(names, name) != 0;
    if (!replaced) names.push_back(name);
    prepared.places.push_back(replaced ? 0 : static_cast<int>(names.size()));
  }
  std::vector<std::string_view> parameters;
  for (const std::string_view name : names) parameters.emplace_back(name == row_id ? "nullif(?, 0)" : "?");
  prepared.made_sql = fmt::format(R"({} INTO {} ("{}") VALUES ({}) {} {})", insertion.verb, insertion.table,
                                  fmt::join(names, R"(", ")"), fmt::join(parameters, ", "),
                                  insertion.on_conflict.empty() ? "" : "ON CONFLICT", insertion.on_conflict);
  return prepared;
}

std::optional<std::int64_t> Database::write(const Insertion& insertion, const detail::Layout& layout, const void* row) {
  std::string key =
      fmt::format("{} {} {} {}", fmt::ptr(&layout), insertion.verb, insertion.table, insertion.on_conflict);
  for (const Column& column : insertion.columns) key.append(",").append(column.name);
  auto found = prepared_.find(key);
  if (found == prepared_.end()) found = prepared_.try_emplace(key, plan(insertion, layout)).first;
  detail::Prepared& prepared = found->second;

  Rows rows(take(prepared, prepared.made_sql), prepared);
  int parameter = 0;
  for (const Column& column : insertion.columns) rows.bind(++parameter, column.value);
  std::string buffer;
  for (std::size_t i = 0; i < layout.size(); ++i) {
    if (prepared.places[i] == 0) continue;
    rows.bind(prepared.places[i], layout[i].write(static_cast<const char*>(row) + layout[i].offset, buffer));
  }
  std::ignore = rows.next();
  return sqlite3_changes(handle_) == 0 ? std::nullopt : std::optional<std::int64_t>(sqlite3_last_insert_rowid(handle_));
}

}  // namespace crewd::store
