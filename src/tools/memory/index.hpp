// The full-text index of every agent's memory. Use from the event loop only.
#pragma once

#include <string>
#include <vector>

#include "crewd/store/vectors.hpp"

#include "notes.hpp"

namespace crewd::tools {

struct MemoryHit {
  std::string path;
  Passage passage;
};

/// Indexes the notes that have changed and forgets those that have gone. With none of either it commits nothing.
Task<Result<>> update_memory_index(store::Writer& writer, std::string agent, fs::path workspace, Extras extras);

/// Why some of the agent's notes are not in the index.
[[nodiscard]] std::vector<std::string> unindexed_notes(store::Database& db, std::string_view agent);

[[nodiscard]] store::Corpus memory_corpus(std::string_view agent);

/// Best first. `terms` come from store::search_terms().
[[nodiscard]] std::vector<MemoryHit> recall(store::Database& db, std::string_view agent,
                                            const std::vector<std::string>& terms,
                                            std::span<const store::Neighbour> by_meaning, std::size_t limit);

}  // namespace crewd::tools
