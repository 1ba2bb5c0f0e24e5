// Rewriting text wherever the database has it. Tables and columns are read from SQLite, so a new one takes part by
// itself. JSON stays JSON, and what ties rows together is left alone: keys, and ids in columns such as `session`.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/store/writer.hpp"

namespace crewd::store {

/// Returns the text as it should be. It is also tried on a row's raw columns, joined, to find the rows to look into.
using Rewrite = std::function<std::string(std::string_view)>;

/// Rewrites a text; in one that is a JSON object or list, each value.
[[nodiscard]] std::string rewrite_value(std::string_view text, const Rewrite& rewrite);

class TextTable {
 public:
  /// Every table that can hold text, search indexes included.
  [[nodiscard]] static std::vector<TextTable> all(Database& db);

  struct Hit {
    std::string row;      ///< The row's key, as a JSON list.
    std::string session;  ///< Its column of that name, if it has one.
    std::size_t bytes = 0;
  };
  struct Page {
    std::vector<Hit> hits;
    std::optional<std::int64_t> next;  ///< Where to go on; empty at the table's end.
  };
  /// Reads some megabytes for rows that `rewrite` would change, so keep it off the event loop. `only` is a condition
  /// in SQL, which may use `since` as ?2.
  [[nodiscard]] Page scan(Database& db, const Rewrite& rewrite, std::string_view only, Time since,
                          std::int64_t from) const;
  /// False when there was nothing to change.
  bool rewrite_row(Transaction& tx, std::string_view row, const Rewrite& rewrite) const;
  /// A search index keeps a row's former words until its segments are merged. Does a little of that; true for more.
  /// It covers only the rewrites that have been committed.
  bool merge_index(Transaction& tx, bool first) const;

  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  using Changes = std::vector<std::pair<std::string, std::string>>;
  [[nodiscard]] Changes changes_in(Database& db, std::string_view row, const Rewrite& rewrite) const;
  [[nodiscard]] std::string is_row() const;

  std::string name_;
  bool is_index_ = false;
  bool has_rowid_ = true;
  bool has_session_ = false;
  std::vector<std::string> key_;
  std::vector<std::string> columns_;
};

/// Moves the write-ahead log into the database and empties it, since it has pages as they used to be. False while
/// another connection is reading from it.
[[nodiscard]] bool empty_log(Database& db);

}  // namespace crewd::store
