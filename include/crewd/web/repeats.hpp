// Repeats: an owner's POST under /api/crewd that has an Idempotency-Key is carried out at most once, and to its end
// though the caller leaves. The same key, path and body get the same answer. An answer may hold a secret, so it is kept
// in memory alone, and a repeat after a restart is only told that it has been received. Use from the event loop only.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "crewd/base/async.hpp"
#include "crewd/web/routes.hpp"

namespace crewd::web {

class Repeats {
 public:
  static constexpr Duration known_for = 24h;
  static constexpr std::size_t most_answers = 100;

  static store::Schema schema();
  Repeats(Routes& routes, Scope& scope, store::Writer& writer);

 private:
  struct Action {
    std::string digest;
    std::optional<net::ServerResponse> answer;
    Signal answered;
  };

  Task<net::ServerResponse> serve(net::ServerRequest request, net::Handler handler);
  Task<> carry_out(std::shared_ptr<Action> action, net::ServerRequest request, net::Handler handler);

  Scope& scope_;
  store::Writer& writer_;
  std::deque<std::shared_ptr<Action>> latest_;
};

}  // namespace crewd::web
