#include "crewd/web/repeats.hpp"

#include <algorithm>

#include "crewd/net/digest.hpp"

namespace crewd::web {

store::Schema Repeats::schema() {
  return {"web.repeats", {"CREATE TABLE received_actions (fingerprint TEXT PRIMARY KEY, at INTEGER NOT NULL)"}};
}

Repeats::Repeats(Routes& routes, Scope& scope, store::Writer& writer) : scope_(scope), writer_(writer) {
  routes.surround(std::bind_front(&Repeats::serve, this));
}

Task<net::ServerResponse> Repeats::serve(net::ServerRequest request, net::Handler handler) {
  const std::string_view key = net::header(request.headers, "Idempotency-Key");
  if (key.empty() || request.method != "POST" || !request.path.starts_with("/api/crewd/")) {
    co_return co_await handler(std::move(request));
  }
  const std::string digest = net::sha256(fmt::format("{}\n{}\n{}", key, request.path, request.body));
  const auto known = std::ranges::find(latest_, digest, &Action::digest);
  const auto action = known != latest_.end() ? *known : std::make_shared<Action>();
  if (known == latest_.end()) {
    action->digest = digest;
    if (latest_.size() == most_answers) latest_.pop_front();
    latest_.push_back(action);
    scope_.spawn("an action over HTTP", carry_out(action, std::move(request), std::move(handler)));
  }
  while (!action->answer) co_await action->answered.wait();
  co_return *action->answer;
}

Task<> Repeats::carry_out(std::shared_ptr<Action> action, net::ServerRequest request, net::Handler handler) {
  const Finally tell([&] {
    if (!action->answer) action->answer = error_response(500, "The gateway failed at this. Its log has the cause.");
    action->answered.notify();
  });
  bool is_new = false;
  const auto stored = co_await writer_.try_commit([&](store::Transaction& tx) {
    tx.run("DELETE FROM received_actions WHERE at < ?", {tx.now() - known_for});
    is_new =
        tx.run("INSERT INTO received_actions VALUES (?, ?) ON CONFLICT DO NOTHING", {action->digest, tx.now()}) > 0;
  });
  if (!stored) {
    std::erase(latest_, action);
    action->answer = error_response(503, stored.error().message);
  } else if (is_new) {
    action->answer = co_await handler(std::move(request));
  } else {
    action->answer = error_response(
        409,
        "The gateway has had this before, and no longer has its answer. See whether it was done before you repeat it.");
  }
}

}  // namespace crewd::web
