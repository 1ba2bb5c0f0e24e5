// One stream that carries all of a peer's messages, and the requests that wait on it. Use from the event loop only.
#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "crewd/base/async.hpp"
#include "crewd/rpc/message.hpp"

namespace crewd::rpc {

class Inbox {
 public:
  explicit Inbox(Listener listener) : listener_(std::move(listener)) {}

  /// Returns the reply that is due, or null. Text that is no JSON object, and a late response, are skipped.
  [[nodiscard]] Json take(std::string_view text);
  /// Runs `send`, which the response may overtake, and waits for the response with this id.
  Task<Answer> response_to(std::int64_t id, Task<Result<void, Fault>> send);

  void stop_listening() { listener_ = nullptr; }
  /// No more will come. The first reason is kept.
  void end(Fault why);
  [[nodiscard]] const std::optional<Fault>& ended() const { return ended_; }
  /// Notified after each message and at the end, and by the transport for changes of its own.
  [[nodiscard]] Signal& changed() { return changed_; }

 private:
  Listener listener_;
  std::map<std::int64_t, Json> awaited_;  ///< By id; null until the response arrives.
  std::optional<Fault> ended_;
  Signal changed_;
};

}  // namespace crewd::rpc
