// An outline: a request's tree of work as a person thinks of it, with one part for each session.
#pragma once

#include <span>

#include "crewd/crew/tasks.hpp"
#include "crewd/progress/troubles.hpp"

namespace crewd::progress {

/// The first four are busy: something will come of them with no word from above.
enum class Standing {
  starting,
  working,
  needs_approval,
  paused,
  asks,
  in_review,
  waits_for_others,
  idle,
  stalled,
  failed,
  stopped,
  done
};
BOOST_DESCRIBE_ENUM(Standing, starting, working, needs_approval, paused, asks, in_review, waits_for_others, idle,
                    stalled, failed, stopped, done)

struct Part {
  work::Work work;         ///< What the session was handed, or else its first.
  std::size_t parent = 0;  ///< Its place in the outline. The first part is its own parent.
  int depth = 0;
  Standing standing = Standing::done;
  std::string awaited;  ///< A request's number, a budget's setting, or the agents beneath it.
  std::optional<Trouble> trouble;
  std::optional<crew::Checkpoint> checkpoint;  ///< A delegate's latest.
  bool live = false;

  [[nodiscard]] bool busy() const { return standing <= Standing::paused; }
  [[nodiscard]] bool needs_person() const;
};

/// The root comes first, and each part after its parent.
using Outline = std::vector<Part>;

[[nodiscard]] Outline outline_of(store::Database& db, const queue::Inbox& inbox, work::Id root);
[[nodiscard]] bool is_live(const Outline& outline);

}  // namespace crewd::progress
