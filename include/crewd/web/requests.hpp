// Following one request, from the person's message to its result. Use from the event loop only.
#pragma once

#include "crewd/chat/history.hpp"
#include "crewd/undo/undo.hpp"
#include "crewd/web/routes.hpp"

namespace crewd::web {

struct RequestSources {
  const config::Live& config;
  store::Database& db;
  const chat::History& history;
  const queue::Inbox& inbox;
  undo::Undo& undo;
};

/// Under /api/crewd/requests:
///   GET /?channel=&message=, /?task=  the {id} of the request that a message or a task belongs to
///   GET /{id}                         who asked, its cost, and its parts with theirs
///   GET /{id}/turns?limit=&offset=    its turns, oldest first, with their steps and replies
///   GET /{id}/changes                 what each turn changed, as `undo` has it
///   GET /{id}/diff?turn=&folder=&path=
///   GET /{id}/files?limit=&offset=    what its folder holds
///   GET /{id}/text?path=              one of those files, as {text}
///   GET /{id}/file?path=              its bytes, which a browser only saves, or shows as a picture
void add_request_routes(Routes& routes, const RequestSources& sources);

}  // namespace crewd::web
