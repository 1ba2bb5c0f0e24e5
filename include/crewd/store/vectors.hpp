// Vectors for the rows of a table, and the search for the nearest. They stay on disk. A search compares one bit for
// each dimension of every vector, and then one byte for each of the few hundred that are closest by those.
//
// A corpus's own schema keeps it true, with triggers: when a row is deleted or its text is changed, which is also how
// text is forgotten, they insert (corpus, id) into the view `changed_rows`. They do the same for a new row.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "crewd/store/writer.hpp"

namespace crewd::store {

/// It comes before the schemas of its users.
Schema vectors_schema();

struct Corpus {
  std::string name;
  /// A query for the `id` and `text` of its rows, in which ?1 is `name`.
  std::string_view rows;
};

struct CorpusRow {
  std::int64_t id = 0;
  std::string text;
};

/// Whether the corpus's vectors are this model's.
[[nodiscard]] bool has_vectors_of(Database& db, const Corpus& corpus, std::string_view model);
/// Drops those of any other.
void start_vectors(Transaction& tx, const Corpus& corpus, std::string_view model);
[[nodiscard]] std::vector<CorpusRow> rows_without_vectors(Database& db, const Corpus& corpus, std::size_t limit);
/// Passes over the rows that have changed since they were read. An empty vector is near nothing.
void store_vectors(Transaction& tx, const Corpus& corpus, std::span<const CorpusRow> rows,
                   std::span<const std::vector<float>> vectors);

struct Neighbour {
  std::int64_t id = 0;
  double similarity = 0;  ///< The cosine.
};

/// Nearest first. It reads through the whole corpus, so give it a connection and a thread of its own.
[[nodiscard]] std::vector<Neighbour> nearest(Database& db, std::string_view corpus, std::span<const float> query,
                                             std::size_t limit);

/// One ranking from two, by reciprocal ranks: what leads either comes early, and what is in both earlier still.
[[nodiscard]] std::vector<std::int64_t> merge_rankings(std::span<const Neighbour> by_meaning,
                                                       std::span<const std::int64_t> by_words);

}  // namespace crewd::store
