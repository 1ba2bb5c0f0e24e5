#include "crewd/queue/outbox.hpp"

#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/chat/json.hpp"

#include "depth.hpp"

namespace crewd::queue {
namespace {

#define CREWD_SELECT_LETTER                                                                                    \
  "SELECT key, account, conversation, thread, text, agent, session, notice, hands_over, hops, buttons, "       \
  "file_root, file, replaces, draft, draft_since, id, added_at, delivery, settled_at, message, error, parts, " \
  "parts_sent FROM outbox "

Letter read_letter(const store::Rows& row) {
  return {{.key = row.text(0),
           .to = {row.text(1), row.text(2), row.text(3)},
           .text = row.text(4),
           .agent = row.text(5),
           .session = row.text(6),
           .notice = row.as<bool>(7),
           .hands_over = row.as<bool>(8),
           .hops = row.as<int>(9),
           .buttons = chat::decode_buttons(parse_json_or_null(row.view(10))),
           .file_root = row.text(11),
           .file = row.text(12),
           .replaces = row.text(13),
           .draft = row.text(14),
           .draft_since = row.maybe_time(15)},
          row.integer(16),
          row.time(17),
          row.as<Delivery>(18),
          row.maybe_time(19),
          row.text(20),
          row.text(21),
          texts_at(parse_json_or_null(row.view(22)), "parts"),
          row.as<std::size_t>(23)};
}

}  // namespace

std::string_view name(Delivery delivery) {
  static constexpr std::array names{"pending", "delivered", "parked"};
  return names.at(static_cast<std::size_t>(delivery));
}

store::Schema Outbox::schema() {
  return {"queue.outbox", {R"(
    CREATE TABLE outbox (
      id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, account TEXT NOT NULL,
      conversation TEXT NOT NULL, thread TEXT NOT NULL, agent TEXT NOT NULL, session TEXT NOT NULL,
      notice INTEGER NOT NULL, hands_over INTEGER NOT NULL, hops INTEGER NOT NULL, added_at INTEGER NOT NULL,
      delivery INTEGER NOT NULL DEFAULT 0, settled_at INTEGER, message TEXT, error TEXT,
      parts_sent INTEGER NOT NULL DEFAULT 0, replaces TEXT NOT NULL, draft TEXT NOT NULL, draft_since INTEGER,
      file_root TEXT NOT NULL, file TEXT NOT NULL, buttons TEXT NOT NULL, text TEXT NOT NULL, parts TEXT);
    CREATE INDEX outbox_pending ON outbox (conversation, thread, account) WHERE delivery = 0;
    CREATE INDEX outbox_parked ON outbox (id) WHERE delivery = 2;
    CREATE TABLE renames (former TEXT PRIMARY KEY, account TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE store_id AS SELECT lower(hex(randomblob(4))) AS id;
  )"}};
}

Outbox::Outbox(store::Database& db) : db_(db), store_id_(db.text("SELECT id FROM store_id") + "/") {}

bool Outbox::add(store::Transaction& tx, const Outgoing& outgoing) {
  const chat::Address& to = outgoing.to;
  const std::string buttons = outgoing.buttons.empty() ? "" : to_text(chat::encode(outgoing.buttons));
  const bool added =
      tx.run(
          R"(INSERT INTO outbox (key, account, conversation, thread, text, agent, session, notice, hands_over, hops,
                                    buttons, file_root, file, replaces, draft, draft_since, added_at)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING)",
          {outgoing.key, to.account, to.conversation, to.thread, mask_secrets(outgoing.text), outgoing.agent,
           outgoing.session, outgoing.notice, outgoing.hands_over, outgoing.hops, buttons, outgoing.file_root.native(),
           outgoing.file.native(), outgoing.replaces, outgoing.draft, outgoing.draft_since, tx.now()}) > 0;
  if (added && added_) tx.after_commit([this, to] { added_(to); });
  return added;
}

std::optional<Letter> Outbox::find(std::string_view key) const {
  return db_.query(CREWD_SELECT_LETTER "WHERE key = ?", {key}).first(read_letter);
}

std::optional<Letter> Outbox::find_posted(std::string_view conversation, std::string_view message) const {
  return db_
      .query(CREWD_SELECT_LETTER "WHERE message = ? AND conversation = ? ORDER BY id DESC LIMIT 1",
             {message, conversation})
      .first(read_letter);
}

Task<std::optional<Letter>> Outbox::settled(std::string key) {
  for (;;) {
    auto letter = find(key);
    if (!letter || letter->delivery != Delivery::pending) co_return letter;
    co_await settled_.wait();
  }
}

bool Outbox::owes(const chat::Address& thread) const {
  return db_.integer("SELECT 1 FROM outbox WHERE delivery = 0 AND conversation = ? AND thread = ?",
                     {thread.conversation, thread.thread}) != 0;
}

Depth Outbox::depth() const {
  return read_depth(
      db_.query("SELECT count(*), min(added_at) FROM outbox INDEXED BY outbox_pending WHERE delivery = 0"));
}

std::vector<Letter> Outbox::parked(int limit) const {
  return db_.query(CREWD_SELECT_LETTER "INDEXED BY outbox_parked WHERE delivery = 2 ORDER BY id DESC LIMIT ?", {limit})
      .all(read_letter);
}

bool Outbox::prune(store::Transaction& tx, Time before) {
  return tx.run(R"(DELETE FROM outbox WHERE settled_at < ?
                   AND id IN (SELECT id FROM outbox WHERE delivery != 0 ORDER BY id LIMIT 500))",
                {before}) > 0;
}

std::string Outbox::stamp(std::string_view key) const { return key.empty() ? "" : store_id_ + std::string(key); }

bool Outbox::is_our_stamp(std::string_view stamped) const { return stamped.starts_with(store_id_); }

std::vector<chat::Address> Outbox::pending_addresses() const {
  return db_
      .query(R"(SELECT account, conversation, thread FROM outbox INDEXED BY outbox_pending WHERE delivery = 0
                GROUP BY conversation, thread, account ORDER BY min(id))")
      .all([](const store::Rows& row) { return chat::Address{row.text(0), row.text(1), row.text(2)}; });
}

std::optional<Letter> Outbox::next(const chat::Address& to) const {
  return db_
      .query(CREWD_SELECT_LETTER "WHERE delivery = 0 AND conversation = ? AND thread = ? AND account = ? ORDER BY id",
             {to.conversation, to.thread, to.account})
      .first(read_letter);
}

std::int64_t Outbox::latest_id() const { return db_.integer("SELECT max(id) FROM outbox"); }

void Outbox::save_progress(store::Transaction& tx, const Letter& letter) {
  if (letter.parts_sent == 0) {
    tx.run("UPDATE outbox SET parts = ? WHERE id = ?", {to_text({{"parts", letter.parts}}), letter.id});
  }
  tx.run("UPDATE outbox SET parts_sent = ?, message = ? WHERE id = ?", {letter.parts_sent, letter.message, letter.id});
}

void Outbox::settle(store::Transaction& tx, const Letter& letter) {
  tx.run("UPDATE outbox SET delivery = ?, settled_at = ?, message = ?, error = ?, parts = NULL WHERE id = ?",
         {letter.delivery, tx.now(), letter.message, letter.error, letter.id});
  for (const Follower& follower : followers_) {
    // A follower's fault must not leave the row pending, to be sent again.
    tx.contain("following up a post", [&] { follower(tx, letter); });
  }
  tx.after_commit([this] { settled_.notify(); });
}

}  // namespace crewd::queue
