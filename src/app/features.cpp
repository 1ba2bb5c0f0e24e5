// The one list of features. Each is wired in a file of its own under features/.
#include "gateway/core.hpp"

namespace crewd::app {

void wire_board(Core& core);
void wire_budgets(Core& core);
void wire_console(Core& core);
void wire_conversation(Core& core);
void wire_gateway_tool(Core& core);
void wire_knowledge(Core& core);
void wire_ladder(Core& core);
void wire_models(Core& core);
void wire_oversight(Core& core);
void wire_protocol(Core& core);
void wire_http(Core& core);
void wire_pruning(Core& core);
void wire_schedules(Core& core);
void wire_toolbox(Core& core);

void wire_features(Core& core) {
  wire_models(core);
  wire_conversation(core);
  wire_ladder(core);
  wire_protocol(core);
  // These two follow what the protocol makes of a turn.
  wire_knowledge(core);
  wire_oversight(core);
  wire_schedules(core);
  wire_board(core);
  wire_budgets(core);
  wire_http(core);
  wire_toolbox(core);
  wire_gateway_tool(core);
  wire_pruning(core);
  wire_console(core);
}

}  // namespace crewd::app
