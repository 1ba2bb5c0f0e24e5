#include <nlohmann/json.hpp>

#include "crewd/knowledge/knowledge.hpp"
#include "crewd/review/oversight.hpp"
#include "crewd/schedules/scheduler.hpp"
#include "crewd/web/controls.hpp"

namespace crewd::web {
namespace {

template <class T>
Result<Json> job_answer(const Result<T>& result) {
  if (!result) return std::unexpected(result.error());
  return schedules::write_json(*result);
}

Task<Result<Json>> index_knowledge(knowledge::Knowledge& knowledge) {
  co_await knowledge.refresh();
  co_return Json::object();
}

}  // namespace

void add_cron_routes(Routes& routes, store::Writer& writer, schedules::Scheduler& scheduler) {
  add_change_route(routes, writer, "cron/add", [&scheduler](store::Transaction& tx, const Json& body) {
    return job_answer(scheduler.add(tx, scheduler.owner(), member(body, "job")));
  });
  add_change_route(routes, writer, "cron/update", [&scheduler](store::Transaction& tx, const Json& body) {
    return job_answer(scheduler.update(tx, scheduler.owner(), text_at(body, "id"), member(body, "job")));
  });
  add_change_route(routes, writer, "cron/remove", [&scheduler](store::Transaction& tx, const Json& body) {
    return job_answer(scheduler.remove(tx, {}, text_at(body, "id")));
  });
  add_change_route(routes, writer, "cron/run", [&scheduler](store::Transaction& tx, const Json& body) {
    return job_answer(scheduler.run_now(tx, {}, text_at(body, "id")));
  });
}

void add_review_routes(Routes& routes, store::Writer& writer, review::Oversight& oversight) {
  add_change_route(
      routes, writer, "reviews/decide", [&oversight](store::Transaction& tx, const Json& body) -> Result<Json> {
        CREWD_TRY(const auto& outcome, oversight.decide(tx, integer_at(body, "id"), text_at(body, "verdict"),
                                                        text_at(body, "notes"), "the owner"));
        return Json{{"outcome", outcome}};
      });
  add_change_route(
      routes, writer, "changes/revert", [&oversight](store::Transaction& tx, const Json& body) -> Result<Json> {
        CREWD_TRY(const auto& change, oversight.revert(tx, integer_at(body, "id"), flag_at(body, "force")));
        return Json{{"path", (change.root / change.file).string()}, {"note", change.note}};
      });
}

void add_knowledge_routes(Routes& routes, knowledge::Knowledge& knowledge) {
  add_action_route(routes, "knowledge/index",
                   [&knowledge](const Json& /*body*/) { return index_knowledge(knowledge); });
}

}  // namespace crewd::web
