#include <nlohmann/json.hpp>

#include "crewd/web/console.hpp"

#include "../thread_feed.hpp"

namespace crewd::web {
namespace {

/// A change outside a conversation gives no signal, and is found by looking.
constexpr Duration look_for_changes_every = 500ms;
/// However busy the crew is, a console asks again no more often than this.
constexpr Duration least_between_changes = 150ms;
/// What is not stored, such as an account's state or a reloaded config, is shown this late at most.
constexpr Duration most_between_changes = 10s;

std::int64_t rows_changed(store::Database& db) { return db.integer("SELECT total_changes()"); }

std::string previews_event(const chat::LocalChannel& local) {
  Json all = Json::array();
  for (const auto& [work, preview] : local.working()) {
    if (preview.empty()) continue;
    all.push_back({{"channel", work.to.conversation},
                   {"thread", work.to.thread},
                   {"name", work.persona.name},
                   {"text", preview}});
  }
  return event_text("previews", all);
}

Task<> feed_changes(Clock& clock, store::Database& db, const chat::LocalChannel& local, Signal& conversation_changed,
                    net::BodyWriter& out) {
  std::int64_t rows_told = -1;
  std::string previews_told;
  Duration latest{};
  for (;;) {
    std::string events = previews_event(local);
    if (std::exchange(previews_told, events) == events) events.clear();
    if (const auto rows = rows_changed(db); std::exchange(rows_told, rows) != rows || clock.awake() >= latest) {
      events += event_text("changed", Json::object());
      latest = clock.awake() + most_between_changes;
    }
    if (events.empty()) {
      co_await conversation_changed.wait_for(clock, look_for_changes_every);
      continue;
    }
    if (!co_await out.write(std::move(events))) co_return;
    co_await clock.sleep(least_between_changes);
  }
}

}  // namespace

void add_change_feed(Routes& routes, Clock& clock, store::Database& db, const chat::LocalChannel& local,
                     Signal& conversation_changed) {
  const auto feed = [&](net::BodyWriter& out) { return feed_changes(clock, db, local, conversation_changed, out); };
  routes.add({.path = "/api/crewd/events",
              .handler = [feed](net::ServerRequest) -> Task<net::ServerResponse> { co_return event_stream(feed); }});
}

}  // namespace crewd::web
