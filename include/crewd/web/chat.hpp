// The local chat over HTTP. Use from the event loop only.
#pragma once

#include "crewd/chat/local.hpp"
#include "crewd/queue/outbox.hpp"
#include "crewd/web/routes.hpp"

namespace crewd::web {

struct LocalChat {
  const config::Live& config;
  store::Database& db;
  chat::LocalChannel& channel;
  chat::Listener& listener;
  chat::History& history;
  queue::Inbox& inbox;
  const queue::Outbox& outbox;
};

/// Under /api/crewd/chat:
///   GET  /                             the channels, the default agent's first
///   GET  /{channel}                    its latest threads, newest first
///   POST /{channel} {text, thread}     says something; without `thread` it starts one. `files` are {name, type,
///   base64} GET  /{channel}/{thread}?after=N   the thread's `message`, `preview` and `idle` events, without end;
///                                      with &message=ID, `idle` tells how that message's turn ended
void add_chat_routes(Routes& routes, const LocalChat& chat);

}  // namespace crewd::web
