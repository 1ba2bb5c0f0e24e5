// Timers: waiting for a time is a row. Each fires once, inside the transaction that deletes it, also after a restart.
// One whose handler throws is set again, after ever longer pauses. Use from the event loop only.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/store/writer.hpp"

namespace crewd::queue {

struct Timer {
  std::string kind;  ///< Picks the handler.
  std::string key;   ///< Setting a timer of the same kind and key replaces it.
  Time due;
  std::string data;
  /// A deadline counts no time asleep, and no change to the clock; an appointment is at a time by the clock.
  bool deadline = false;
};

/// A timer as stored. The rest is set once its handler has failed.
struct TimerRow : Timer {
  int failures = 0;
  Time first_due;  ///< What the handler is given as `due`.
  std::string error;
};

class Timers {
 public:
  using Handler = std::function<void(store::Transaction&, const Timer&)>;

  /// How the timers learn that messages may be missing, and say that the machine has slept.
  struct Hooks {
    std::function<bool()> catching_up;
    std::function<void(Duration)> slept;
  };

  static store::Schema schema();
  Timers(Clock& clock, store::Writer& writer) : clock_(clock), writer_(writer) {}

  void on(std::string kind, Handler handler) { handlers_[std::move(kind)] = std::move(handler); }
  void set(store::Transaction& tx, const Timer& timer);
  /// For a chore whose handler sets its timer again, at most `longest` ahead. Sets it for `first` from now if it is
  /// missing, or if a wrong clock has put it further off than that.
  Task<> ensure_within(std::string kind, Duration first, Duration longest);
  /// Told when the clock is set back while the timers run: the place to plan appointments anew, as at a start.
  void on_set_back(std::function<void()> listener) { set_back_listeners_.push_back(std::move(listener)); }
  void cancel(store::Transaction& tx, std::string_view kind, std::string_view key);
  [[nodiscard]] std::optional<Timer> find(std::string_view kind, std::string_view key) const;
  /// Those that wait for another attempt, the oldest first.
  [[nodiscard]] static std::vector<TimerRow> failing(store::Database& db, int limit);

  /// Fires timers until cancelled. After a start or a sleep they wait for catch-up, five minutes at most.
  /// Between timers it does not wake, unless the clock jumps.
  Task<> run(Hooks hooks);

 private:
  Task<> notice_jumps();
  Task<> restart_deadlines();
  Task<> keep_time(Hooks hooks);
  Task<> fire_due();
  void fire(store::Transaction& tx, TimerRow row);

  Clock& clock_;
  store::Writer& writer_;
  std::map<std::string, Handler, std::less<>> handlers_;
  std::vector<std::function<void()>> set_back_listeners_;
  Signal changed_;
  /// Only a timer that is due before this needs to end the present wait.
  Time waiting_until_;
};

}  // namespace crewd::queue
