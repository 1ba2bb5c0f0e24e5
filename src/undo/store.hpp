// What is kept for one folder, outside it: the contents of its files as git objects, the listing of its latest
// snapshot, and the records of what has changed. Every call blocks, and one caller at a time may change it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crewd/base/files.hpp"

#include "changes.hpp"

namespace crewd::undo {

/// For a folder's latest snapshot, and again for its history.
inline constexpr std::uint64_t most_bytes_saved = std::uint64_t{1} << 30;

class Store {
 public:
  explicit Store(fs::path path) : path_(std::move(path)) {}
  [[nodiscard]] static Store of(const fs::path& home, const fs::path& folder);
  /// The most recently used first.
  [[nodiscard]] static std::vector<Store> all_in(const fs::path& home);

  [[nodiscard]] const fs::path& path() const { return path_; }
  /// Makes it a git repository, unless it is one.
  [[nodiscard]] Result<> prepare() const;

  /// Empty before the first snapshot. Reading it counts as use.
  [[nodiscard]] std::optional<Listing> listing() const;
  [[nodiscard]] Result<> save(const Listing& listing) const;

  /// The latest first.
  [[nodiscard]] std::vector<Author> authors() const;
  [[nodiscard]] std::optional<Record> record(std::string_view id) const;
  [[nodiscard]] Result<> save(const Record& record) const;
  [[nodiscard]] Result<> add_step(const Author& author, Step step) const;

  [[nodiscard]] std::uint64_t bytes() const;
  [[nodiscard]] bool needs_tidying() const;
  /// Drops the records that are too old or too many, and what only they needed. An unused store goes whole.
  [[nodiscard]] Result<> tidy(Time now) const;
  void remove() const;

 private:
  [[nodiscard]] fs::file_time_type used_at() const;

  fs::path path_;
};

}  // namespace crewd::undo
