#include "crewd/queue/inbox.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/chat/json.hpp"
#include "crewd/phrases/refusals.hpp"
#include "crewd/queue/renames.hpp"
#include "crewd/queue/wakes_of_work.hpp"

namespace crewd::queue {

BOOST_DESCRIBE_STRUCT(Wake, (), (key, agent, session, reply_to, origin, sender, hops, text))
BOOST_DESCRIBE_STRUCT(Item, (Wake),
                      (id, added_at, heard, taken, steps, recoveries, ending, started_at, finished_at, reply))

namespace {

/// The members that no query needs share the column `details`, which leaves out those at their defaults.
void for_each_detail(auto& wake, const auto& field) {
  field("work", wake.work);
  field("message", wake.message);
  field("senderName", wake.sender_name);
  field("owner", wake.from_owner);
  field("files", wake.files);
  field("backlog", wake.backlog);
  field("name", wake.conversation_name);
  field("kind", wake.conversation_kind);
  field("home", wake.at_home);
  field("data", wake.data);
  field("quiet", wake.quiet);
  field("fresh", wake.fresh);
  field("model", wake.model);
  field("timeout", wake.timeout);
}

std::string encode_details(const Wake& wake) {
  Json json = Json::object();
  for_each_detail(wake, [&]<class T>(const char* key, const T& value) {
    if (value != T{}) json[key] = encode(value);
  });
  return to_text(json);
}

struct StoredItem : Item {
  std::string purpose;
  Json details;
};
BOOST_DESCRIBE_STRUCT(StoredItem, (Item), (purpose, details))

std::optional<Item> next_item(store::Rows& rows) {
  auto item = rows.next<StoredItem>();
  if (!item) return std::nullopt;
  item->kind = wake_kind_named(item->purpose);
  for_each_detail(*item, [&](const char* key, auto& value) { decode(member(item->details, key), value); });
  if (item->timeout == 0ms) item->timeout.reset();
  return item;
}

}  // namespace

store::Schema Inbox::schema() {
  return {"queue.inbox",
          {R"(
    CREATE TABLE inbox (
      id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, agent TEXT NOT NULL, session TEXT NOT NULL,
      account TEXT NOT NULL, conversation TEXT NOT NULL, thread TEXT NOT NULL, origin INTEGER NOT NULL,
      sender TEXT NOT NULL, hops INTEGER NOT NULL, purpose TEXT NOT NULL, added_at INTEGER NOT NULL,
      heard INTEGER NOT NULL, taken INTEGER NOT NULL DEFAULT 0, steps INTEGER NOT NULL DEFAULT 0,
      recoveries INTEGER NOT NULL DEFAULT 0, ending INTEGER NOT NULL DEFAULT 0, started_at INTEGER,
      finished_at INTEGER, reply TEXT, details TEXT NOT NULL, text TEXT NOT NULL);
    CREATE INDEX inbox_open ON inbox (session) WHERE finished_at IS NULL;
  )",
           "CREATE INDEX inbox_by_work ON inbox (details ->> 'work')"}};
}

Result<> Inbox::admits(const Wake& wake) const {
  const auto config = config_.get();
  const config::Agent* target = config->find_agent(wake.agent);
  if (target == nullptr && wake.work == 0) return phrases::no_agent.error(wake.agent);
  if (wake.hops > config->limits.hops) {
    return phrases::too_many_hops.error(config->limits.hops);
  }
  if (target == nullptr || wake.origin != Origin::agent || wake.sender == wake.agent) return {};
  const config::Agent* sender = config->find_agent(wake.sender);
  if (sender == nullptr) return phrases::no_agent.error(wake.sender);
  return config->may_delegate(*sender, *target);
}

Result<bool> Inbox::add(store::Transaction& tx, Wake wake) {
  CREWD_TRY(admits(wake));
  if (db_.integer("SELECT 1 FROM inbox WHERE key = ?", {wake.key}) != 0) return false;
  CREWD_TRY(const auto& work, assign_work_(tx, wake));
  wake.work = work;
  tx.insert("inbox", wake,
            {{"text", mask_secrets(wake.text)},
             {"purpose", wake.policy().name},
             {"details", encode_details(wake)},
             {"added_at", tx.now()},
             {"heard", history_.latest_sequence()}});
  if (added_) tx.after_commit([this, wake] { added_(wake); });
  if (wake.origin == Origin::person) tx.after_commit([this] { person_wrote.notify(); });
  return true;
}

void Inbox::reword(store::Transaction& tx, std::string_view key, std::string text) {
  tx.run("UPDATE inbox SET text = ? WHERE key = ? AND finished_at IS NULL AND NOT taken",
         {mask_secrets(std::move(text)), key});
}

bool Inbox::withdraw(store::Transaction& tx, std::string_view key) {
  const auto item = find(key);
  if (!item || item->taken || item->finished_at) return false;
  // A running turn reads this only if it has to start again.
  reword(tx, key, "(This message has been deleted.)");
  if (is_running_ && is_running_(*item)) return false;
  finish(tx, {&*item, 1}, Ending::stopped, tx.now(), "");
  return true;
}

std::vector<Item> Inbox::open(std::string_view session, std::int64_t after) const {
  // A turn holds its rows in memory several times over, so long messages are taken a few at a time.
  constexpr std::size_t enough_bytes = std::size_t{4} << 20;
  auto rows =
      db_.query("SELECT * FROM inbox WHERE session = ? AND finished_at IS NULL AND id > ? ORDER BY id LIMIT 200",
                {session, after});
  std::vector<Item> items;
  for (std::size_t bytes = 0; bytes < enough_bytes; bytes += items.back().text.size()) {
    auto item = next_item(rows);
    if (!item) break;
    items.push_back(std::move(*item));
  }
  for (Item& item : items) item.reply_to.account = current_name(db_, *config_.get(), item.reply_to.account);
  return items;
}

bool Inbox::has_open(std::string_view session) const {
  return db_.integer("SELECT 1 FROM inbox WHERE session = ? AND finished_at IS NULL", {session}) != 0;
}

std::vector<std::string> Inbox::open_sessions() const {
  return db_.texts(
      "SELECT session FROM inbox INDEXED BY inbox_open WHERE finished_at IS NULL GROUP BY session ORDER BY min(id)");
}

std::vector<std::string> Inbox::open_sessions(const chat::Address& thread) const {
  return db_.texts(R"(SELECT DISTINCT session FROM inbox INDEXED BY inbox_open
                      WHERE finished_at IS NULL AND conversation = ? AND thread = ?)",
                   {thread.conversation, thread.thread});
}

std::optional<Item> Inbox::find(std::string_view key) const {
  auto rows = db_.query("SELECT * FROM inbox WHERE key = ?", {key});
  return next_item(rows);
}

std::vector<Item> wakes_of(store::Database& db, std::int64_t work) {
  auto rows = db.query("SELECT * FROM inbox WHERE details ->> 'work' = ? ORDER BY id", {work});
  std::vector<Item> items;
  while (auto item = next_item(rows)) items.push_back(std::move(*item));
  return items;
}

Depth Inbox::depth() const {
  return db_
      .first<Depth>(R"(SELECT count(*) AS count, min(added_at) AS oldest
                             FROM inbox INDEXED BY inbox_open WHERE finished_at IS NULL)")
      .value();
}

void Inbox::progress(store::Transaction& tx, std::span<const Item> items, int steps) {
  for (const Item& item : items) {
    tx.run("UPDATE inbox SET taken = 1, steps = ?, recoveries = 0 WHERE id = ?", {steps, item.id});
  }
}

void Inbox::requeue(store::Transaction& tx, const Item& item, std::string text) {
  tx.run("UPDATE inbox SET id = (SELECT max(id) + 1 FROM inbox), taken = 0, recoveries = 0, text = ? WHERE key = ?",
         {mask_secrets(std::move(text)), item.key});
}

void Inbox::set_recoveries(store::Transaction& tx, std::span<const Item> items, int recoveries) {
  for (const Item& item : items) tx.run("UPDATE inbox SET recoveries = ? WHERE id = ?", {recoveries, item.id});
}

void Inbox::cut_short(store::Transaction& tx, std::span<const Item> items, Ending ending) {
  for (const Item& item : items) tx.run("UPDATE inbox SET ending = ? WHERE id = ? AND ending = 0", {ending, item.id});
}

void Inbox::finish(store::Transaction& tx, std::span<const Item> items, Ending ending, Time started_at,
                   std::string_view reply) {
  for (const Item& item : items) {
    tx.run("UPDATE inbox SET ending = ?, started_at = max(?, added_at), finished_at = ?, reply = ? WHERE id = ?",
           {ending, started_at, tx.now(), reply, item.id});
  }
  tx.after_commit([this] { finished.notify(); });
}

bool Inbox::prune(store::Transaction& tx, Time before) {
  return tx.run(R"(DELETE FROM inbox WHERE finished_at < ?
                   AND id IN (SELECT id FROM inbox WHERE finished_at IS NOT NULL ORDER BY id LIMIT 500))",
                {before}) > 0;
}

}  // namespace crewd::queue
