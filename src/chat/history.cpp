#include "crewd/chat/history.hpp"

#include <algorithm>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/chat/threads.hpp"

namespace crewd::chat {

BOOST_DESCRIBE_STRUCT(HistoryRow, (),
                      (sequence, conversation, id, ordinal, root, at, author, sender, sender_name, text, buttons,
                       account, agent, session, addressed, hidden, edited_at, deleted))

store::Schema History::schema() {
  return {"chat",
          {R"(
    CREATE TABLE messages (
      sequence INTEGER PRIMARY KEY AUTOINCREMENT, conversation TEXT NOT NULL, id TEXT NOT NULL, root TEXT NOT NULL,
      at INTEGER NOT NULL, author INTEGER NOT NULL, hidden INTEGER NOT NULL, addressed TEXT NOT NULL,
      account TEXT NOT NULL, agent TEXT NOT NULL, session TEXT NOT NULL, sender TEXT NOT NULL,
      sender_name TEXT NOT NULL, buttons TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (id, conversation));
    CREATE INDEX messages_by_thread ON messages (root, conversation);
    CREATE INDEX messages_at_top ON messages (conversation) WHERE root = id;
    CREATE INDEX messages_addressed ON messages (root, conversation) WHERE addressed != '';
  )",
           R"(
    ALTER TABLE messages ADD COLUMN edited_at INTEGER;
    ALTER TABLE messages ADD COLUMN deleted INTEGER NOT NULL DEFAULT 0;
    -- The latest sequence at its last edit or its deletion, if it was shown to models until then.
    ALTER TABLE messages ADD COLUMN changed_after INTEGER;
    CREATE INDEX messages_changed ON messages (conversation, changed_after) WHERE changed_after IS NOT NULL;
  )",
           R"(
    ALTER TABLE messages ADD COLUMN ordinal INTEGER NOT NULL DEFAULT 0;
    -- Every id so far began with seconds and microseconds.
    UPDATE messages SET ordinal = CAST(replace(id, '.', '') AS INTEGER);
  )",
           R"(
    CREATE TABLE latest_restore (
      one INTEGER PRIMARY KEY, last_post INTEGER NOT NULL, at INTEGER NOT NULL, is_new INTEGER NOT NULL);
  )"}};
}

void History::record(store::Transaction& tx, const HistoryRow& row) {
  tx.insert("messages", row, {{"sequence", nullptr}, {"text", mask_secrets(row.text)}},
            R"(DO UPDATE SET hidden = 0, addressed = excluded.addressed, text = excluded.text
               WHERE hidden AND NOT excluded.hidden AND NOT deleted)");
  tx.after_commit([this] { changed.notify(); });
}

void History::revise(store::Transaction& tx, const HistoryRow& row) {
  if (row.text.empty()) {
    tx.run("DELETE FROM messages WHERE id = ? AND conversation = ?", {row.id, row.conversation});
  } else {
    tx.run("UPDATE messages SET text = ?, buttons = ? WHERE id = ? AND conversation = ?",
           {row.text, store::list_text(row.buttons), row.id, row.conversation});
  }
  tx.after_commit([this] { changed.notify(); });
}

bool History::amend(store::Transaction& tx, const HistoryRow& row) {
  const auto known = find(row.conversation, row.id);
  if (!known) return true;
  if (known->deleted || known->edited_at > row.edited_at) return false;
  // An account that does not admit the sender has no text to give, and `revise` has our agents' own changes.
  if (row.hidden || !known->agent.empty()) return true;
  tx.run(R"(UPDATE messages SET text = ?1, edited_at = ?2, addressed = ?3,
              changed_after = iif(hidden OR text = ?1, changed_after, ?4) WHERE sequence = ?5)",
         {mask_secrets(row.text), row.edited_at, row.addressed, latest_sequence(), known->sequence});
  tx.after_commit([this] { changed.notify(); });
  return true;
}

void History::forget(store::Transaction& tx, std::string_view conversation, std::string_view id) {
  tx.run(R"(UPDATE messages SET text = '', hidden = 1, deleted = 1, changed_after = iif(hidden, changed_after, ?)
            WHERE id = ? AND conversation = ?)",
         {latest_sequence(), id, conversation});
  tx.after_commit([this] { changed.notify(); });
}

std::optional<HistoryRow> History::find(std::string_view conversation, std::string_view id) const {
  return db_.first<HistoryRow>("SELECT * FROM messages WHERE id = ? AND conversation = ?", {id, conversation});
}

std::optional<std::int64_t> History::ordinal_of(const Channel& channel, std::string_view conversation,
                                                std::string_view id) const {
  const auto row = find(conversation, id);
  return row ? row->ordinal : channel.ordinal_of(id);
}

std::int64_t History::latest_sequence() const { return db_.integer("SELECT max(sequence) FROM messages"); }

std::vector<HistoryRow> History::between(const Address& where, std::int64_t after, std::int64_t up_to,
                                         int limit) const {
  const std::string sql = fmt::format(R"(SELECT * FROM messages WHERE conversation = ?1 AND root = {}
                                         AND sequence > ?3 AND sequence <= ?4 ORDER BY sequence DESC LIMIT ?5)",
                                      where.thread.empty() ? "id" : "?2");
  auto found = db_.all<HistoryRow>(sql, {where.conversation, where.thread, after, up_to, limit});
  std::ranges::reverse(found);
  return found;
}

std::vector<HistoryRow> History::changed_since(const Address& where, std::int64_t heard, int limit) const {
  auto found = db_.all<HistoryRow>(R"(SELECT * FROM messages INDEXED BY messages_changed
                                      WHERE conversation = ?1 AND changed_after >= ?3 AND sequence <= ?3
                                      AND root = iif(?2 = '', id, ?2) ORDER BY sequence DESC LIMIT ?4)",
                                   {where.conversation, where.thread, heard, limit});
  std::ranges::reverse(found);
  return found;
}

std::int64_t History::count_replies(const HistoryRow& root) const {
  return db_.integer("SELECT count(*) - 1 FROM messages WHERE root = ? AND conversation = ?",
                     {root.id, root.conversation});
}

bool History::knows_thread(const Address& thread) const {
  return db_.integer("SELECT 1 FROM messages WHERE root = ? AND conversation = ?",
                     {thread.thread, thread.conversation}) != 0;
}

std::map<std::string, std::vector<std::string>> History::recent_threads(std::string_view account) const {
  std::map<std::string, std::vector<std::string>> threads;
  const auto rows = db_.all<std::pair<std::string, std::string>>(
      R"(SELECT conversation, root FROM messages NOT INDEXED WHERE sequence > ? AND account = ?
                           GROUP BY conversation, root ORDER BY max(sequence) DESC)",
      {latest_sequence() - 2000, account});
  for (const auto& [conversation, root] : rows) threads[conversation].push_back(root);
  return threads;
}

std::string History::holder(const Message& message) const {
  return db_.text(R"(SELECT coalesce(
      (SELECT addressed FROM messages INDEXED BY messages_addressed
       WHERE root = ?1 AND conversation = ?2 AND addressed != '' AND ordinal < ?3 ORDER BY sequence DESC LIMIT 1),
      (SELECT account FROM messages INDEXED BY messages_by_thread
       WHERE root = ?1 AND conversation = ?2 AND account != '' AND ordinal < ?3 ORDER BY sequence LIMIT 1)))",
                  {message.root(), message.conversation.id, message.ordinal});
}

int History::agent_turns(const Message& message, int limit) const {
  const char* sql = message.thread.empty()
                        ? "SELECT author, ?2 FROM messages WHERE conversation = ?1 AND root = id ORDER BY sequence DESC"
                        : "SELECT author FROM messages WHERE conversation = ?1 AND root = ?2 ORDER BY sequence DESC";
  int turns = 0;
  auto rows = db_.query(sql, {message.conversation.id, message.thread});
  // The search for a person is bounded too, since outside bots can fill a channel.
  for (int seen = 0; seen < limit * 20 && turns < limit; ++seen) {
    const Author author = rows.next<Author>().value_or(Author::person);
    if (author == Author::person) break;
    if (author == Author::agent) ++turns;
  }
  return turns;
}

std::vector<Time> History::sent_since(const Message& message, Time since) const {
  return db_.all<Time>(R"(SELECT at FROM messages NOT INDEXED
                WHERE sequence > ? AND at >= ? AND conversation = ? AND sender = ? AND ordinal < ? ORDER BY at)",
                       {latest_sequence() - 2000, since, message.conversation.id, message.sender.id, message.ordinal});
}

std::string conversation_of_thread(store::Database& db, std::string_view id_prefix, std::string_view root) {
  return db.text("SELECT conversation FROM messages WHERE root = ? AND instr(conversation, ?) = 1 LIMIT 1",
                 {root, id_prefix});
}

std::string History::title_of(const Address& thread) const {
  constexpr std::size_t longest = 80;
  if (thread.thread.empty()) return {};
  const std::string root = find(thread.conversation, thread.thread).value_or(HistoryRow()).text;
  const std::string words = replace_mentions(head(root, 4 * longest), [](std::string_view) { return ""; });
  const std::string_view line = trim(words).substr(0, trim(words).find('\n'));
  return line.empty() ? "…" : excerpt(replace_all(line, "**", ""), longest);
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
