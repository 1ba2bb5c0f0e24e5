// What intake keeps: a decision for every message, and how far each account has listened.
// These are free functions over the database, so that listings can call them while the daemon is stopped.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/routing/routing.hpp"
#include "crewd/store/writer.hpp"

namespace crewd::intake {

store::Schema schema();

struct Recorded {
  std::int64_t id = 0;
  std::string account;
  std::string conversation;
  std::string message;
  std::string sender;
  Time sent_at;
  Time decided_at;
  bool caught_up = false;
  std::string reason;   ///< As routing::name() gives it.
  std::string detail;   ///< More about a refusal; may be empty.
  std::string rule;     ///< The config line that decided; may be empty.
  std::string binding;  ///< Empty for the default agent.
  std::string agent;
  std::string session;

  /// Its reason is one of those that reach an agent.
  [[nodiscard]] bool woke() const;
};

/// What a decision alone says of a message.
[[nodiscard]] Recorded record_of(const chat::Message& message, const routing::Decision& decision);

/// The inbox key of the wake that a message gives an agent.
[[nodiscard]] std::string wake_key(std::string_view conversation, std::string_view message, std::string_view agent);

/// One for each account that heard it. An empty `conversation` matches any.
[[nodiscard]] std::vector<Recorded> decisions_on(store::Database& db, std::string_view conversation,
                                                 std::string_view message);
/// The decision of the message's account, under any name that it has had.
[[nodiscard]] std::optional<Recorded> decision_on(store::Database& db, const config::Snapshot& config,
                                                  const chat::Message& message);
/// The roots of the latest few threads of a conversation in which a person's reply, sent since then, lacked a mention.
[[nodiscard]] std::vector<std::string> threads_lacking_mention(store::Database& db, const chat::Address& where,
                                                               Time since);
/// Latest first.
[[nodiscard]] std::vector<Recorded> latest_decisions(store::Database& db, int limit, int offset);
void record_decision(store::Transaction& tx, const Recorded& recorded);
/// Deletes some decisions made before then. False when none are left.
bool prune_decisions(store::Transaction& tx, Time before);

/// The name and kind last seen for a conversation; just the id when it has never been seen.
[[nodiscard]] chat::Conversation known_conversation(store::Database& db, std::string_view id);
/// By name; a thousand at most.
[[nodiscard]] std::vector<chat::Conversation> known_conversations(store::Database& db);
/// The DMs in which the account has heard something that is still on record.
[[nodiscard]] std::vector<chat::Conversation> direct_conversations(store::Database& db, std::string_view account);
void remember_conversation(store::Transaction& tx, const chat::Conversation& conversation);

/// Our bots, as of each account's last connection.
[[nodiscard]] std::vector<routing::Bot> known_bots(store::Database& db);
/// Gives an account the gap, the held messages and the pairings of its former name.
void rename_account(store::Transaction& tx, std::string_view former, std::string_view account);

/// Everything that routing::decide() needs from the store. It also serves `crewd why` for a message not yet sent.
[[nodiscard]] routing::Facts gather_facts(store::Database& db, const config::Snapshot& config,
                                          const chat::Message& message, std::span<const routing::Bot> bots);

}  // namespace crewd::intake
