// What has been said in the conversations that we serve, once each, whichever account heard it. Whose turn it is and
// what an agent missed are derived from here. Use from the event loop only.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/chat/channel.hpp"
#include "crewd/store/writer.hpp"

namespace crewd::chat {

/// Stored as numbers. `daemon` is crewd's own voice: notices and replies to commands.
enum class Author { person = 0, outside_bot = 1, agent = 2, daemon = 3 };

struct HistoryRow {
  std::int64_t sequence = 0;  ///< The order of recording, over all conversations.
  std::string conversation;
  std::string id;
  std::int64_t ordinal = 0;  ///< As Message::ordinal.
  std::string root;          ///< Its own id at the top level.
  Time at;
  Author author = Author::person;
  std::string sender;
  std::string sender_name;
  std::string text;
  std::vector<Button> buttons;
  /// For our own posts.
  std::string account;
  std::string agent;
  std::string session;
  /// The account that a person addressed with it.
  std::string addressed;
  /// Kept from models: commands, notices, and senders who are not admitted.
  bool hidden = false;
  std::optional<Time> edited_at;
  /// It keeps its place, hidden and with no text.
  bool deleted = false;
};

class History {
 public:
  static store::Schema schema();
  explicit History(store::Database& db) : db_(db) {}

  /// A message that is already there stays, though it stops being hidden if this copy is not.
  void record(store::Transaction& tx, const HistoryRow& row);
  /// One of our posts was changed, or with empty text, removed.
  void revise(store::Transaction& tx, const HistoryRow& row);
  /// Someone else has edited their message. False when a later edit, or its deletion, is on record.
  bool amend(store::Transaction& tx, const HistoryRow& row);
  /// Someone else's message has been deleted.
  void forget(store::Transaction& tx, std::string_view conversation, std::string_view id);

  [[nodiscard]] std::optional<HistoryRow> find(std::string_view conversation, std::string_view id) const;
  /// Empty for a message that is not on record, unless its id tells.
  [[nodiscard]] std::optional<std::int64_t> ordinal_of(const Channel& channel, std::string_view conversation,
                                                       std::string_view id) const;
  [[nodiscard]] std::int64_t latest_sequence() const;
  /// The last `limit` messages of a thread, or of the top level, with `after < sequence <= up_to`. Oldest first.
  [[nodiscard]] std::vector<HistoryRow> between(const Address& where, std::int64_t after, std::int64_t up_to,
                                                int limit) const;
  /// The same for the messages up to the sequence `heard` that have been edited or deleted since it was the latest.
  [[nodiscard]] std::vector<HistoryRow> changed_since(const Address& where, std::int64_t heard, int limit) const;
  [[nodiscard]] std::int64_t count_replies(const HistoryRow& root) const;
  [[nodiscard]] bool knows_thread(const Address& thread) const;
  /// By conversation, the roots of the threads that an account has posted in lately, latest first.
  [[nodiscard]] std::map<std::string, std::vector<std::string>> recent_threads(std::string_view account) const;

  /// The account that a person last addressed in the thread before this message, else the first of ours to speak.
  [[nodiscard]] std::string holder(const Message& message) const;
  /// Posts by our agents since a person last spoke in the message's thread, or at its top level; at most `limit`.
  [[nodiscard]] int agent_turns(const Message& message, int limit) const;
  /// When its sender wrote earlier messages in its conversation, since then. Oldest first.
  [[nodiscard]] std::vector<Time> sent_since(const Message& message, Time since) const;
  /// A line from its root, to name it by. Empty for the top level.
  [[nodiscard]] std::string title_of(const Address& thread) const;
  /// The first person to speak in the thread; empty when none has.
  [[nodiscard]] std::string starter(const Address& thread) const;
  /// The id of the latest message from a person in the thread; empty when there is none.
  [[nodiscard]] std::string last_from_person(const Address& thread) const;
  /// Whether a person has addressed the thread's account in it.
  [[nodiscard]] bool was_addressed(const Address& thread) const;
  [[nodiscard]] bool has_spoken(const Address& thread, std::string_view agent) const;
  [[nodiscard]] bool shares_account(const Address& thread, std::string_view agent) const;

  /// After each commit that records or revises a message.
  Signal changed;

 private:
  store::Database& db_;
};

}  // namespace crewd::chat
