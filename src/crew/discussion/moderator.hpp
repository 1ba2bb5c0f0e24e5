// Moderator: runs the discussions. In their threads a mention wakes nobody by itself: the rules say who speaks next,
// and that agent is woken once the post has been delivered. Use from the event loop only.
#pragma once

#include <optional>
#include <string>

#include "crewd/agent/turn.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/permissions/boundary.hpp"
#include "crewd/queue/timers.hpp"

#include "names.hpp"
#include "rules.hpp"

namespace crewd::crew {

/// The last thing that the turn's agent has posted in its thread since the turn was asked for.
[[nodiscard]] std::optional<chat::HistoryRow> last_post(const chat::History& history, const agent::Turn& turn);

class Moderator {
 public:
  Moderator(store::Database& db, const config::Live& config, const chat::History& history, queue::Inbox& inbox,
            queue::Outbox& outbox, queue::Timers& timers, intake::Intake& intake, Tasks& tasks, const Names& names);

  /// Takes in what an agent is about to post; with an `ending`, the reply that ends its turn, which may be empty.
  /// Returns the notice that should follow it, if any.
  std::optional<queue::Outgoing> hear(store::Transaction& tx, const agent::Turn& turn, queue::Outgoing& post,
                                      std::optional<queue::Ending> ending);
  /// Whether the turn's agent could begin a discussion with this question. The error is for the model.
  [[nodiscard]] Result<> check_question(const agent::Turn& turn, const std::string& question) const;
  /// For the user turn; empty where no discussion is going on or being asked for.
  [[nodiscard]] std::string note(const agent::Turn& turn) const;
  /// Gives the thread's agents one folder, which each knows as `discussions`.
  void share_folder(const agent::Turn& turn, permissions::Boundary& boundary) const;
  /// The thread's discussion, unless it is closed.
  [[nodiscard]] std::optional<Discussion> going_on(const chat::Address& thread) const;

  /// The running discussions that need an agent who is no longer in the config, each with that agent.
  [[nodiscard]] std::vector<std::pair<Discussion, std::string>> deserted() const;
  void pause_deserted(store::Transaction& tx);

 private:
  [[nodiscard]] std::optional<Discussion> discussion_for(store::Transaction& tx, const agent::Turn& turn,
                                                         const queue::Outgoing& post) const;
  [[nodiscard]] bool has_more_coming(const agent::Turn& turn, const Discussion& discussion) const;
  void save(store::Transaction& tx, Discussion& discussion);
  void remind(store::Transaction& tx, const agent::Turn& turn, const Discussion& discussion);
  void cue(store::Transaction& tx, const queue::OutboxRow& row, const std::string& agent, std::int64_t id);
  void timed_out(store::Transaction& tx, Discussion discussion);
  [[nodiscard]] queue::Outgoing call(const Discussion& discussion, std::string_view cause) const;

  store::Database& db_;
  const config::Live& config_;
  const chat::History& history_;
  queue::Inbox& inbox_;
  queue::Outbox& outbox_;
  queue::Timers& timers_;
  intake::Intake& intake_;
  Tasks& tasks_;
  const Names& names_;
};

}  // namespace crewd::crew
