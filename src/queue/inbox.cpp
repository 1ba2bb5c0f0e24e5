#include "crewd/queue/inbox.hpp"

#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/chat/json.hpp"
#include "crewd/queue/renames.hpp"

#include "depth.hpp"

namespace crewd::queue {
namespace {

#define CREWD_SELECT_ITEM                                                                                         \
  "SELECT key, agent, session, account, conversation, thread, origin, sender, hops, text, purpose, details, id, " \
  "added_at, heard, taken, steps, recoveries, ending, started_at, finished_at, reply FROM inbox "

/// The fields that no query needs, leaving out those at their defaults.
std::string encode_details(const Wake& wake) {
  Json json = Json::object();
  const auto put = [&](const char* key, const auto& value) {
    if (value != std::decay_t<decltype(value)>{}) json[key] = value;
  };
  put("message", wake.message);
  put("senderName", wake.sender_name);
  put("owner", wake.from_owner);
  put("backlog", wake.backlog);
  put("name", wake.conversation_name);
  put("kind", static_cast<int>(wake.conversation_kind));
  put("home", wake.at_home);
  put("data", wake.data);
  put("quiet", wake.quiet);
  put("fresh", wake.fresh);
  put("model", wake.model);
  put("timeout", wake.timeout.value_or(0ms).count());
  if (!wake.files.empty()) json["files"] = chat::encode(wake.files);
  return to_text(json);
}

Item read_item(const store::Rows& row) {
  const Json details = parse_json_or_null(row.view(11));
  const Duration timeout(integer_at(details, "timeout"));
  return {{.key = row.text(0),
           .agent = row.text(1),
           .session = row.text(2),
           .reply_to = {row.text(3), row.text(4), row.text(5)},
           .origin = row.as<Origin>(6),
           .sender = row.text(7),
           .hops = row.as<int>(8),
           .text = row.text(9),
           .message = text_at(details, "message"),
           .sender_name = text_at(details, "senderName"),
           .from_owner = flag_at(details, "owner"),
           .files = chat::decode_files(member(details, "files")),
           .backlog = flag_at(details, "backlog"),
           .conversation_name = text_at(details, "name"),
           .conversation_kind = static_cast<chat::Kind>(integer_at(details, "kind")),
           .at_home = flag_at(details, "home"),
           .purpose = row.text(10),
           .data = text_at(details, "data"),
           .quiet = flag_at(details, "quiet"),
           .fresh = flag_at(details, "fresh"),
           .model = text_at(details, "model"),
           .timeout = timeout > 0ms ? std::optional(timeout) : std::nullopt},
          row.integer(12),
          row.time(13),
          row.integer(14),
          row.as<bool>(15),
          row.as<int>(16),
          row.as<int>(17),
          row.as<Ending>(18),
          row.maybe_time(19),
          row.maybe_time(20),
          row.text(21)};
}

}  // namespace

std::string_view name(Ending ending) {
  static constexpr std::array names{"open",   "answered", "silent",    "waiting",
                                    "failed", "stopped",  "timed_out", "gave_up"};
  return names.at(static_cast<std::size_t>(ending));
}

store::Schema Inbox::schema() {
  return {"queue.inbox", {R"(
    CREATE TABLE inbox (
      id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, agent TEXT NOT NULL, session TEXT NOT NULL,
      account TEXT NOT NULL, conversation TEXT NOT NULL, thread TEXT NOT NULL, origin INTEGER NOT NULL,
      sender TEXT NOT NULL, hops INTEGER NOT NULL, purpose TEXT NOT NULL, added_at INTEGER NOT NULL,
      heard INTEGER NOT NULL, taken INTEGER NOT NULL DEFAULT 0, steps INTEGER NOT NULL DEFAULT 0,
      recoveries INTEGER NOT NULL DEFAULT 0, ending INTEGER NOT NULL DEFAULT 0, started_at INTEGER,
      finished_at INTEGER, reply TEXT, details TEXT NOT NULL, text TEXT NOT NULL);
    CREATE INDEX inbox_open ON inbox (session) WHERE finished_at IS NULL;
  )"}};
}

Result<> Inbox::admits(const Wake& wake) const {
  const auto config = config_.get();
  const config::Agent* target = config->find_agent(wake.agent);
  if (target == nullptr) return fail(R"(There is no agent "{}".)", wake.agent);
  if (wake.hops > config->limits.hops) {
    return fail("Agents have woken each other {} times with no person taking part, which is the limit (limits.hops).",
                config->limits.hops);
  }
  if (wake.origin != Origin::agent || wake.sender == wake.agent) return {};
  const config::Agent* sender = config->find_agent(wake.sender);
  if (sender == nullptr) return fail(R"(There is no agent "{}".)", wake.sender);
  return config->may_delegate(*sender, *target);
}

Result<bool> Inbox::add(store::Transaction& tx, const Wake& wake) {
  if (auto admitted = admits(wake); !admitted) return std::unexpected(admitted.error());
  const bool added =
      tx.run(R"(INSERT INTO inbox (key, agent, session, account, conversation, thread, origin, sender, hops, text,
                                   purpose, details, added_at, heard)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING)",
             {wake.key, wake.agent, wake.session, wake.reply_to.account, wake.reply_to.conversation,
              wake.reply_to.thread, wake.origin, wake.sender, wake.hops, mask_secrets(wake.text), wake.purpose,
              encode_details(wake), tx.now(), history_.latest_sequence()}) > 0;
  if (added && added_) tx.after_commit([this, wake] { added_(wake); });
  return added;
}

std::vector<Item> Inbox::open(std::string_view session, std::int64_t after) const {
  // A turn holds its rows in memory several times over, so long messages are taken a few at a time.
  constexpr std::size_t enough_bytes = std::size_t{4} << 20;
  auto rows = db_.query(CREWD_SELECT_ITEM "WHERE session = ? AND finished_at IS NULL AND id > ? ORDER BY id LIMIT 200",
                        {session, after});
  std::vector<Item> items;
  for (std::size_t bytes = 0; bytes < enough_bytes && rows.next(); bytes += items.back().text.size()) {
    items.push_back(read_item(rows));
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
  return db_.query(CREWD_SELECT_ITEM "WHERE key = ?", {key}).first(read_item);
}

Depth Inbox::depth() const {
  return read_depth(
      db_.query("SELECT count(*), min(added_at) FROM inbox INDEXED BY inbox_open WHERE finished_at IS NULL"));
}

void Inbox::progress(store::Transaction& tx, std::span<const Item> items, int steps) {
  for (const Item& item : items) {
    tx.run("UPDATE inbox SET taken = 1, steps = ?, recoveries = 0 WHERE id = ?", {steps, item.id});
  }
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
