#include "crewd/queue/outbox.hpp"

#include "crewd/base/secrets.hpp"

namespace crewd::queue {

BOOST_DESCRIBE_STRUCT(Outgoing, (),
                      (key, to, text, agent, session, notice, hands_over, hops, work, buttons, file_root, file,
                       replaces, draft, draft_since))
BOOST_DESCRIBE_STRUCT(OutboxRow, (Outgoing), (id, added_at, delivery, settled_at, message, error, parts, parts_sent))

store::Schema Outbox::schema() {
  return {"queue.outbox",
          {R"(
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
  )",
           R"(
    UPDATE outbox SET parts = json_extract(parts, '$.parts') WHERE delivery = 0;
  )",
           "ALTER TABLE outbox ADD COLUMN work INTEGER",
           R"(
    CREATE TABLE lost_posts (
      account TEXT NOT NULL, conversation TEXT NOT NULL, thread TEXT NOT NULL, message TEXT NOT NULL, key TEXT NOT NULL,
      at INTEGER NOT NULL, told INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (conversation, message)) WITHOUT ROWID;
  )"}};
}

Outbox::Outbox(store::Database& db) : db_(db), store_id_(db.text("SELECT id FROM store_id") + "/") {}

bool Outbox::add(store::Transaction& tx, const Outgoing& outgoing) {
  const bool added =
      tx.insert("outbox", outgoing, {{"text", mask_secrets(outgoing.text)}, {"added_at", tx.now()}}, "DO NOTHING")
          .has_value();
  if (added && added_) tx.after_commit([this, to = outgoing.to] { added_(to); });
  return added;
}

std::optional<OutboxRow> Outbox::find(std::string_view key) const {
  return db_.first<OutboxRow>("SELECT * FROM outbox WHERE key = ?", {key});
}

std::optional<OutboxRow> Outbox::find_posted(std::string_view conversation, std::string_view message) const {
  return db_.first<OutboxRow>("SELECT * FROM outbox WHERE message = ? AND conversation = ? ORDER BY id DESC LIMIT 1",
                              {message, conversation});
}

Task<std::optional<OutboxRow>> Outbox::settled(std::string key) {
  for (;;) {
    auto row = find(key);
    if (!row || row->delivery != Delivery::pending) co_return row;
    co_await settled_.wait();
  }
}

bool Outbox::owes(const chat::Address& thread) const {
  return db_.integer("SELECT 1 FROM outbox WHERE delivery = 0 AND conversation = ? AND thread = ?",
                     {thread.conversation, thread.thread}) != 0;
}

Depth Outbox::depth() const {
  return db_
      .first<Depth>(R"(SELECT count(*) AS count, min(added_at) AS oldest
                             FROM outbox INDEXED BY outbox_pending WHERE delivery = 0)")
      .value();
}

std::vector<OutboxRow> Outbox::parked(int limit) const {
  return db_.all<OutboxRow>("SELECT * FROM outbox INDEXED BY outbox_parked WHERE delivery = 2 ORDER BY id DESC LIMIT ?",
                            {limit});
}

bool Outbox::prune(store::Transaction& tx, Time before) {
  return tx.run(R"(DELETE FROM outbox WHERE settled_at < ?
                   AND id IN (SELECT id FROM outbox WHERE delivery != 0 ORDER BY id LIMIT 500))",
                {before}) > 0;
}

std::string Outbox::stamp(std::string_view key) const { return key.empty() ? "" : store_id_ + std::string(key); }

bool Outbox::is_our_stamp(std::string_view stamped) const { return stamped.starts_with(store_id_); }

std::vector<chat::Address> Outbox::pending_addresses() const {
  return db_.all<chat::Address>(
      R"(SELECT account, conversation, thread FROM outbox INDEXED BY outbox_pending WHERE delivery = 0
                GROUP BY conversation, thread, account ORDER BY min(id))");
}

std::optional<OutboxRow> Outbox::next(const chat::Address& to) const {
  return db_.first<OutboxRow>(
      "SELECT * FROM outbox WHERE delivery = 0 AND conversation = ? AND thread = ? AND account = ? ORDER BY id",
      {to.conversation, to.thread, to.account});
}

std::int64_t Outbox::latest_id() const { return db_.integer("SELECT max(id) FROM outbox"); }

void Outbox::save_progress(store::Transaction& tx, const OutboxRow& row) {
  if (row.parts_sent == 0) {
    tx.run("UPDATE outbox SET parts = ? WHERE id = ?", {store::list_text(row.parts), row.id});
  }
  tx.run("UPDATE outbox SET parts_sent = ?, message = ? WHERE id = ?", {row.parts_sent, row.message, row.id});
}

void Outbox::settle(store::Transaction& tx, const OutboxRow& row) {
  tx.run("UPDATE outbox SET delivery = ?, settled_at = ?, message = ?, error = ?, parts = NULL WHERE id = ?",
         {row.delivery, tx.now(), row.message, row.error, row.id});
  for (const Follower& follower : followers_) {
    // A follower's fault must not leave the row pending, to be sent again.
    tx.contain("following up a post", [&] { follower(tx, row); });
  }
  tx.after_commit([this] { settled_.notify(); });
}

}  // namespace crewd::queue
