// What waits for a person.
#include "crewd/base/text.hpp"
#include "crewd/decisions/decisions.hpp"
#include "crewd/listings/definitions.hpp"

namespace crewd::listings {
namespace {

Rows list_decisions(store::Database& db, const Arguments& given) {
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
  for (const decisions::Decision& decision : decisions::decision_queue(db, system_clock().now(), row_limit(given))) {
    listing.rows.push_back({name(decision.kind), decision.id, decision.since, decision.title,
                            decision.thread.conversation, decision.next, decision.agent, decision.detail,
                            decision.thread.account, decision.thread.thread});
  }
  return listing;
}

}  // namespace

Definition inbox() { return {"inbox", "List what waits for a person", {limit_option()}, list_decisions}; }

}  // namespace crewd::listings
