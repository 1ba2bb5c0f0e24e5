#include "crewd/chat/history.hpp"

#include <algorithm>

#include "crewd/base/secrets.hpp"
#include "crewd/chat/json.hpp"

namespace crewd::chat {
namespace {

#define CREWD_SELECT_SAID                                                                                     \
  "SELECT sequence, conversation, id, root, at, author, sender, sender_name, text, buttons, account, agent, " \
  "session, addressed, hidden FROM messages "

Said read_said(const store::Rows& row) {
  return {.sequence = row.integer(0),
          .conversation = row.text(1),
          .id = row.text(2),
          .root = row.text(3),
          .at = row.time(4),
          .author = row.as<Author>(5),
          .sender = row.text(6),
          .sender_name = row.text(7),
          .text = row.text(8),
          .buttons = decode_buttons(parse_json_or_null(row.view(9))),
          .account = row.text(10),
          .agent = row.text(11),
          .session = row.text(12),
          .addressed = row.text(13),
          .hidden = row.as<bool>(14)};
}

std::string stored_buttons(const Said& said) { return said.buttons.empty() ? "" : to_text(encode(said.buttons)); }

}  // namespace

store::Schema History::schema() {
  return {"chat", {R"(
    CREATE TABLE messages (
      sequence INTEGER PRIMARY KEY AUTOINCREMENT, conversation TEXT NOT NULL, id TEXT NOT NULL, root TEXT NOT NULL,
      at INTEGER NOT NULL, author INTEGER NOT NULL, hidden INTEGER NOT NULL, addressed TEXT NOT NULL,
      account TEXT NOT NULL, agent TEXT NOT NULL, session TEXT NOT NULL, sender TEXT NOT NULL,
      sender_name TEXT NOT NULL, buttons TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (id, conversation));
    CREATE INDEX messages_by_thread ON messages (root, conversation);
    CREATE INDEX messages_at_top ON messages (conversation) WHERE root = id;
    CREATE INDEX messages_addressed ON messages (root, conversation) WHERE addressed != '';
  )"}};
}

void History::record(store::Transaction& tx, const Said& said) {
  tx.run(R"(INSERT INTO messages (conversation, id, root, at, author, sender, sender_name, text, buttons, account,
                                  agent, session, addressed, hidden)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET hidden = 0, addressed = excluded.addressed, text = excluded.text
            WHERE hidden AND NOT excluded.hidden)",
         {said.conversation, said.id, said.root, said.at, said.author, said.sender, said.sender_name,
          mask_secrets(said.text), stored_buttons(said), said.account, said.agent, said.session, said.addressed,
          said.hidden});
  tx.after_commit([this] { changed.notify(); });
}

void History::revise(store::Transaction& tx, const Said& said) {
  if (said.text.empty()) {
    tx.run("DELETE FROM messages WHERE id = ? AND conversation = ?", {said.id, said.conversation});
  } else {
    tx.run("UPDATE messages SET text = ?, buttons = ? WHERE id = ? AND conversation = ?",
           {said.text, stored_buttons(said), said.id, said.conversation});
  }
  tx.after_commit([this] { changed.notify(); });
}

std::optional<Said> History::find(std::string_view conversation, std::string_view id) const {
  return db_.query(CREWD_SELECT_SAID "WHERE id = ? AND conversation = ?", {id, conversation}).first(read_said);
}

std::int64_t History::latest_sequence() const { return db_.integer("SELECT max(sequence) FROM messages"); }

std::vector<Said> History::between(const Address& where, std::int64_t after, std::int64_t up_to, int limit) const {
  const char* sql = where.thread.empty() ? CREWD_SELECT_SAID
                        "WHERE conversation = ?1 AND root = id AND sequence > ?3 AND sequence <= ?4"
                        " ORDER BY sequence DESC LIMIT ?5"
                                         : CREWD_SELECT_SAID
                        "WHERE conversation = ?1 AND root = ?2 AND sequence > ?3 AND sequence <= ?4"
                        " ORDER BY sequence DESC LIMIT ?5";
  auto found = db_.query(sql, {where.conversation, where.thread, after, up_to, limit}).all(read_said);
  std::ranges::reverse(found);
  return found;
}

std::int64_t History::count_replies(const Said& root) const {
  return db_.integer("SELECT count(*) - 1 FROM messages WHERE root = ? AND conversation = ?",
                     {root.id, root.conversation});
}

bool History::knows_thread(const Address& thread) const {
  return db_.integer("SELECT 1 FROM messages WHERE root = ? AND conversation = ?",
                     {thread.thread, thread.conversation}) != 0;
}

std::map<std::string, std::vector<std::string>> History::recent_threads(std::string_view account) const {
  std::map<std::string, std::vector<std::string>> threads;
  auto rows = db_.query(R"(SELECT conversation, root FROM messages NOT INDEXED WHERE sequence > ? AND account = ?
                           GROUP BY conversation, root ORDER BY max(sequence) DESC)",
                        {latest_sequence() - 2000, account});
  while (rows.next()) threads[rows.text(0)].push_back(rows.text(1));
  return threads;
}

std::string History::holder(const Message& message) const {
  return db_.text(R"(SELECT coalesce(
      (SELECT addressed FROM messages INDEXED BY messages_addressed
       WHERE root = ?1 AND conversation = ?2 AND addressed != '' AND id < ?3 ORDER BY sequence DESC LIMIT 1),
      (SELECT account FROM messages INDEXED BY messages_by_thread
       WHERE root = ?1 AND conversation = ?2 AND account != '' AND id < ?3 ORDER BY sequence LIMIT 1)))",
                  {message.root(), message.conversation.id, message.id});
}

int History::agent_turns(const Message& message, int limit) const {
  const char* sql = message.thread.empty()
                        ? "SELECT author, ?2 FROM messages WHERE conversation = ?1 AND root = id ORDER BY sequence DESC"
                        : "SELECT author FROM messages WHERE conversation = ?1 AND root = ?2 ORDER BY sequence DESC";
  int turns = 0;
  auto rows = db_.query(sql, {message.conversation.id, message.thread});
  // The search for a person is bounded too, since outside bots can fill a channel.
  for (int seen = 0; seen < limit * 20 && turns < limit && rows.next(); ++seen) {
    if (rows.as<Author>(0) == Author::person) break;
    if (rows.as<Author>(0) == Author::agent) ++turns;
  }
  return turns;
}

std::vector<Time> History::sent_since(const Message& message, Time since) const {
  return db_
      .query(R"(SELECT at FROM messages NOT INDEXED
                WHERE sequence > ? AND at >= ? AND conversation = ? AND sender = ? AND id < ? ORDER BY at)",
             {latest_sequence() - 2000, since, message.conversation.id, message.sender.id, message.id})
      .all([](const store::Rows& row) { return row.time(0); });
}

std::string History::starter(const Address& thread) const {
  return db_.text("SELECT sender FROM messages WHERE root = ? AND conversation = ? AND author = ? ORDER BY sequence",
                  {thread.thread, thread.conversation, Author::person});
}

std::string History::last_from_person(const Address& thread) const {
  return db_.text("SELECT id FROM messages WHERE root = ? AND conversation = ? AND author = ? ORDER BY sequence DESC",
                  {thread.thread, thread.conversation, Author::person});
}

bool History::was_addressed(const Address& thread) const {
  return db_.integer("SELECT 1 FROM messages WHERE root = ? AND conversation = ? AND addressed != '' AND addressed = ?",
                     {thread.thread, thread.conversation, thread.account}) != 0;
}

bool History::has_spoken(const Address& thread, std::string_view agent) const {
  return db_.integer("SELECT 1 FROM messages WHERE root = ? AND conversation = ? AND agent = ?",
                     {thread.thread, thread.conversation, agent}) != 0;
}

bool History::shares_account(const Address& thread, std::string_view agent) const {
  return db_.integer(R"(SELECT 1 FROM (SELECT account, agent FROM messages WHERE root = ? AND conversation = ?
                                       ORDER BY sequence DESC LIMIT 50)
                        WHERE account = ? AND agent NOT IN ('', ?))",
                     {thread.thread, thread.conversation, thread.account, agent}) != 0;
}

}  // namespace crewd::chat
