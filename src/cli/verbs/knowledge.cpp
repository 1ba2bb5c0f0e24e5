// crewd search, and knowledge list and search. Each brings its index up to date first.
#include "crewd/knowledge/lessons.hpp"
#include "crewd/search/index.hpp"

#include "../daemon.hpp"
#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

Task<Outcome> index_lessons(const Call& call) {
  CREWD_CO_TRY(const auto& config, read_config(call));
  if (auto db = read_database(call); db && knowledge::is_index_stale(**db, *config)) {
    db->reset();
    CREWD_CO_TRY(co_await change_state(call, "knowledge/index", Json::object()));
  }
  co_return Outcome();
}

Task<Outcome> show_lessons(const Call& call) {
  CREWD_CO_TRY(co_await index_lessons(call));
  co_return show_listing(call.has("words") ? listings::knowledge_search() : listings::knowledge(), call);
}

bool would_miss_rows(const Call& call) {
  const auto db = read_database(call);
  return db && search::is_behind(**db, search::most_waiting_read);
}

Task<Outcome> show_matches(const Call& call) {
  CREWD_CO_TRY(co_await index_lessons(call));
  for (bool first = true; would_miss_rows(call); first = false) {
    if (first) print_aside("Indexing what is new...\n", Style::faint);
    // If that cannot be done, the listing says how much it has not searched.
    if (!co_await change_state(call, "search/index", Json::object())) break;
  }
  co_return show_listing(listings::matches(), call);
}

}  // namespace

void add_knowledge_verbs(Verbs& verbs) {
  verbs.emplace_back(listing_verb(listings::matches())).run = show_matches;
  verbs.push_back({.name = "knowledge", .summary = "Read the crew's principles, patterns and scars"});
  for (const listings::Definition& definition : {listings::knowledge(), listings::knowledge_search()}) {
    verbs.emplace_back(listing_verb(definition)).run = show_lessons;
  }
}

}  // namespace crewd::cli
