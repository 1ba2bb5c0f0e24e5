// crewd continue
#include "../daemon.hpp"
#include "../listing.hpp"

namespace crewd::cli {
namespace {

Task<Outcome> go_on(const Call& call) {
  const Json body{{"id", call.text("id")}};
  CREWD_CO_TRY(co_await change_state(call, "budgets/continue", body));
  print("The work goes on.\n");
  co_return Outcome();
}

}  // namespace

void add_budget_verbs(Verbs& verbs) {
  verbs.push_back({"continue",
                   "Let a request that a budget has paused go on",
                   {{"id", "Its id in `crewd inbox`", Takes::text, true}},
                   go_on});
}

}  // namespace crewd::cli
