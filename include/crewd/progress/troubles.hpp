// Troubles: what keeps a part of a request from going on. These are free functions over the database, so that listings
// can call them while the daemon is stopped.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crewd/queue/outbox.hpp"
#include "crewd/work/work.hpp"

namespace crewd::progress {

store::Schema schema();

struct Trouble {
  /// Stored as numbers. The first three are a delegated task's, and call the person. The others are only shown.
  enum class Kind { question = 0, failure = 1, stall = 2, failed_turn = 3, stopped_turn = 4 };

  work::Id work = 0;
  work::Id root = 0;  ///< As work::payer_of() gives it.
  Kind kind = Kind::question;
  std::string agent;
  std::string session;
  std::string text;  ///< The question, or the cause.
  Time since;
  std::optional<Time> called_at;
  bool shown = false;  ///< The call quoted its text.

  [[nodiscard]] bool calls() const { return kind <= Kind::stall; }
};

/// The questions and failures that a person has been called for, and that nobody is at work on. The oldest first.
/// A sub-agent's failure is among them until a person writes to its parent again, for a week at most.
[[nodiscard]] std::vector<Trouble> open_calls(store::Database& db, Time now, int limit);

/// Whether a post is a status message, or an edit of one. Nothing is lost when it cannot be delivered.
[[nodiscard]] bool is_status(const queue::Outgoing& post);

}  // namespace crewd::progress
