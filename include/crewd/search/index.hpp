// Finding rows by the beginnings of their words, in any script. A write only notes the row's id, by a trigger; its
// words are indexed later, in batches. A search reads the rows that are waiting itself, so it never sees an old text.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/store/writer.hpp"

namespace crewd::search {

/// Comes after the tables that it indexes.
[[nodiscard]] store::Schema schema();

/// A transcript's lines are found only where another gateway wrote them, since they are then no messages of ours.
enum class Kind { task, closeout, lesson, message, transcript };
/// The id of a transcript's line is its session's id, shifted by this, plus its position.
inline constexpr int position_bits = 32;

inline constexpr std::size_t most_words = 16;
/// A search reads this many rows of one kind that wait for the index, the latest first.
inline constexpr std::int64_t most_waiting_read = 1000;

/// One kind of row, as it is now. It is for a single search, with no write between its calls.
class Finder {
 public:
  Finder(store::Database& db, Kind kind);

  /// The ids of the last `limit` rows that have each of store::search_words() at the start of a word, highest first.
  [[nodiscard]] std::vector<std::int64_t> latest(std::span<const std::string> words, std::size_t limit) const;
  /// How many rows it cannot see yet. There are some only while a large store is first indexed.
  [[nodiscard]] std::int64_t unsearched() const { return unsearched_; }

 private:
  store::Database& db_;
  std::string_view name_;
  std::vector<std::pair<std::int64_t, std::string>> waiting_;
  std::int64_t unsearched_ = 0;
};

/// Whether more than `rows` of some kind wait for the index.
[[nodiscard]] bool is_behind(store::Database& db, std::int64_t rows);
/// Indexes what waits, a few milliseconds' worth to a commit. False when it stopped at `batches`, with more to do.
Task<bool> catch_up(store::Writer& writer, int batches = 100);
/// Afterwards the index has no word that the rows have lost. It rewrites the whole index, a little to a commit.
Task<> purge(store::Writer& writer);

}  // namespace crewd::search
