// A call that needs approval is answered in the transcript with a note that it waits. What came of it is kept with the
// approval, and is found from that note.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "crewd/base/enum_names.hpp"
#include "crewd/store/database.hpp"

namespace crewd::permissions {

[[nodiscard]] std::string waiting_note(std::int64_t approval);
/// What the model is told once an approved call has run.
[[nodiscard]] std::string result_note(bool is_error, std::string_view result);

struct HeldCall {
  /// `closed` is for one whose record has been pruned.
  enum class State { waiting, running, done, failed, denied, expired, withdrawn, closed };
  BOOST_DESCRIBE_NESTED_ENUM(State, waiting, running, done, failed, denied, expired, withdrawn, closed)

  State state = State::closed;
  std::string result;
};

/// Empty unless `note`, the result of a call in that session, is a waiting_note().
[[nodiscard]] std::optional<HeldCall> held_call(store::Database& db, std::string_view session, std::string_view note);

/// What follows a turn that ended to wait for approval.
struct Sequel {
  bool undecided = false;
  std::string wake;  ///< The key of the wake that carries the work on. A withdrawn request leads to no such row.
};

[[nodiscard]] std::string decision_wake_key(std::int64_t approval);
/// Empty when the turn of this wake asked for nothing.
[[nodiscard]] std::optional<Sequel> sequel_to(store::Database& db, std::string_view wake);

}  // namespace crewd::permissions
