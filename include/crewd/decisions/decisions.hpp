// The decision queue: everything that waits for a person. The command line, the Home tab and the console all read it
// from here.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/enum_names.hpp"
#include "crewd/chat/language.hpp"
#include "crewd/chat/message.hpp"
#include "crewd/store/database.hpp"

namespace crewd::decisions {

/// In the order in which they are shown.
BOOST_DEFINE_ENUM_CLASS(DecisionKind, approval, question, failure, budget, review, discussion, pairing, stalled_task,
                        paused_job, undelivered, failing_timer)
using crewd::name;

struct Decision {
  DecisionKind kind = DecisionKind::approval;
  std::string id;  ///< Among those of its kind.
  Time since;
  std::string agent;
  chat::Address thread;
  std::string title;
  std::string detail;  ///< May be a model's words. For an approval, the whole action.
  std::string reason;  ///< Why the agent asks, in its own words.
  std::string next;    ///< What the person can do.
  /// To be pressed in `thread`.
  std::vector<chat::Button> buttons;

  bool operator==(const Decision& other) const { return kind == other.kind && id == other.id && since == other.since; }
};

/// By kind, then the longest waiting first, with at most `limit` of each kind. It works while the daemon is stopped.
[[nodiscard]] std::vector<Decision> decision_queue(store::Database& db, Time now, int limit,
                                                   chat::Language language = chat::Language::english);

}  // namespace crewd::decisions
