#include "crewd/web/entry_points.hpp"

#include "completions.hpp"
#include "context.hpp"
#include "hooks.hpp"

namespace crewd::web {

std::vector<store::Schema> EntryPoints::schemas() { return {Calls::schema(), context_schema()}; }

EntryPoints::EntryPoints(Routes& routes, Doorkeeper& door, const config::Live& config, agent::Workshop& workshop,
                         const agent::Runner& runner, queue::Timers& timers)
    : calls_(std::make_unique<Calls>(workshop.clock, workshop.writer, workshop.inbox, runner)),
      hooks_(std::make_unique<Hooks>(routes, door, config, *calls_, timers)) {
  workshop.watch_call = std::bind_front(&Calls::watch, calls_.get());
  add_completion_routes(routes, config, *calls_);
  add_context_route(routes, config, workshop.writer.db());
}

EntryPoints::~EntryPoints() = default;

agent::TurnObserver& EntryPoints::observer() { return *calls_; }

void EntryPoints::follow_config() { hooks_->follow_config(); }

}  // namespace crewd::web
