// What Telegram cannot be asked afterwards, kept for all our bots: names, who writes where, which thread a post is in,
// which topics are tasks, and which groups have moved. Use from the event loop only.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crewd/platform/fault.hpp"
#include "crewd/platform/state.hpp"

#include "ids.hpp"
#include "wire.hpp"

namespace crewd::telegram {

/// A conversation, and a thread in it or none.
struct Spot {
  std::string conversation;
  std::string thread;
};

class Directory {
 public:
  explicit Directory(store::Writer& writer) : state_(writer, "telegram") {}

  Task<Result<>> note_our_bot(wire::Me bot) const;
  /// Its user id; empty when the bot is not ours.
  [[nodiscard]] std::string our_bot(std::string_view username) const;
  [[nodiscard]] std::vector<std::string> our_bots() const;

  /// Stores nothing when nothing is new.
  Task<Result<>> note_person(wire::Peer person, std::string chat) const;
  /// "@username" for one of our bots. Empty when unknown.
  [[nodiscard]] std::string name_of(std::string_view user) const;
  /// Those who have been seen there. They may have left.
  [[nodiscard]] std::vector<std::string> people_in(const std::string& chat) const;

  Task<Result<>> note_name(chat::Conversation conversation) const;
  [[nodiscard]] std::vector<chat::Conversation> named_conversations() const;

  /// `chat` is its conversation's id without a topic, and `id` the message's.
  Task<Result<>> note_post(std::string chat, std::string id, Spot spot) const;
  [[nodiscard]] std::optional<Spot> spot_of_post(const std::string& chat, const std::string& id) const;

  /// The thread is that topic. With 0 it is a chain of replies, and with nothing it is undecided again.
  Task<Result<>> note_topic(Spot thread, std::optional<std::int64_t> topic) const;
  [[nodiscard]] std::optional<std::int64_t> topic_of(const Spot& thread) const;
  [[nodiscard]] std::optional<Spot> thread_in(const Place& topic) const;
  /// A new topic is owed a link under its thread's first message.
  [[nodiscard]] bool owes_link(const Spot& thread) const;
  Task<Result<>> note_link(Spot thread) const;

  /// A group gets a new id when it becomes a supergroup.
  Task<Result<>> note_move(std::string from, std::string to) const;
  [[nodiscard]] Place current_place(std::string_view conversation) const;
  /// Empty unless it has moved.
  [[nodiscard]] std::string former_id(const std::string& chat) const;

 private:
  platform::State state_;
};

}  // namespace crewd::telegram
