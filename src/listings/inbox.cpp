// What waits for a person.
#include "crewd/base/text.hpp"
#include "crewd/decisions/decisions.hpp"
#include "crewd/listings/definitions.hpp"

namespace crewd::listings {
namespace {

Rows list_decisions(store::Database& db, const Arguments& given) {
  const std::string asked = lower(given.text("--language"));
  if (!asked.empty() && asked != "en" && asked != "zh") return misuse("--language takes en or zh.");
  const auto language = asked == "zh" ? chat::Language::chinese : chat::Language::english;
  Listing listing{"Nothing is waiting for you."};
  for (const decisions::Decision& decision :
       decisions::decision_queue(db, system_clock().now(), row_limit(given), language)) {
    listing.rows.push_back({{"kind", "kind", name(decision.kind)},
                            {"id", "id", decision.id},
                            {"since", "since", decision.since},
                            {"title", "what", decision.title},
                            {"channel", "channel", decision.thread.conversation},
                            {"next", "what to do", decision.next},
                            {"agent", decision.agent},
                            {"detail", decision.detail},
                            {"reason", decision.reason},
                            {"account", decision.thread.account},
                            {"thread", decision.thread.thread}});
  }
  return listing;
}

}  // namespace

Definition inbox() {
  return {"inbox",
          "List what waits for a person",
          {limit_option(), {"--language", "en (the default) or zh", Takes::text}},
          list_decisions};
}

}  // namespace crewd::listings
