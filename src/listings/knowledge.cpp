// The crew's lessons, as they are indexed.
#include "crewd/knowledge/lessons.hpp"
#include "crewd/listings/definitions.hpp"

namespace crewd::listings {
namespace {

Rows list_indexed_lessons(store::Database& db, const Arguments& given) {
  const bool searches = given.has("words");
  Listing listing{searches ? "Nothing matches." : "No lessons yet. They come from closeouts of signal 2 and 3."};
  for (const knowledge::Lesson& lesson : searches
                                             ? knowledge::search_lessons(db, given.text("words"), "", row_limit(given))
                                             : knowledge::list_lessons(db, row_limit(given), row_offset(given))) {
    listing.rows.push_back({{"kind", "kind", name(lesson.kind)},
                            {"text", "lesson", lesson.text},
                            {"scope", "scope", lesson.scope},
                            {"source", "source", lesson.source},
                            {"counterExample", lesson.counter_example},
                            {"exception", lesson.exception},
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
          {{"words", "What to look for", Takes::words, true}, limit_option()},
          list_indexed_lessons};
}

}  // namespace crewd::listings
