// Talking to agents: the chat commands, the local chat, and pairing.
#include "crewd/web/chat.hpp"
#include "crewd/web/pairing.hpp"

#include "../gateway/core.hpp"

namespace crewd::app {

void wire_conversation(Core& core) {
  agent::add_session_commands(core.commands, core.config, core.inbox, core.runner, core.models);
  web::add_pairing_routes(core.routes, core.writer);
  web::add_chat_routes(core.routes, {.config = core.config,
                                     .db = *core.db,
                                     .channel = *core.local,
                                     .listener = core.intake,
                                     .history = core.history,
                                     .inbox = core.inbox,
                                     .outbox = core.outbox});
}

}  // namespace crewd::app
