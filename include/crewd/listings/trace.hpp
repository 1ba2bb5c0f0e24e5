// What became of one message on one account, or would.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "crewd/base/json.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/queue/outbox.hpp"

namespace crewd::listings {

struct Trace {
  intake::Recorded decision;
  bool sent = true;  ///< False for a message that is only imagined, which has no times.
  std::optional<queue::Item> wake;
  std::optional<queue::OutboxRow> reply;

  [[nodiscard]] Json json() const;
  void print() const;
};

/// One for each account that heard it. An empty `conversation` matches any.
[[nodiscard]] std::vector<Trace> trace_recorded(store::Database& db, std::string_view conversation,
                                                std::string_view message);

/// What each chat account would decide now. `message.account` and `message.mentions` are filled in.
[[nodiscard]] std::vector<Trace> trace_imagined(store::Database& db, const config::Snapshot& config,
                                                chat::Message message);

}  // namespace crewd::listings
