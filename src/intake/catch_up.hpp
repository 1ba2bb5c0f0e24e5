// Catch-up: reads from a platform's history what the socket did not bring. A live reply in a thread whose earlier
// messages may be missing is held, as a row, until they have been read, so that the thread is seen in order.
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
          const chat::History& history, Admission& admission, Gaps& gaps);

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

  Task<> follow_renames(const std::string& account);
  Task<> scan(std::string account);
  Task<bool> scan_conversation(chat::Channel& channel, const std::string& account,
                               const chat::Conversation& conversation, Gaps::Gap gap, std::vector<std::string> threads);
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
  [[nodiscard]] bool is_foreign_answer(const chat::Message& message) const;

  Scope& scope_;
  Clock& clock_;
  store::Writer& writer_;
  const chat::Channels& channels_;
  const chat::History& history_;
  Admission& admission_;
  Gaps& gaps_;
  std::map<std::string, Job> scans_;
  std::set<chat::Address> releasing_;
};

}  // namespace crewd::intake
