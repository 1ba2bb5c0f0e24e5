// Budgets: every model call reserves what it may cost before it is made, so turns that run side by side cannot spend
// the same remainder. The counters live in memory and start from the stored totals. A request that meets a limit is
// paused (pausing.cpp) until there is room or an owner lets it go on. Use from the event loop only.
#pragma once

#include <cstdint>
#include <exception>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/agent/pauses.hpp"
#include "crewd/agent/runner.hpp"
#include "crewd/config/budgets.hpp"
#include "crewd/queue/timers.hpp"

namespace crewd::agent {

/// Whether a person started this work: they wrote to it, or it was handed on from a turn that they wrote to.
[[nodiscard]] bool is_for_person(store::Database& db, const Turn& turn);
/// Whether an owner has asked for this work, so that it may use their subscription.
[[nodiscard]] bool is_for_owner(store::Database& db, const Turn& turn);

struct Amount {
  std::int64_t tokens = 0;
  double dollars = 0;
  std::int64_t unpriced_tokens = 0;  ///< Those of `tokens` whose price is unknown, and so not in `dollars`.

  /// What counts against a limit in dollars.
  [[nodiscard]] double charged() const {
    return dollars + (static_cast<double>(unpriced_tokens) / config::unpriced_tokens_per_dollar);
  }

  Amount& operator+=(const Amount& more) {
    tokens += more.tokens;
    dollars += more.dollars;
    unpriced_tokens += more.unpriced_tokens;
    return *this;
  }
  friend Amount operator+(Amount left, const Amount& right) { return left += right; }
};

/// A request with all that it starts. Its running turns share one, which also counts what they have yet to journal.
struct Payer {
  work::Id work = 0;
  Amount spent;
};

/// Who pays for the calls that the gateway makes beside a turn's own. It may outlive the turn.
struct Bill {
  Session session;
  std::shared_ptr<Payer> payer;
  bool for_person = false;
  std::shared_ptr<const config::Budgets> budgets;
};

/// What a call will cost for its prompt, and at most.
struct Estimate {
  Amount prompt;
  Amount most;
};

/// Stricter last.
enum class Admission { now, after_others, paused };

/// A call must fit whole beside the calls under way. Alone, it is enough that its prompt fits, so that a limit can be
/// used up and is passed by no more than one reply.
[[nodiscard]] Admission admission(const config::Cap& cap, const Amount& spent, const Amount& reserved,
                                  const Estimate& estimate);

/// Thrown through a turn to leave it where it is. Its inbox rows stay open.
struct OverBudget : std::exception {
  explicit OverBudget(std::int64_t latest) : latest_wake(latest) {}
  std::int64_t latest_wake;  ///< The last of the session's open rows that the decision took into account.
};

class Budgets {
 public:
  /// Paused turns are tried again at midnight.
  Budgets(Clock& clock, store::Writer& writer, queue::Inbox& inbox, queue::Outbox& outbox, model::Client& models,
          Runner& runner, queue::Timers& timers);

  struct Charged {
    Result<model::Reply, model::Fault> reply;
    bool for_person = false;
  };

  /// To be kept until the turn has journalled its last call.
  [[nodiscard]] std::shared_ptr<Payer> payer_for(const Turn& turn);
  /// Asks the models within the turn's budgets and its subscription's. Throws OverBudget, once the pause is on record.
  Task<Charged> ask(const Turn& turn, Payer& payer, std::span<const config::Model> models,
                    const model::Request& request);
  [[nodiscard]] Bill bill_for(const Turn& turn);
  /// Records such a call. It counts against every limit, which the turn then meets at its next call.
  Task<> charge(const Bill& bill, ModelCall call);
  /// Whether a limit on the bill has been reached, for work that goes on without a turn to meet it.
  [[nodiscard]] bool is_used_up(const Bill& bill);
  /// On an owner's word. The request's own limit starts afresh, and any other that has paused it no longer applies to
  /// it.
  Result<> go_on(store::Transaction& tx, std::string_view id, std::string_view who);

  struct Standing {
    std::string scope;  ///< An agent's id, "@crew" or "@unattended".
    config::Cap cap;
    Amount spent;
  };

  /// Every daily and monthly limit, with what has been spent in its period.
  [[nodiscard]] std::vector<Standing> standings(const config::Budgets& budgets);

 private:
  /// One limit, as it applies to a call. Its scope is an agent's id, or a name that no agent can have.
  struct Limit {
    std::string scope;
    const config::Cap* cap = nullptr;
    /// For a request's own limit: the request, and where it was last allowed to go on, if it was.
    const Payer* payer = nullptr;
    std::optional<Amount> from;
  };
  struct Counter {
    Amount day;
    Amount month;
  };
  struct Reservation {
    std::vector<std::string> scopes;
    Amount amount;
  };

  [[nodiscard]] static std::vector<Limit> limits_on(const config::Budgets& budgets, const std::string& agent,
                                                    const Payer& payer, bool for_person, std::span<const Pause> pauses);
  void keep_calendar();
  void count(Payer& payer, std::span<const std::string> scopes, const model::Usage& usage, std::optional<double> cost);
  [[nodiscard]] Amount spent(const Limit& limit);
  [[nodiscard]] Amount reserved(const Limit& limit) const;
  /// Returns the limits that apply.
  Task<std::vector<Limit>> await_room(const Turn& turn, const Payer& payer, bool for_person, const Estimate& estimate);
  /// False if the request has been allowed to go on since `seen` was read.
  Task<bool> pause(const Turn& turn, const Payer& payer, const Limit& limit, std::span<const Pause> seen);
  /// Throws OverBudget, once the pause and the time at which it ends are on record.
  Task<> pause_until(const Turn& turn, const Payer& payer, const model::UsageLimit& limit);
  /// Holds the turn under the request's open pause at that limit, or else under `fresh`, and tells whoever waits.
  void record_pause(store::Transaction& tx, const Turn& turn, Pause fresh);
  Pause open_pause(store::Transaction& tx, const Turn& turn, Pause pause);
  Task<> warn(const Turn& turn, const std::vector<Limit>& limits);
  Task<> warn_of_unknown_price(const Turn& turn, const std::vector<Limit>& limits, const config::Model& model);
  Task<> tell_owners_once(const Turn& turn, std::string key, std::string text);
  /// The same for one limit, at one size, in one period.
  [[nodiscard]] std::string notice_key(std::string_view kind, const Limit& limit) const;

  Clock& clock_;
  store::Writer& writer_;
  queue::Inbox& inbox_;
  queue::Outbox& outbox_;
  model::Client& models_;
  Runner& runner_;
  queue::Timers& timers_;
  std::string today_;
  std::map<std::string, Counter, std::less<>> counters_;
  std::map<work::Id, std::weak_ptr<Payer>> payers_;
  std::list<Reservation> reservations_;
  Signal released_;
  std::set<std::string> warned_;
};

/// /continue, which is also the button on a pause.
void add_budget_command(intake::Commands& commands, const config::Live& config, Budgets& budgets);

}  // namespace crewd::agent
