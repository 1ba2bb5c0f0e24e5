// crewd knowledge list and search
#include "crewd/knowledge/lessons.hpp"

#include "../daemon.hpp"
#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

/// Brings the index up to date first.
Task<Outcome> show_lessons(const Call& call) {
  CREWD_CO_TRY(const auto& config, read_config(call));
  if (auto db = read_database(call); db && knowledge::is_index_stale(**db, *config)) {
    db->reset();
    CREWD_CO_TRY(co_await change_state(call, "knowledge/index", Json::object()));
  }
  co_return show_listing(call.has("words") ? listings::knowledge_search() : listings::knowledge(), call);
}

}  // namespace

void add_knowledge_verbs(Verbs& verbs) {
  verbs.push_back({.name = "knowledge", .summary = "Read the crew's principles, patterns and scars"});
  for (const listings::Definition& definition : {listings::knowledge(), listings::knowledge_search()}) {
    verbs.emplace_back(listing_verb(definition)).run = show_lessons;
  }
}

}  // namespace crewd::cli
