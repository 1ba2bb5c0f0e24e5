// The one list of features, and of the observers of a turn. Each is wired in a file of its own under features/.
#include "crewd/review/oversight.hpp"

#include "gateway/core.hpp"

namespace crewd::app {

agent::TurnObserver& wire_board(Core& core);
void wire_budgets(Core& core);
void wire_console(Core& core);
void wire_conversation(Core& core);
void wire_gateway_tool(Core& core);
agent::TurnObserver& wire_knowledge(Core& core);
void wire_ladder(Core& core);
agent::TurnObserver& wire_metrics(Core& core);
void wire_models(Core& core);
review::Oversight& wire_oversight(Core& core);
agent::TurnObserver& wire_protocol(Core& core);
agent::TurnObserver& wire_http(Core& core);
void wire_pruning(Core& core);
agent::TurnObserver& wire_schedules(Core& core);
agent::TurnObserver& wire_toolbox(Core& core);

void wire_features(Core& core) {
  wire_models(core);
  wire_conversation(core);
  wire_ladder(core);
  auto& protocol = wire_protocol(core);
  // These two follow what the protocol makes of a turn.
  auto& knowledge = wire_knowledge(core);
  auto& oversight = wire_oversight(core);
  auto& schedules = wire_schedules(core);
  auto& board = wire_board(core);
  wire_budgets(core);
  auto& calls = wire_http(core);
  auto& metrics = wire_metrics(core);
  auto& skills = wire_toolbox(core);
  wire_gateway_tool(core);
  wire_pruning(core);
  wire_console(core);

  // Every hook of agent::TurnObserver is called in this order.
  core.workshop.observers = {
      // First, so that a closeout in the reply covers the turn's edits to role files.
      &oversight.self_updates(),
      &core.ladder.observer(),
      // Takes the MEDIA: lines out of the reply before its forms are read.
      &core.messaging,
      &protocol,
      &knowledge,
      // After the protocol, so that an S task's review takes in the edits of the same turn.
      &oversight.reviews(),
      &schedules,
      // After the protocol, so that an answer carries the turn's closeout.
      &core.messaging.answers(),
      // After all that can wake a member again, since it asks whether anything will.
      &board,
      &calls,
      &metrics,
      &skills,
  };
}

}  // namespace crewd::app
