// OpenClaw's files and stores, read without changing a byte. What is absent is empty; what is damaged is reported.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "crewd/base/files.hpp"
#include "crewd/base/json.hpp"

#include "destination.hpp"

namespace crewd::importer {

/// Null when the file is absent or damaged.
[[nodiscard]] Json read_source_json(const fs::path& file, Destination& to);
/// Sorted by name.
[[nodiscard]] std::vector<fs::path> entries_of(const fs::path& folder);

class SourceStore {
 public:
  SourceStore(fs::path path, Destination& to);

  /// Calls `take` with the columns of each row. A store from before the table's time has none.
  template <class... Column>
  void each(std::string_view table, std::string_view sql, store::Values values, const auto& take) {
    read(table, sql, values, [&](store::Rows& rows, bool& taking) {
      for (; const auto row = rows.next<std::tuple<Column...>>(); taking = false) {
        taking = true;
        std::apply(take, *row);
      }
    });
  }
  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  void read(std::string_view table, std::string_view sql, store::Values values,
            const std::function<void(store::Rows&, bool& taking)>& read_rows);

  fs::path path_;
  Destination& to_;
  std::unique_ptr<store::Database> db_;
};

/// Passes on a transcript's events, oldest first, holding one at a time. It can be called again.
using Events = std::function<void(const std::function<void(const Result<Json>&)>&)>;

[[nodiscard]] Events events_in_file(fs::path file);
[[nodiscard]] Events events_in_store(SourceStore& source, std::string session_id);

}  // namespace crewd::importer
