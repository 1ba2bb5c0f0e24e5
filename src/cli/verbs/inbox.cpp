// crewd inbox
#include "crewd/crew/decisions.hpp"

#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

Outcome list_decisions(const Call& call) {
  const auto db = read_database(call);
  if (!db) return std::unexpected(db.error());
  Listing listing{.columns = {{"kind", "kind"},
                              {"id", "id"},
                              {"since", "since"},
                              {"title", "what"},
                              {"channel", "channel"},
                              {"next", "what to do"},
                              {"agent"},
                              {"detail"},
                              {"account"},
                              {"thread"}},
                  .when_empty = "Nothing is waiting for you."};
  for (const crew::Decision& decision : crew::decision_queue(**db, system_clock().now(), row_limit(call))) {
    listing.rows.push_back({name(decision.kind), decision.id, decision.since, decision.title,
                            decision.thread.conversation, decision.next, decision.agent, decision.detail,
                            decision.thread.account, decision.thread.thread});
  }
  print_listing(call, listing);
  return {};
}

}  // namespace

void add_inbox_verbs(Verbs& verbs) {
  verbs.push_back({"inbox", "List what waits for a person", {limit_option(), json_option()}, list_decisions});
}

}  // namespace crewd::cli
