// The task board over HTTP. Use from the event loop only.
#pragma once

#include "crewd/board/board.hpp"
#include "crewd/web/access.hpp"

namespace crewd::web {

struct BoardApi {
  Clock& clock;
  const config::Live& config;
  store::Writer& writer;
  Authenticator& auth;
  board::Board& board;
};

/// OpenMOSS's agent API under /api, for members with keys, and the owner's `POST /api/crewd/board/act`.
void add_board_routes(Routes& routes, const BoardApi& api);

}  // namespace crewd::web
