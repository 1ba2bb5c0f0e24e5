// The crew's lessons, as they are indexed.
#include <algorithm>

#include "crewd/crew/search.hpp"
#include "crewd/knowledge/lessons.hpp"
#include "crewd/listings/definitions.hpp"
#include "crewd/search/index.hpp"
#include "crewd/store/search.hpp"

namespace crewd::listings {
namespace {

/// Those that an agent would find, and after them the others that `crewd search` does.
std::vector<knowledge::Lesson> matching_lessons(store::Database& db, const Arguments& given) {
  const std::int64_t offset = row_offset(given);
  const int end = static_cast<int>(std::min<std::int64_t>(offset + row_limit(given), std::numeric_limits<int>::max()));
  std::vector<knowledge::Lesson> lessons = knowledge::search_lessons(db, given.text("words"), "", end);
  std::vector<std::string> words = store::search_words(given.text("words"));
  words.resize(std::min(words.size(), search::most_words));
  const search::Finder finder(db, search::Kind::lesson);
  for (const std::int64_t id :
       words.empty() ? std::vector<std::int64_t>() : finder.latest(words, static_cast<std::size_t>(end))) {
    if (std::ssize(lessons) == end || std::ranges::count(lessons, id, &knowledge::Lesson::id) > 0) continue;
    if (auto lesson = knowledge::find_lesson(db, id)) lessons.push_back(std::move(*lesson));
  }
  lessons.erase(lessons.begin(), lessons.begin() + std::min<std::int64_t>(offset, std::ssize(lessons)));
  return lessons;
}

Rows list_indexed_lessons(store::Database& db, const Arguments& given) {
  const bool searches = given.has("words");
  Listing listing{searches ? "Nothing matches." : "No lessons yet. They come from closeouts of signal 2 and 3."};
  for (const knowledge::Lesson& lesson :
       searches ? matching_lessons(db, given) : knowledge::list_lessons(db, row_limit(given), row_offset(given))) {
    listing.rows.push_back({{"kind", "kind", name(lesson.kind)},
                            {"text", "lesson", lesson.text},
                            {"scope", "scope", lesson.scope},
                            {"source", "source", lesson.source},
                            {"counterExample", lesson.counter_example},
                            {"exception", lesson.exception},
                            {"task", crew::task_cited_in(db, lesson.source)},
                            {"agent", lesson.agent},
                            {"path", lesson.path},
                            {"shared", lesson.shared}});
  }
  return listing;
}

}  // namespace

Definition knowledge() {
  return {"knowledge list", "List the latest", {limit_option(), offset_option()}, list_indexed_lessons};
}

Definition knowledge_search() {
  return {"knowledge search",
          "List those that match, best first",
          {{"words", "What to look for", Takes::words, true}, limit_option(), offset_option()},
          list_indexed_lessons};
}

}  // namespace crewd::listings
