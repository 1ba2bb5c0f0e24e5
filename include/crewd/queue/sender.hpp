// OutboxSender: delivers the outbox, in order within each thread, once. Use from the event loop only.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>

#include "crewd/chat/channel.hpp"
#include "crewd/queue/outbox.hpp"

namespace crewd::queue {

/// How an agent appears in a thread.
[[nodiscard]] chat::Persona persona_of(const config::Agent& agent, const chat::History& history,
                                       const chat::Address& thread);

class OutboxSender {
 public:
  OutboxSender(Scope& scope, Clock& clock, store::Writer& writer, const config::Live& config,
               const chat::Channels& channels, chat::History& history, Outbox& outbox);

  /// Takes up what an earlier run left, any of which may already have been sent.
  void start();
  /// Tries again now, as after a reload or a reconnect. A Retry-After is still obeyed.
  void nudge() { nudged_.notify(); }
  [[nodiscard]] bool idle() const;

 private:
  /// One conversation's threads with something to deliver. An account's conversations share a number of lanes, but
  /// each can always have one, so a conversation that is failing stops no other.
  struct Lanes {
    std::set<chat::Address> known;
    std::deque<chat::Address> waiting;
    int running = 0;
  };

  void enqueue(const chat::Address& to);
  void add_lane(const chat::Address& conversation);
  void offer_lane(const std::string& account);
  Task<> run_lane(chat::Address conversation);
  Task<> deliver(OutboxRow row);
  Task<Result<chat::Posted>> send(OutboxRow& row, chat::Post post);
  Task<Result<chat::Post>> post_for(const OutboxRow& row, std::size_t part);
  Task<std::shared_ptr<chat::Channel>> channel_for(OutboxRow& row);
  void record(store::Transaction& tx, const OutboxRow& row, const chat::Posted& posted);

  Scope& scope_;
  Clock& clock_;
  store::Writer& writer_;
  const config::Live& config_;
  const chat::Channels& channels_;
  chat::History& history_;
  Outbox& outbox_;
  std::map<chat::Address, Lanes> lanes_;
  std::map<std::string, int> lanes_of_account_;
  std::int64_t uncertain_up_to_ = 0;
  Signal nudged_;
};

}  // namespace crewd::queue
