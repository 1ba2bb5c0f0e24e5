// The index for searches is written a while after the rows, so that no turn waits for it.
#include <nlohmann/json.hpp>

#include "crewd/search/index.hpp"

#include "gateway/core.hpp"

namespace crewd::app {
namespace {

/// So few are quicker to read at each search than to keep an index for.
constexpr std::int64_t rows_left_waiting = 100;
constexpr Duration indexing_delay = 3s;
constexpr Duration between_index_batches = 5ms;

Task<> keep_indexed(Core& core) {
  for (;;) {
    while (!search::is_behind(core.writer.db(), rows_left_waiting)) {
      co_await core.history.changed.wait();
      co_await core.clock.sleep(indexing_delay);
    }
    while (!co_await search::catch_up(core.writer, 1)) co_await core.clock.sleep(between_index_batches);
  }
}

Task<Result<Json>> index_some(store::Writer& writer) {
  const bool done = co_await search::catch_up(writer);
  co_return Json{{"done", done}};
}

}  // namespace

void wire_indexing(Core& core) {
  core.on_start.emplace_back([&core] { core.scope.spawn("indexing", keep_indexed(core)); });
  web::add_action_route(core.routes, "search/index", [&core](const Json& /*body*/) { return index_some(core.writer); });
}

}  // namespace crewd::app
