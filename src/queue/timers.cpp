#include "crewd/queue/timers.hpp"

#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"

namespace crewd::queue {
namespace {

/// Awake time stands still during sleep, so a sleep shows as calendar time gaining on it.
constexpr Duration least_sleep = 10s;
constexpr Duration longest_hold = 5min;
constexpr Duration pause_after_fault = 10s;
constexpr Duration longest_pause = 1h;

}  // namespace

BOOST_DESCRIBE_STRUCT(Timer, (), (kind, key, due, data, deadline))
BOOST_DESCRIBE_STRUCT(TimerRow, (Timer), (failures, first_due, error))

store::Schema Timers::schema() {
  return {"queue.timers",
          {R"(
    CREATE TABLE timers (
      kind TEXT NOT NULL, key TEXT NOT NULL, due INTEGER NOT NULL, data TEXT NOT NULL, deadline INTEGER NOT NULL,
      PRIMARY KEY (kind, key)) WITHOUT ROWID;
    CREATE INDEX timers_by_due ON timers (due);
  )",
           R"(
    ALTER TABLE timers ADD failures INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE timers ADD first_due INTEGER;
    ALTER TABLE timers ADD error TEXT;
    CREATE INDEX timers_failing ON timers (first_due) WHERE failures > 0;
  )",
           "ALTER TABLE timers ADD set_at INTEGER"}};
}

void Timers::set(store::Transaction& tx, const Timer& timer) {
  tx.replace("timers", timer, {{"set_at", tx.now()}});
  tx.after_commit([this, due = timer.due] {
    if (due < waiting_until_) changed_.notify();
  });
}

Task<> Timers::ensure_within(std::string kind, Duration first, Duration longest) {
  if (const auto timer = find(kind, ""); timer && timer->due <= clock_.now() + longest) co_return;
  co_await writer_.commit([&](store::Transaction& tx) { set(tx, {.kind = kind, .due = tx.now() + first}); });
}

void Timers::cancel(store::Transaction& tx, std::string_view kind, std::string_view key) {
  tx.run("DELETE FROM timers WHERE kind = ? AND key = ?", {kind, key});
}

std::optional<Timer> Timers::find(std::string_view kind, std::string_view key) const {
  return writer_.db().first<Timer>("SELECT * FROM timers WHERE kind = ? AND key = ?", {kind, key});
}

std::vector<TimerRow> Timers::failing(store::Database& db, int limit) {
  return db.all<TimerRow>("SELECT * FROM timers WHERE failures > 0 ORDER BY first_due LIMIT ?", {limit});
}

Task<> Timers::run(Hooks hooks) {
  for (;;) {
    try {
      co_await race(notice_jumps(), keep_time(hooks));
    } catch (const std::exception& exception) {
      if (is_cancellation(exception)) throw;
      log::error("the timers failed and will be tried again: {}", exception.what());
    }
    co_await clock_.sleep(pause_after_fault);
  }
}

Task<> Timers::notice_jumps() {
  for (;;) {
    co_await clock_.jump();
    changed_.notify();
  }
}

/// A deadline that was set in what is now the future starts over.
Task<> Timers::restart_deadlines() {
  constexpr std::string_view misdated = "deadline AND set_at > ?1";
  const Time now = clock_.now();
  if (writer_.db().integer(fmt::format("SELECT 1 FROM timers WHERE {}", misdated), {now}) == 0) co_return;
  co_await writer_.commit([&](store::Transaction& tx) {
    tx.run(fmt::format("UPDATE timers SET due = due - set_at + ?1, set_at = ?1 WHERE {}", misdated), {tx.now()});
  });
}

Task<> Timers::keep_time(Hooks hooks) {
  co_await restart_deadlines();
  Time booted = clock_.now() - clock_.awake();
  Duration held_until = clock_.awake() + longest_hold;
  for (;;) {
    const Time was_booted = std::exchange(booted, clock_.now() - clock_.awake());
    const auto next = writer_.db().first<Timer>("SELECT * FROM timers ORDER BY due");
    waiting_until_ = next ? next->due : Time::max();
    if (const Duration step = booted - was_booted; std::chrono::abs(step) >= least_sleep) {
      if (step > 0ms) {
        hooks.slept(step);
        held_until = clock_.awake() + longest_hold;
      } else {
        log::warn("the clock has been set back by {}", describe(-step));
        for (const auto& listener : set_back_listeners_) listener();
      }
      co_await writer_.commit([&](store::Transaction& tx) {
        tx.run("UPDATE timers SET due = due + ?1, set_at = set_at + ?1 WHERE deadline", {step});
      });
    } else if (!next) {
      co_await changed_.wait();
    } else if (next->due > clock_.now()) {
      co_await changed_.wait_for(clock_, next->due - clock_.now());
    } else if (clock_.awake() < held_until && hooks.catching_up()) {
      co_await clock_.sleep(100ms);
    } else {
      co_await fire_due();
    }
  }
}

void Timers::fire(store::Transaction& tx, TimerRow row) {
  cancel(tx, row.kind, row.key);
  if (row.failures > 0) row.due = row.first_due;
  const auto error = tx.contain(fmt::format("the timer {}", row.kind), [&] { handlers_.at(row.kind)(tx, row); });
  if (!error) return;
  row.first_due = std::exchange(row.due, tx.now() + backoff(row.failures++, pause_after_fault, longest_pause));
  row.error = mask_secrets(*error);
  tx.replace("timers", row);
}

Task<> Timers::fire_due() {
  co_await writer_.commit([&](store::Transaction& tx) {
    // One at a time, since a handler may cancel or move the next.
    for (int fired = 0; fired < 64; ++fired) {
      const auto row = tx.db().first<TimerRow>("SELECT * FROM timers WHERE due <= ? ORDER BY due", {tx.now()});
      if (!row) break;
      fire(tx, *row);
    }
  });
}

}  // namespace crewd::queue
