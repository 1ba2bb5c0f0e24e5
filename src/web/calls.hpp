// Calls: turns that were asked for over HTTP. Each is an inbox row like any other, and a record that keeps its answer
// for a day, so that a caller who comes back with the same Idempotency-Key gets it, also after a restart.
// Use from the event loop only.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "crewd/agent/runner.hpp"
#include "crewd/web/access.hpp"

namespace crewd::web {

struct CallRecord {
  std::string id;
  Time at;
  std::string note;  ///< The endpoint's own, for answering a repeat as it answered the first.
  queue::Ending ending = queue::Ending::open;
  std::string text;  ///< The reply, or why there is none.
  model::Usage usage;
};

class Calls final : public agent::TurnObserver {
 public:
  /// Sets the call going, usually with wake(), and returns its note.
  using Start = std::function<Result<std::string>(store::Transaction&, const std::string& id)>;
  /// Is given the reply so far, whenever it changes and at least every few seconds. False ends the wait.
  using Onlooker = std::function<Task<bool>(std::string)>;

  /// Just under the server's limit for a handler.
  static constexpr Duration longest_silent_wait = 14min;

  static store::Schema schema();
  Calls(Clock& clock, store::Writer& writer, queue::Inbox& inbox, const agent::Runner& runner)
      : clock_(clock), writer_(writer), inbox_(inbox), runner_(runner) {}

  /// Returns once the call is on disk. A repeat returns the earlier call, and starts nothing.
  Task<Result<CallRecord, Refusal>> submit(const net::ServerRequest& request, Start start);
  Result<> wake(store::Transaction& tx, const std::string& id, queue::Wake wake);
  void conclude(store::Transaction& tx, const std::string& id, queue::Ending ending, std::string_view text);
  /// The call once its turn has ended well. The turn goes on whatever becomes of the wait.
  Task<Result<CallRecord, Refusal>> answer(std::string id, Onlooker onlooker = {});

  [[nodiscard]] std::unique_ptr<chat::Activity> watch(const agent::Turn& turn);
  void after_model(store::Transaction& tx, const agent::Turn& turn, const agent::ModelStep& step) override;
  void finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) override;

 private:
  class Preview;
  /// What the callers who wait for one call share.
  struct Audience {
    int size = 0;
    bool streams = false;  ///< One of them has asked for the text as it comes.
    std::string text;
    bool ended = false;
    Signal changed;
  };

  [[nodiscard]] Result<CallRecord, Refusal> admit(store::Transaction& tx, const std::string& repeat_key,
                                                  const std::string& fingerprint, const Start& start);
  [[nodiscard]] CallRecord find(const std::string& id) const;
  [[nodiscard]] bool is_paused(const std::string& id) const;

  Clock& clock_;
  store::Writer& writer_;
  queue::Inbox& inbox_;
  const agent::Runner& runner_;
  std::map<std::string, Audience, std::less<>> audiences_;
};

}  // namespace crewd::web
