// The SQL of the index that only this module needs.
#pragma once

#include <optional>
#include <unordered_map>

#include "crewd/knowledge/lessons.hpp"

namespace crewd::knowledge {

/// Equal for lessons that say the same. Should it ever change, files are merely indexed afresh.
[[nodiscard]] std::int64_t fingerprint(const Lesson& lesson);

void insert_lesson(store::Transaction& tx, const Lesson& lesson);
void delete_lesson(store::Transaction& tx, std::int64_t id);
/// The ids of a file's lessons, by fingerprint.
[[nodiscard]] std::unordered_map<std::int64_t, std::int64_t> indexed_in(store::Database& db, std::string_view path);

}  // namespace crewd::knowledge
