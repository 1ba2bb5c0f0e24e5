// One SQLite connection. Anyone may read through it; changes need a Transaction (writer.hpp).
// A failed statement throws Failure. Use from one thread only.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "crewd/base/result.hpp"
#include "crewd/store/row.hpp"

struct sqlite3;

namespace crewd::store {

class Failure : public std::runtime_error {
 public:
  Failure(const std::string& message, bool storage, bool damage = false)
      : std::runtime_error(message), storage_(storage), damage_(damage) {}
  /// The disk or the file is at fault rather than the statement, so trying again later can help.
  [[nodiscard]] bool storage() const { return storage_; }
  /// The file's content is at fault, and only a backup helps.
  [[nodiscard]] bool is_damage() const { return damage_; }

 private:
  bool storage_;
  bool damage_;
};

/// Told whenever a statement on this thread meets a damaged file, whoever catches the Failure. It must not use the
/// database. An empty one ends the telling.
void on_damage(std::function<void(std::string_view cause)> listener);

namespace detail {

/// What is kept for one text of SQL.
struct Prepared {
  std::string made_sql;  ///< For a struct that is written; any other SQL is the key itself.
  std::vector<sqlite3_stmt*> idle;
  /// Where each field of `layout` is among the columns or the parameters, so that names are looked up once.
  const Layout* layout = nullptr;
  std::vector<int> places;
};

}  // namespace detail

/// A statement's result, one row at a time. Do not keep one across a co_await.
class Rows {
 public:
  ~Rows();
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;

  /// The next row as a struct, a tuple or a scalar (row.hpp); empty after the last.
  template <class T>
  [[nodiscard]] std::optional<T> next() {
    std::optional<T> row;
    if (next()) read(detail::layout_of<T>(), &row.emplace());
    return row;
  }

  /// Moves to the next row without reading it.
  [[nodiscard]] bool next();

 private:
  friend class Database;
  Rows(sqlite3_stmt* statement, detail::Prepared& prepared) : statement_(statement), prepared_(prepared) {}
  Rows(sqlite3_stmt* statement, detail::Prepared& prepared, Values values);
  void bind(int parameter, const Value& value);
  void read(const detail::Layout& layout, void* row);

  sqlite3_stmt* statement_;
  detail::Prepared& prepared_;
};

/// The tables of one part of the program. Its version is the number of steps; a released step never changes.
struct Schema {
  std::string_view name;
  std::vector<const char*> steps;
};

class Database {
 public:
  /// For the daemon: creates the file and applies missing steps. One from a newer version is refused, untouched.
  static Result<std::unique_ptr<Database>> open(const std::filesystem::path& path, std::span<const Schema> schemas);
  /// For listings: never writes. A file that does not exist yet reads as empty tables, and one from an older version
  /// through an upgraded copy.
  static Result<std::unique_ptr<Database>> open_to_read(const std::filesystem::path& path,
                                                        std::span<const Schema> schemas);
  /// For another program's database: never writes, and checks no version.
  static Result<std::unique_ptr<Database>> open_foreign(const std::filesystem::path& path);

  ~Database();
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  /// Statements are prepared once and kept, so `sql` must come from a fixed set of texts.
  [[nodiscard]] Rows query(std::string_view sql, Values values = {});
  /// Every row, or the first, as a struct, a tuple or a scalar (row.hpp).
  template <class T>
  [[nodiscard]] std::vector<T> all(std::string_view sql, Values values = {}) {
    std::vector<T> found;
    for (Rows rows = query(sql, values); rows.next();) rows.read(detail::layout_of<T>(), &found.emplace_back());
    return found;
  }
  template <class T>
  [[nodiscard]] std::optional<T> first(std::string_view sql, Values values = {}) {
    return query(sql, values).next<T>();
  }
  /// The first column of the first row; zero or empty when there is none.
  [[nodiscard]] std::int64_t integer(std::string_view sql, Values values = {});
  [[nodiscard]] std::string text(std::string_view sql, Values values = {});
  /// The first column of every row.
  [[nodiscard]] std::vector<std::string> texts(std::string_view sql, Values values = {});

 private:
  friend class Transaction;
  friend class Writer;
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  Database(const std::filesystem::path& path, int flags);
  [[nodiscard]] sqlite3_stmt* take(detail::Prepared& prepared, std::string_view sql);
  void execute(const char* script);
  int run(std::string_view sql, Values values = {});
  struct Insertion {
    std::string_view verb;
    std::string_view table;
    Columns columns;
    std::string_view on_conflict;
  };
  [[nodiscard]] detail::Prepared plan(const Insertion& insertion, const detail::Layout& layout);
  std::optional<std::int64_t> write(const Insertion& insertion, const detail::Layout& layout, const void* row);
  [[nodiscard]] bool in_transaction() const;
  [[nodiscard]] Result<bool> is_current(std::span<const Schema> schemas);
  void migrate(std::span<const Schema> schemas);

  sqlite3* handle_ = nullptr;
  std::unordered_map<std::string, detail::Prepared, Hash, std::equal_to<>> prepared_;
};

}  // namespace crewd::store
