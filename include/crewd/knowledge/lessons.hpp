// The crew's principles, patterns and scars. The Markdown files in the workspaces are the truth, and these tables are
// their index. These are free functions over the database, so that listings can call them while the daemon is stopped.
#pragma once

#include <string_view>
#include <vector>

#include "crewd/config/snapshot.hpp"
#include "crewd/forms/lessons.hpp"
#include "crewd/store/vectors.hpp"

namespace crewd::knowledge {

using forms::Lesson, forms::LessonKind;

store::Schema knowledge_schema();
[[nodiscard]] store::Corpus lesson_corpus();

/// Best first. `reader` is an agent; the owner, for whom it is empty, sees every lesson. The work is bounded however
/// many lessons there are: of a very common word, only the latest uses count, unless a lesson has every word.
[[nodiscard]] std::vector<Lesson> search_lessons(store::Database& db, std::string_view query, std::string_view reader,
                                                 int limit, std::span<const store::Neighbour> by_meaning = {});
/// The few that share several telling words with a task's request, and the one nearest in meaning if it is close.
/// Scars come first. Mostly there are none.
[[nodiscard]] std::vector<Lesson> lessons_for_task(store::Database& db, std::string_view request,
                                                   std::string_view reader,
                                                   std::span<const store::Neighbour> by_meaning = {});
/// Latest first.
[[nodiscard]] std::vector<Lesson> list_lessons(store::Database& db, int limit, int offset = 0);

/// Whether a file has been edited, made or removed since it was indexed.
[[nodiscard]] bool is_index_stale(store::Database& db, const config::Snapshot& config);

[[nodiscard]] std::optional<Lesson> find_lesson(store::Database& db, std::int64_t id);

}  // namespace crewd::knowledge
