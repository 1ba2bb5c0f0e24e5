// Ranking with bounded work. FTS5's own would score every row that has any of the words, which a common word makes all
// of them. Use from the database's thread only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace crewd::store {

struct Hit {
  std::int64_t id = 0;
  double weight = 0;
  std::size_t telling_terms = 0;  ///< How many of the terms that it has are not commonplace.
};

/// The ids of the last `limit` rows that match an FTS5 query, highest first.
using LatestMatches = std::function<std::vector<std::int64_t>(std::string_view query, std::size_t limit)>;

/// Best first: each of the search_terms() weighs by its rarity, and of equals the later row wins. Of a very common term
/// only the latest uses count, unless a row has every term. `last` is the table's highest id.
[[nodiscard]] std::vector<Hit> rank(std::span<const std::string> terms, std::int64_t last,
                                    const LatestMatches& latest_matches);

}  // namespace crewd::store
