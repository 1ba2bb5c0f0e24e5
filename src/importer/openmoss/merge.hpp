// Choosing what an import brings. A record is brought when it is new, or has changed in OpenMOSS since the last import
// and not here. To tell, a fingerprint is kept of each as it was brought.
#pragma once

#include "../destination.hpp"
#include "installation.hpp"

namespace crewd::importer::moss {

struct Count {
  std::string_view label;
  std::size_t added = 0;
  std::size_t changed = 0;
  std::size_t present = 0;
};

struct Merge {
  board::Arrivals records;
  std::vector<Prompt> prompts;
  std::map<std::string, std::string> fingerprints;  ///< To be recorded, as Brought::board_record.
  std::vector<Count> counts;
};

[[nodiscard]] fs::path file_of(const Prompt& prompt, const config::Snapshot& config);

/// It only reads. `default_rule` is the global rule of a new board, which OpenMOSS's may replace.
[[nodiscard]] Merge merge(board::Arrivals records, std::vector<Prompt> prompts, store::Database& db,
                          const config::Snapshot& config, std::string_view default_rule, Warnings& warnings);

}  // namespace crewd::importer::moss
