// Pauses: a request that a budget holds, and the turns that wait for it. These are free functions over the database, so
// that listings can call them while the daemon is stopped.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/work/work.hpp"

namespace crewd::agent {

store::Schema pauses_schema();

inline constexpr std::string_view usage_limit_name = "'s usage limit";

/// It is open for as long as a turn waits for it.
struct Pause {
  std::string id;  ///< Random, so that an old button can never mean a later pause.
  work::Id payer = 0;
  std::string setting;   ///< The limit's path in crewd.json, or a program's title and usage_limit_name.
  std::string occasion;  ///< The same for all pauses at one limit, of one size, in one period.
  std::string reason;
  std::string agent;
  chat::Address thread;  ///< Where its card is.
  Time since;

  /// An owner has let the request go on, when it had spent this much.
  bool lifted = false;
  std::int64_t tokens = 0;
  double dollars = 0;
  std::int64_t unpriced_tokens = 0;

  [[nodiscard]] chat::Button button() const { return {"Go on", "/continue " + id, chat::Button::Style::primary}; }
};

/// The longest waiting first.
[[nodiscard]] std::vector<Pause> open_pauses(store::Database& db);
/// Open or not, oldest first.
[[nodiscard]] std::vector<Pause> pauses_of(store::Database& db, work::Id payer);
/// The open pause that holds the turn of this wake.
[[nodiscard]] std::optional<Pause> pause_holding(store::Database& db, std::string_view wake);
[[nodiscard]] std::optional<Pause> open_pause_at(store::Database& db, work::Id payer, std::string_view setting);

/// False when there has been an earlier pause on the same occasion.
bool add_pause(store::Transaction& tx, const Pause& pause);
void hold(store::Transaction& tx, std::string_view wake, const Pause& pause);
void release(store::Transaction& tx, std::string_view wake);
/// Lifts every open pause of the request, and returns them.
std::vector<Pause> lift_pauses(store::Transaction& tx, work::Id payer);

}  // namespace crewd::agent
