// Catch-up: reads from a platform's history what the socket did not bring. A live reply in a thread whose earlier
// messages may be missing is held, as a row, until they have been read, so that the thread is seen in order.
//
// It reads in the order of urgency: the threads where work is unfinished, for posts that a restored store has lost;
// then what is recent in each conversation; then, while all else goes on, older and older threads.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "admission.hpp"
#include "gaps.hpp"

namespace crewd::intake {

class CatchUp {
 public:
  CatchUp(Scope& scope, Clock& clock, store::Writer& writer, const chat::Channels& channels,
          const chat::History& history, queue::Outbox& outbox, Admission& admission, Gaps& gaps);

  /// As Intake::check_for_lost_posts().
  Task<> check_for_lost_posts(std::vector<chat::Address> threads);
  /// Scans the account's gap, in place of any scan under way, and takes up its held threads.
  void start(const std::string& account);
  void pause(const std::string& account);
  /// True when the message has been held instead of decided.
  bool hold(store::Transaction& tx, const chat::Message& message);
  [[nodiscard]] bool is_held(const chat::Message& message) const { return held_copy(message).has_value(); }
  /// Holds the message no longer.
  void drop(store::Transaction& tx, const chat::Message& message);

 private:
  /// One thread's messages, by id.
  /// A message's ordinal and id.
  using Position = std::pair<std::int64_t, std::string>;
  using Thread = std::map<Position, chat::Message>;
  /// What is decided in one commit, so that no turn starts on a part of it.
  struct Batch {
    std::vector<chat::Message> context;
    std::vector<Arrival> arrivals;
  };

  /// How far back the threads of one conversation have been looked at.
  struct Reading {
    chat::Conversation conversation;
    std::vector<std::string> recent_threads;
    int steps = 0;
    std::string reached;  ///< A root; empty before the first step and after the last.
    Time reached_at;
  };

  Task<> follow_renames(const std::string& account);
  Task<> check_unfinished(const std::string& account);
  Task<> scan(std::string account);
  /// Takes the first step in each conversation that has had none, and adds those with more to `older`.
  Task<bool> read_recent(chat::Channel& channel, const std::string& account, Gaps::Gap gap,
                         std::vector<Reading>& older);
  /// False when it is to be tried again.
  Task<bool> step(chat::Channel& channel, const std::string& account, Gaps::Gap gap, Reading& reading);
  Task<> decide(const std::string& account, const chat::Conversation& conversation, std::vector<chat::Message> said,
                Time from);
  Task<> record_losses(std::vector<queue::LostPost> posts);
  [[nodiscard]] bool is_up_to_date(const chat::Address& thread, const std::string& latest, std::int64_t replies) const;
  void release_all(const std::string& account);
  void release_later(const chat::Address& thread);
  Task<> release(chat::Address thread);
  Task<std::optional<Thread>> read_thread(const chat::Address& thread, const chat::Conversation& conversation);
  /// Adds the held messages and the news as arrivals, and earlier messages as context.
  Task<> gather(Batch& batch, chat::Address thread, Thread messages, std::optional<Time> from,
                Position answered_at_top);
  Task<> accept(Batch batch);
  [[nodiscard]] Thread held(const chat::Address& thread) const;
  [[nodiscard]] std::optional<chat::Message> held_copy(const chat::Message& message) const;
  /// It was sent from then on, or has been decided and was edited from then on.
  [[nodiscard]] bool is_news(const chat::Message& message, Time from) const;
  [[nodiscard]] std::optional<queue::LostPost> as_lost(const chat::Message& message, std::optional<Time> from) const;
  [[nodiscard]] std::vector<queue::LostPost> lost_among(const std::vector<chat::Message>& messages, Time from) const;
  /// The account's bot has posted it, though not from this store as it now is.
  [[nodiscard]] bool is_foreign_answer(const chat::Message& message, std::optional<Time> from) const;

  Scope& scope_;
  Clock& clock_;
  store::Writer& writer_;
  const chat::Channels& channels_;
  const chat::History& history_;
  queue::Outbox& outbox_;
  Admission& admission_;
  Gaps& gaps_;
  Time started_at_;
  std::map<std::string, Job> scans_;
  std::set<chat::Address> releasing_;
  std::vector<chat::Address> unchecked_;
  Signal checked_;
};

}  // namespace crewd::intake
