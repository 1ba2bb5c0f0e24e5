#include "turns.hpp"

#include <algorithm>
#include <map>

#include "crewd/queue/wakes_of_work.hpp"

namespace crewd::web {

Result<work::Work> chosen_request(store::Database& db, const net::ServerRequest& request) {
  auto work = work::find(db, to_integer(parameter(request, "id")).value_or(0));
  if (!work) return fail("There is no record of this request. Old work is pruned.");
  return std::move(*work);
}

std::vector<RequestTurn> turns_of(store::Database& db, work::Id request) {
  std::map<std::pair<std::string, std::optional<Time>>, RequestTurn> by_end;
  for (const work::Work& piece : work::subtree_of(db, request)) {
    for (queue::Item& wake : queue::wakes_of(db, piece.id))
      by_end[{wake.session, wake.finished_at}].wakes.push_back(std::move(wake));
  }
  std::vector<RequestTurn> turns;
  for (auto& [end, turn] : by_end) {
    std::ranges::sort(turn.wakes, {}, &queue::Item::id);
    turns.push_back(std::move(turn));
  }
  std::ranges::sort(turns, {}, [](const RequestTurn& turn) { return turn.first().id; });
  return turns;
}

}  // namespace crewd::web
