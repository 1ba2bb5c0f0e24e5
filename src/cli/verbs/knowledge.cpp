// crewd knowledge list and search
#include "crewd/base/text.hpp"
#include "crewd/crew/lessons.hpp"

#include "../daemon.hpp"
#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

Outcome list_indexed_lessons(const Call& call) {
  const auto db = read_database(call);
  if (!db) return std::unexpected(db.error());
  const bool searches = call.has("words");
  Listing listing{
      .columns = {{"kind", "kind"},
                  {"text", "lesson"},
                  {"scope", "scope"},
                  {"source", "source"},
                  {"counterExample"},
                  {"exception"},
                  {"agent"},
                  {"path"},
                  {"shared"}},
      .when_empty = searches ? "Nothing matches." : "No lessons yet. They come from closeouts of signal 2 and 3."};
  for (const crew::Lesson& lesson :
       searches ? crew::search_lessons(**db, join(call.words("words"), " "), "", row_limit(call))
                : crew::list_lessons(**db, row_limit(call), row_offset(call))) {
    listing.rows.push_back({name(lesson.kind), lesson.text, lesson.scope, lesson.source, lesson.counter_example,
                            lesson.exception, lesson.agent, lesson.path, lesson.shared});
  }
  print_listing(call, listing);
  return {};
}

Task<Outcome> show_lessons(const Call& call) {
  const auto config = read_config(call);
  if (!config) co_return std::unexpected(config.error());
  if (auto db = read_database(call); db && crew::is_index_stale(**db, **config)) {
    db->reset();
    const auto indexed = co_await change_state(call, "knowledge/index", Json::object());
    if (!indexed) co_return std::unexpected(indexed.error());
  }
  co_return list_indexed_lessons(call);
}

}  // namespace

void add_knowledge_verbs(Verbs& verbs) {
  verbs.push_back({.name = "knowledge", .summary = "Read the crew's principles, patterns and scars"});
  verbs.push_back({"knowledge list",
                   "List the latest",
                   {limit_option(), offset_option(), json_option()},
                   show_lessons,
                   list_indexed_lessons});
  verbs.push_back({"knowledge search",
                   "List those that match, best first",
                   {{"words", "What to look for", Takes::words, true}, limit_option(), json_option()},
                   show_lessons,
                   list_indexed_lessons});
}

}  // namespace crewd::cli
