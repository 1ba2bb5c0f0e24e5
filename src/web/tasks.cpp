#include <nlohmann/json.hpp>

#include "crewd/web/controls.hpp"

namespace crewd::web {

void add_task_routes(Routes& routes, store::Writer& writer, crew::Protocol& protocol) {
  const auto cancel = [&protocol](store::Transaction& tx, const Json& body) -> Result<Json> {
    const std::int64_t id = integer_at(body, "id");
    CREWD_TRY(protocol.cancel(tx, id));
    return Json{{"id", id}};
  };
  add_change_route(routes, writer, "tasks/cancel", cancel);
}

}  // namespace crewd::web
