// crewd tasks, closeouts, checkpoints and discussions
#include "../daemon.hpp"
#include "../listing.hpp"

namespace crewd::cli {
namespace {

Task<Outcome> cancel_task(const Call& call) {
  const int id = call.number("id").value_or(0);
  const Json body{{"id", id}};
  CREWD_CO_TRY(co_await change_state(call, "tasks/cancel", body));
  print(fmt::format("Task {} is cancelled.\n", id));
  co_return Outcome();
}

}  // namespace

void add_tasks_verbs(Verbs& verbs) {
  verbs.push_back(listing_verb(listings::tasks()));
  verbs.push_back({"tasks cancel",
                   "End a task and what it has delegated",
                   {{"id", "Its number", Takes::number, true}},
                   cancel_task});
  verbs.push_back(listing_verb(listings::closeouts()));
  verbs.push_back(listing_verb(listings::checkpoints()));
  verbs.push_back(listing_verb(listings::discussions()));
}

}  // namespace crewd::cli
