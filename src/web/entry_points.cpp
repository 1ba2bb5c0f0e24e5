#include "crewd/web/entry_points.hpp"

#include "completions.hpp"
#include "context.hpp"
#include "hooks.hpp"

namespace crewd::web {

std::vector<store::Schema> EntryPoints::schemas() { return {Calls::schema(), context_schema()}; }

EntryPoints::EntryPoints(Routes& routes, Authenticator& auth, const config::Live& config, Clock& clock,
                         store::Writer& writer, queue::Inbox& inbox, const agent::Runner& runner, queue::Timers& timers)
    : calls_(std::make_unique<Calls>(clock, writer, inbox, runner)),
      hooks_(std::make_unique<Hooks>(routes, auth, config, *calls_, timers)) {
  add_completion_routes(routes, config, *calls_);
  add_context_route(routes, config, writer.db());
}

EntryPoints::~EntryPoints() = default;

agent::TurnObserver& EntryPoints::observer() { return *calls_; }

void EntryPoints::follow_config() { hooks_->follow_config(); }

std::unique_ptr<chat::Activity> EntryPoints::watch(const agent::Turn& turn) { return calls_->watch(turn); }

}  // namespace crewd::web
