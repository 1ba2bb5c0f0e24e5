// Work: each piece is a row with a parent, up to the request that a person, a timer or a call began. Every wake belongs
// to one piece. Whatever follows work (tool limits, folders, budgets, who is waiting) reads these rows.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/queue/inbox.hpp"

namespace crewd::work {

store::Schema schema();
/// Brings in the work of a database from before the tree, and drops its tables. It comes after every other schema.
store::Schema upgrade_schema();

using Id = std::int64_t;

/// Stored as numbers. From `question` on, the parent waits for a report.
enum class Kind {
  request = 0,     ///< A message or a call from outside. Its sender's tool limits hold in all beneath it.
  turn = 1,        ///< Any other wake that nobody waits for: a mention, a job's run, a review.
  job = 2,         ///< A scheduled job, above its runs.
  board_task = 3,  ///< Above its duties.
  duty = 4,
  question = 5,  ///< A `sessions_send` back to a session that gave work. It is that session's, and ends with it.
  message = 6,   ///< Any other `sessions_send`.
  subagent = 7,
  delegation = 8
};

/// Stored as numbers. Nobody waits for stalled work. A request or a turn stays `open`: its wakes tell how it went.
enum class State { queued = 0, open = 1, waiting = 2, stalled = 3, done = 4, cancelled = 5 };

struct Work {
  Id id = 0;
  Id parent = 0;
  Kind kind = Kind::turn;
  State state = State::open;
  std::string key;  ///< That of its first wake; for a job or a board task, its name.
  std::string title;

  // Where it is done, and so where its children report.
  std::string agent;
  std::string session;
  chat::Address thread;
  bool quiet = false;  ///< Its replies are not posted.
  /// The session is there for this work, so whatever else begins in it meanwhile is part of the work.
  bool owns_session = false;

  // Who made a request, and where.
  bool by_person = false;
  bool by_owner = false;
  std::string sender;
  std::string sender_name;
  std::string conversation_name;
  chat::Kind conversation_kind = chat::Kind::channel;

  std::string data;  ///< JSON, for the module that keeps its kind.
  Time started_at;
  std::optional<Time> ended_at;

  [[nodiscard]] bool under_way() const { return state < State::done; }
};

/// The one way to start work. Fails beneath cancelled work, and in the thread of a cancelled delegation until a person
/// has written there.
Result<Work> start(store::Transaction& tx, Work work);
/// The work that a wake begins, not yet started.
[[nodiscard]] Work begun_by(const queue::Wake& wake);
/// A mention of the person who made the request, and a space. Empty for other work, and in the local chat.
[[nodiscard]] std::string mention_of(const Work& request);
/// The start of a wake that carries the work on.
[[nodiscard]] queue::Wake wake_for(const Work& work);

void save(store::Transaction& tx, Work work);
/// Cancelled work stays cancelled.
void set_state(store::Transaction& tx, Id id, State state);
/// From now on `id` is also done for the requests behind `other`, which has had a say in it.
void share(store::Transaction& tx, Id id, Id other);
/// Wakes that one turn answers have a say in each other's work.
void share(store::Transaction& tx, std::span<const queue::Item> wakes);
/// Deletes some work from before then that nothing refers to. False when none is left.
bool prune(store::Transaction& tx, Time before);

[[nodiscard]] std::optional<Work> find(store::Database& db, Id id);
/// A job or a board task.
[[nodiscard]] std::optional<Work> find_named(store::Database& db, std::string_view key);
/// The work that began the session.
[[nodiscard]] std::optional<Work> first_in(store::Database& db, std::string_view session);
/// The latest work that was begun in the session; 0 for none.
[[nodiscard]] Id latest_in(store::Database& db, std::string_view session);
/// The work that the gateway carries on when it wakes the session by itself: the latest that is not cancelled, if any.
[[nodiscard]] Id current_in(store::Database& db, std::string_view session);
/// From this id on, oldest first, leaving out what is cancelled.
[[nodiscard]] std::vector<Work> begun_in(store::Database& db, std::string_view session, Id from = 0);
/// The latest that the session has done in each conversation.
[[nodiscard]] std::vector<Work> latest_by_conversation(store::Database& db, std::string_view session);
/// What has been sent, spawned or delegated to the session, oldest first.
[[nodiscard]] std::vector<Work> handed_to(store::Database& db, std::string_view session);
/// Those that cancelling the parent would reach.
[[nodiscard]] std::vector<Work> children_of(store::Database& db, Id parent);
/// The work and all beneath it, in any state, oldest first.
[[nodiscard]] std::vector<Work> subtree_of(store::Database& db, Id id);
/// Oldest first. Not for requests and turns.
[[nodiscard]] std::vector<Work> all_in(store::Database& db, Kind kind, State state, int limit = -1);

/// The children that have yet to report to the session.
[[nodiscard]] std::vector<Work> awaited_by(store::Database& db, std::string_view session);
/// The sessions in this thread that have work under way, in them or anywhere beneath.
[[nodiscard]] std::vector<std::string> sessions_at_work(store::Database& db, const chat::Address& thread);
/// The sessions that have given this one work.
[[nodiscard]] std::vector<std::string> givers_of(store::Database& db, std::string_view session);
/// The work that the session was made for came from the first of these, whose session's came from the next, and so on.
[[nodiscard]] std::vector<Work> above_session(store::Database& db, std::string session);

/// The request at the top, and those that have had a say on the way.
[[nodiscard]] std::vector<Work> requests_behind(store::Database& db, Id id);
/// Whether a person's request began it. A board task runs by itself, whoever asked for it.
[[nodiscard]] bool is_for_person(store::Database& db, Id id);
/// The work whose limit on spending this counts against: the top of its tree. A job or a board task at the top has no
/// end, so there it is the run or the duty.
[[nodiscard]] Id payer_of(store::Database& db, Id id);
/// Where it was all asked for: its payer, or if that began in a delegate's thread, the origin of the delegation.
[[nodiscard]] Work origin_of(store::Database& db, Id id);
/// Names the task of a whole tree, the same when it is reopened and in its later rounds: the thread in which it was
/// asked for, or else its job or its board task. A thread that was started for other work belongs to that work's.
[[nodiscard]] std::string task_of(store::Database& db, Id id);
/// The name of a task that is asked for here.
[[nodiscard]] std::string task_at(const chat::Address& thread, std::string_view session);
/// Its own, or else the nearest above it.
[[nodiscard]] std::string title_of(store::Database& db, Id id);

}  // namespace crewd::work
