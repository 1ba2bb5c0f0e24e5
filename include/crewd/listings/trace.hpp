// What became of one message on one account, or would.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "crewd/base/arguments.hpp"
#include "crewd/base/json.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/queue/outbox.hpp"

namespace crewd::listings {

struct Step {
  const char* key;
  const char* label;
  std::optional<Time> at;
};

/// How a message stands, after any approvals that its turn asked for.
struct Standing {
  /// `working`, `paused`, `sending`, `undelivered`, `handed_on`, or a turn's ending. Empty when it woke nobody.
  std::string_view outcome;
  std::string cause;  ///< Why that is not a delivered answer; may be empty.
  std::string model_error;
};

struct Trace {
  intake::Recorded decision;
  bool sent = true;  ///< False for a message that is only imagined, which has no times.
  std::optional<queue::Item> wake;
  std::optional<queue::OutboxRow> reply;

  Standing standing;

  [[nodiscard]] Json json() const;
  [[nodiscard]] std::vector<Step> steps() const;
};

[[nodiscard]] Trace trace_of(store::Database& db, const intake::Recorded& decision);
/// One for each account that heard it. An empty `conversation` matches any.
[[nodiscard]] std::vector<Trace> trace_recorded(store::Database& db, std::string_view conversation,
                                                std::string_view message);

[[nodiscard]] Json as_json(std::span<const Trace> traces);

/// The options of `why`. They name a message that was sent, or describe one that might be.
[[nodiscard]] std::vector<Option> trace_options();
[[nodiscard]] bool describes_message(const Arguments& given);
/// `config` may be null unless a message is described. Fails when the arguments make no sense.
[[nodiscard]] Result<std::vector<Trace>> trace_message(store::Database& db, const config::Snapshot* config,
                                                       const Arguments& given);
/// For when that gave none.
[[nodiscard]] std::string why_no_trace(const config::Limits& limits, const Arguments& given);

}  // namespace crewd::listings
