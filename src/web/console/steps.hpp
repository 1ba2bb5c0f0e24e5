// The tool calls behind a thread's messages.
#pragma once

#include <span>

#include "crewd/agent/sessions.hpp"
#include "crewd/base/json.hpp"
#include "crewd/chat/history.hpp"

namespace crewd::web {

struct Speaker {
  agent::Session session;
  bool at_work = false;  ///< It has a turn that has not ended.
};

/// {steps, stepsCutAfter} for the time from the first of `messages` until `end`. Steps are in the order they were made,
/// each with how it ended and the sequence of the message that it follows. Where there are too many, the earliest are
/// left out, and `stepsCutAfter` is the sequence of the last message that lacks some; otherwise it is null.
[[nodiscard]] Json tool_steps(store::Database& db, std::span<const Speaker> speakers,
                              std::span<const chat::HistoryRow> messages, Time end);

/// {steps, stepsCut, lastWords} of one turn, which was asked for at `asked`. It may have been paused or cut off before
/// `start`. Of a very long turn, the earliest steps are cut.
[[nodiscard]] Json turn_steps(store::Database& db, const Speaker& speaker, Time asked, Time start, Time end);

}  // namespace crewd::web
