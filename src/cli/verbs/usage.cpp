// crewd usage
#include "../listing.hpp"
#include "../state.hpp"

namespace crewd::cli {
namespace {

/// Asked nothing in particular, it answers "why did it cost that?".
Outcome show_usage(const Call& call) {
  if (call.has("--by") || call.has("--json")) return show_listing(listings::usage(), call);
  CREWD_TRY(const auto& db, read_database(call));
  Call part = call;
  for (const std::string by : {"agent", "model", "request"}) {
    part.values["--by"] = {by};
    if (by == "request") part.values.try_emplace("--limit", std::vector<std::string>{"5"});
    CREWD_TRY(auto&& listing, read_listing(listings::usage(), db.get(), nullptr, part));
    // Each table has the same total.
    if (by != "agent" && !listing.notes.empty()) listing.notes.erase(listing.notes.begin());
    print(by == "agent" ? "" : "\n");
    print_listing(part, listing);
    if (listing.rows.empty()) break;
  }
  return {};
}

}  // namespace

void add_usage_verb(Verbs& verbs) { verbs.emplace_back(listing_verb(listings::usage())).run = show_usage; }

}  // namespace crewd::cli
