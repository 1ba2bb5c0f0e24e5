// Tasks: what each session is working on, and what it owes before it may close. A session has at most one task under
// way. A plain question has no row: it is a Q task until something makes it more. Use from the event loop only.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/enum_names.hpp"
#include "crewd/forms/tasks.hpp"
#include "crewd/work/work.hpp"

namespace crewd::crew {

using forms::Brief, forms::Checkpoint, forms::Closeout, forms::Entry, forms::TaskType;

/// Stored as numbers. The first three are under way.
enum class TaskState { open = 0, in_review = 1, stalled = 2, closed = 3, cancelled = 4 };
BOOST_DESCRIBE_ENUM(TaskState, open, in_review, stalled, closed, cancelled)
using crewd::name;

/// Whose word the agent's last turn asked for. Stored as numbers.
enum class Awaiting { nobody = 0, person = 1, delegator = 2 };

struct TaskRecord : Brief {
  std::int64_t id = 0;  ///< 0 until it is first saved.
  std::string tid;      ///< "20270105-0900-3f2a"
  std::string agent;
  std::string session;
  chat::Address thread;  ///< Empty when it has no chat.
  TaskType type = TaskType::query;
  TaskState state = TaskState::open;
  std::string title;

  /// The task that delegated it, and how many delegations lie above it.
  std::int64_t parent = 0;
  int depth = 0;
  std::optional<Time> deadline;

  /// Its latest checkpoint, and the closeout that it will close with; 0 for none.
  std::int64_t checkpoint = 0;
  std::int64_t closeout = 0;
  bool approved = false;  ///< Its review let it pass.

  Awaiting awaiting = Awaiting::nobody;
  int reminders = 0;
  /// The work since its last checkpoint, or else its start.
  int turns = 0;
  Time working_since;
  /// Why it stalled, was sent back or was cancelled, or what it has asked its delegator.
  std::string note;
  Time created_at;
  Time updated_at;
  /// Its delegation, or else the work that it began in. All that its session begins from then on is part of it.
  work::Id work = 0;

  [[nodiscard]] bool under_way() const { return state < TaskState::closed; }
};

// These are free functions over the database, so that listings can call them while the daemon is stopped.

store::Schema tasks_schema();

/// Latest first. An empty `agent` matches any.
struct Page {
  std::string agent;
  int limit = 50;
  int offset = 0;
  std::optional<std::int64_t> task;  ///< For closeouts and checkpoints, in place of the agent.
};

[[nodiscard]] std::optional<TaskRecord> find_task(store::Database& db, std::int64_t id);
/// The session's task that is under way.
[[nodiscard]] std::optional<TaskRecord> current_task(store::Database& db, std::string_view session);
/// The session's latest task, in any state.
[[nodiscard]] std::optional<TaskRecord> latest_task(store::Database& db, std::string_view session);
[[nodiscard]] std::vector<TaskRecord> list_tasks(store::Database& db, const Page& page);
[[nodiscard]] std::vector<TaskRecord> tasks_in(store::Database& db, TaskState state, const Page& page);
/// For the decision queue.
[[nodiscard]] std::vector<TaskRecord> stalled_tasks(store::Database& db, int limit);
/// What a task has delegated and is still under way, oldest first.
[[nodiscard]] std::vector<TaskRecord> open_children(store::Database& db, std::int64_t parent);
/// The task's delegation tree, oldest first: it, those above it, and the `limit` tasks nearest the top.
/// Empty when there is no such task.
[[nodiscard]] std::vector<TaskRecord> family_of(store::Database& db, std::int64_t task, int limit);
[[nodiscard]] std::int64_t count_tasks(store::Database& db, TaskState state);
/// Tasks share their numbers with those that the listings show from the view `other_tasks`, which are the board's.
[[nodiscard]] std::int64_t next_task_id(store::Database& db);

[[nodiscard]] std::optional<Closeout> find_closeout(store::Database& db, std::int64_t id);
[[nodiscard]] std::vector<Closeout> list_closeouts(store::Database& db, const Page& page);
[[nodiscard]] std::int64_t count_closeouts(store::Database& db);
[[nodiscard]] std::optional<Checkpoint> find_checkpoint(store::Database& db, std::int64_t id);
[[nodiscard]] std::vector<Checkpoint> list_checkpoints(store::Database& db, const Page& page);
[[nodiscard]] std::int64_t count_checkpoints(store::Database& db);
/// The latest few with the same title.
[[nodiscard]] std::vector<Closeout> namesakes(store::Database& db, const Closeout& closeout);
[[nodiscard]] std::vector<Checkpoint> namesakes(store::Database& db, const Checkpoint& checkpoint);

/// Whether a quiet session is only waiting: a delegate, a sub-agent, a colleague's answer or an approval will wake it.
[[nodiscard]] bool expects_wake(store::Database& db, std::string_view session);

/// What its agent must still give before the task can close or go to review: "a checkpoint", "a closeout".
[[nodiscard]] std::vector<std::string> missing(const TaskRecord& task);

/// The outcome of an S task's review.
struct Ruling {
  bool accepted = false;
  std::string reviewer;
  std::string text;  ///< What the author is told when the task is sent back.
};

/// Every change to a task goes through here. Listeners run inside the transaction, so they may be run again.
class Tasks {
 public:
  template <class... Facts>
  using Listener = std::function<void(store::Transaction&, const TaskRecord&, const Facts&...)>;

  explicit Tasks(queue::Inbox& inbox) : inbox_(inbox) {}

  /// Once for each closeout, however often agents repeat it. The task is as the closeout left it.
  void on_closeout(Listener<Closeout> listener) { closeout_listeners_.push_back(std::move(listener)); }
  void on_checkpoint(Listener<Checkpoint> listener) { checkpoint_listeners_.push_back(std::move(listener)); }
  /// An S task has its closeout and its rollback plan, and now waits for record_review().
  void on_review_due(Listener<Closeout> listener) { review_listeners_.push_back(std::move(listener)); }
  void on_stalled(Listener<> listener) { stall_listeners_.push_back(std::move(listener)); }
  void on_saved(Listener<> listener) { save_listeners_.push_back(std::move(listener)); }

  /// Stores the task, giving a new one its id. One that has all it owes closes, or goes to review.
  void save(store::Transaction& tx, TaskRecord& task);
  /// Puts the task before a person. The next word from a person or a colleague in its thread opens it again.
  void stall(store::Transaction& tx, TaskRecord& task, std::string why);
  /// These fill in whose it is, raise the task's type to the form's, and save the task.
  void record(store::Transaction& tx, TaskRecord& task, Closeout closeout);
  void record(store::Transaction& tx, TaskRecord& task, Checkpoint checkpoint);
  /// Closes the task, or wakes its author to revise it and write a new closeout.
  /// Fails unless the task is in review and the reviewer is someone else.
  Result<> record_review(store::Transaction& tx, std::int64_t id, const Ruling& ruling);

 private:
  queue::Inbox& inbox_;
  std::vector<Listener<Closeout>> closeout_listeners_;
  std::vector<Listener<Checkpoint>> checkpoint_listeners_;
  std::vector<Listener<Closeout>> review_listeners_;
  std::vector<Listener<>> stall_listeners_;
  std::vector<Listener<>> save_listeners_;
};

}  // namespace crewd::crew
