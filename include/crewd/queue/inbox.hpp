// Inbox: everything that wakes an agent. A row stays open until the transaction that ends its turn, so a crash cannot
// lose it, and its key makes it happen once. Use from the event loop only.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/enum_names.hpp"
#include "crewd/chat/history.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/queue/wake_kind.hpp"
#include "crewd/store/writer.hpp"

namespace crewd::queue {

/// Stored as numbers. `agent` hands over work and is subject to the role matrix. `reply` is an agent answering, or
/// speaking where a person brought the target in. `daemon` is a timer, a decision or a notice.
enum class Origin { person = 0, outside_bot = 1, agent = 2, reply = 3, daemon = 4 };

struct Wake {
  std::string key;  ///< A second row with the same key is not added.
  std::string agent;
  std::string session;
  chat::Address reply_to;  ///< Empty when the reply goes to no chat.
  Origin origin = Origin::daemon;
  std::string sender;  ///< A user's id or an agent's.
  int hops = 0;        ///< Wakes since a person or a timer began this chain.
  /// The work (work.hpp) that causes it; 0 for none. Once it is stored: the work that it belongs to.
  std::int64_t work = 0;
  std::string text;

  // When it is a chat message.
  std::string message;
  std::string sender_name;
  bool from_owner = false;
  std::vector<chat::File> files;
  /// Found by catching up: it shares a turn with the rest of its thread's backlog.
  bool backlog = false;

  // What the session is told about its place, if it is new or this is a person's message.
  std::string conversation_name;
  chat::Kind conversation_kind = chat::Kind::channel;
  bool at_home = false;  ///< MEMORY.md may be shown.

  WakeKind kind = WakeKind::message;
  std::string data;    ///< For the module that made it.
  bool quiet = false;  ///< Its work only borrows `reply_to`, for cards: no reply is posted there.
  bool fresh = false;  ///< It needs no earlier turns.
  std::string model;   ///< In place of the session's.
  std::optional<Duration> timeout;

  [[nodiscard]] const TurnPolicy& policy() const { return policy_of(kind); }
  [[nodiscard]] bool is_posted() const {
    return policy().post != TurnPolicy::Post::nothing && !quiet && !reply_to.conversation.empty();
  }
  [[nodiscard]] bool sees_history() const { return policy().history == TurnPolicy::History::session || !fresh; }
};

/// Stored as numbers.
enum class Ending {
  open = 0,
  answered = 1,
  silent = 2,
  waiting = 3,
  failed = 4,
  stopped = 5,
  timed_out = 6,
  gave_up = 7
};
BOOST_DESCRIBE_ENUM(Ending, open, answered, silent, waiting, failed, stopped, timed_out, gave_up)
using crewd::name;

/// A wake as stored.
struct Item : Wake {
  std::int64_t id = 0;
  Time added_at;
  std::int64_t heard = 0;  ///< History's latest sequence when it was added.
  bool taken = false;      ///< It is in the session's transcript.
  int steps = 0;           ///< Model calls journalled for it.
  int recoveries = 0;      ///< Restarts since its last progress.
  /// While the row is open: how its turn has been told to end. Afterwards: how it ended.
  Ending ending = Ending::open;
  std::optional<Time> started_at;
  std::optional<Time> finished_at;
  std::string reply;  ///< The outbox key of what was posted for it.
};

struct Depth {
  std::int64_t count = 0;
  std::optional<Time> oldest;
};
BOOST_DESCRIBE_STRUCT(Depth, (), (count, oldest))

class Inbox {
 public:
  static store::Schema schema();
  Inbox(store::Database& db, const config::Live& config, const chat::History& history)
      : db_(db), config_(config), history_(history) {}

  /// The one check on every wake: the agent exists, hops are bounded, and the role matrix allows it. A wake that work
  /// causes is let in though its agent has gone, so that the work ends like any failed turn, with a reason.
  [[nodiscard]] Result<> admits(const Wake& wake) const;
  /// Fails as admits() does. False when the key has been seen.
  Result<bool> add(store::Transaction& tx, Wake wake);
  /// Gives each new row its `work`, or refuses it.
  using AssignWork = std::function<Result<std::int64_t>(store::Transaction&, const Wake&)>;
  void assign_work_with(AssignWork assign) { assign_work_ = std::move(assign); }
  /// Called after the commit of each new row.
  void on_added(std::function<void(const Wake&)> listener) { added_ = std::move(listener); }
  /// Changes the text of a row that is in no transcript yet.
  void reword(store::Transaction& tx, std::string_view key, std::string text);
  /// Ends a row without a turn, and drops its text. False when a turn has seen it, or there is no such row.
  bool withdraw(store::Transaction& tx, std::string_view key);
  /// Tells withdraw() of the rows that a running turn has read and not yet journalled.
  void set_is_running(std::function<bool(const Item&)> is_running) { is_running_ = std::move(is_running); }

  /// The first open rows of a session after the row `after`, oldest first: as many as one turn may take. A renamed
  /// account goes by its new name in them.
  [[nodiscard]] std::vector<Item> open(std::string_view session, std::int64_t after = 0) const;
  [[nodiscard]] bool has_open(std::string_view session) const;
  /// Sessions with open rows, the longest waiting first.
  [[nodiscard]] std::vector<std::string> open_sessions() const;
  /// Those whose reply goes to this thread, on any account.
  [[nodiscard]] std::vector<std::string> open_sessions(const chat::Address& thread) const;
  [[nodiscard]] std::optional<Item> find(std::string_view key) const;
  [[nodiscard]] Depth depth() const;

  /// The turn has journalled a step.
  void progress(store::Transaction& tx, std::span<const Item> items, int steps);
  /// Puts an open row behind all others, to begin a new turn with this text. Its count of steps is kept.
  void requeue(store::Transaction& tx, const Item& item, std::string text);
  void set_recoveries(store::Transaction& tx, std::span<const Item> items, int recoveries);
  /// The turn must end this way, now or after a restart.
  void cut_short(store::Transaction& tx, std::span<const Item> items, Ending ending);
  void finish(store::Transaction& tx, std::span<const Item> items, Ending ending, Time started_at,
              std::string_view reply);
  /// Deletes some rows that were finished before then. False when none are left.
  bool prune(store::Transaction& tx, Time before);

  /// After each commit that finishes rows.
  Signal finished;
  /// After each commit that adds a person's message.
  Signal person_wrote;

 private:
  store::Database& db_;
  const config::Live& config_;
  const chat::History& history_;
  std::function<void(const Wake&)> added_;
  AssignWork assign_work_ = [](store::Transaction&, const Wake& wake) { return wake.work; };
  std::function<bool(const Item&)> is_running_;
};

}  // namespace crewd::queue
