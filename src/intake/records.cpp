#include "crewd/intake/records.hpp"

#include <algorithm>

#include "crewd/chat/history.hpp"
#include "crewd/intake/pairing.hpp"
#include "crewd/queue/renames.hpp"

namespace crewd::routing {
BOOST_DESCRIBE_STRUCT(Bot, (), (account, user_id, bot_id))
}

namespace crewd::intake {
namespace {

/// The most messages in any one window that ended within the cooldown, so that a pause outlasts the burst.
int busiest_window(const std::vector<Time>& times, Time now, const config::BotLoopProtection& guard) {
  const auto count_up_to = [&](Time end) {
    return static_cast<int>(std::ranges::upper_bound(times, end) - std::ranges::upper_bound(times, end - guard.window));
  };
  int busiest = count_up_to(now);
  for (const Time time : times) {
    if (time > now - guard.cooldown) busiest = std::max(busiest, count_up_to(time) - 1);
  }
  return busiest;
}

}  // namespace

BOOST_DESCRIBE_STRUCT(Recorded, (),
                      (id, account, conversation, message, sender, sent_at, decided_at, caught_up, reason, detail, rule,
                       binding, agent, session))

store::Schema schema() {
  return {"intake",
          {R"(
    CREATE TABLE decisions (
      id INTEGER PRIMARY KEY, account TEXT NOT NULL, conversation TEXT NOT NULL, message TEXT NOT NULL,
      sender TEXT NOT NULL, sent_at INTEGER NOT NULL, decided_at INTEGER NOT NULL, caught_up INTEGER NOT NULL,
      reason TEXT NOT NULL, detail TEXT NOT NULL, rule TEXT NOT NULL, binding TEXT NOT NULL, agent TEXT NOT NULL,
      session TEXT NOT NULL, UNIQUE (message, conversation, account));
    CREATE TABLE conversations (id TEXT PRIMARY KEY, name TEXT NOT NULL, kind INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE pairings (
      account TEXT NOT NULL, user TEXT NOT NULL, code TEXT NOT NULL, asked_at INTEGER NOT NULL,
      PRIMARY KEY (account, user)) WITHOUT ROWID;
    CREATE TABLE listeners (
      account TEXT PRIMARY KEY, user_id TEXT NOT NULL, bot_id TEXT NOT NULL, first_at INTEGER NOT NULL,
      heard_until INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE held (
      account TEXT NOT NULL, conversation TEXT NOT NULL, root TEXT NOT NULL, id TEXT NOT NULL, message TEXT NOT NULL,
      PRIMARY KEY (account, conversation, root, id)) WITHOUT ROWID;
  )",
           "CREATE TABLE zones (person TEXT PRIMARY KEY, zone TEXT NOT NULL) WITHOUT ROWID;",
           "UPDATE held SET message = json_set(message, '$.ordinal', CAST(replace(id, '.', '') AS INTEGER));",
           "ALTER TABLE listeners ADD older_from INTEGER", R"(
    ALTER TABLE conversations ADD team TEXT NOT NULL DEFAULT '';
    ALTER TABLE conversations ADD team_name TEXT NOT NULL DEFAULT '';
  )",
           "CREATE TABLE takeovers (account TEXT PRIMARY KEY, began INTEGER, ended INTEGER) WITHOUT ROWID;"}};
}

bool Recorded::woke() const {
  for (int each = 0; routing::wakes(static_cast<routing::Reason>(each)); ++each) {
    if (reason == routing::name(static_cast<routing::Reason>(each))) return true;
  }
  return false;
}

Recorded record_of(const chat::Message& message, const routing::Decision& decision) {
  return {.account = message.account,
          .conversation = message.conversation.id,
          .message = message.id,
          .sender = message.sender.id,
          .sent_at = message.sent_at,
          .reason = std::string(routing::name(decision.reason)),
          .rule = config::describe(decision.rule),
          .binding = config::describe(decision.route.binding),
          .agent = decision.route.agent,
          .session = decision.route.session};
}

std::string wake_key(std::string_view conversation, std::string_view message, std::string_view agent) {
  return fmt::format("message:{}:{}:{}", message, conversation, agent);
}

std::vector<Recorded> decisions_on(store::Database& db, std::string_view conversation, std::string_view message) {
  return db.all<Recorded>(
      "SELECT * FROM decisions WHERE message = ?1 AND (?2 = '' OR instr(conversation || ':', ?2 || ':') = 1)",
      {message, conversation});
}

std::optional<Recorded> decision_on(store::Database& db, const config::Snapshot& config, const chat::Message& message) {
  for (const std::string& account : queue::stored_names(db, config, message.account)) {
    auto found = db.first<Recorded>("SELECT * FROM decisions WHERE message = ? AND conversation = ? AND account = ?",
                                    {message.id, message.conversation.id, account});
    if (found) return found;
  }
  return std::nullopt;
}

std::vector<std::string> threads_lacking_mention(store::Database& db, const chat::Address& where, Time since) {
  return db.texts(R"(SELECT root FROM decisions d NOT INDEXED
                     CROSS JOIN messages m ON m.id = d.message AND m.conversation = d.conversation
                     WHERE d.id > (SELECT max(id) FROM decisions) - 2000 AND d.account = ? AND d.conversation = ?
                     AND sent_at >= ? AND reason IN (?, ?) AND root != m.id AND author = ? AND NOT hidden
                     GROUP BY root ORDER BY max(d.id) DESC LIMIT 5)",
                  {where.account, where.conversation, since, routing::name(routing::Reason::not_mentioned),
                   routing::name(routing::Reason::someone_else_mentioned), chat::Author::person});
}

std::vector<Recorded> latest_decisions(store::Database& db, int limit, int offset) {
  return db.all<Recorded>("SELECT * FROM decisions ORDER BY id DESC LIMIT ? OFFSET ?", {limit, offset});
}

void record_decision(store::Transaction& tx, const Recorded& recorded) {
  tx.replace("decisions", recorded, {{"id", nullptr}});
}

bool prune_decisions(store::Transaction& tx, Time before) {
  return tx.run("DELETE FROM decisions WHERE decided_at < ? AND id IN (SELECT id FROM decisions ORDER BY id LIMIT 500)",
                {before}) > 0;
}

chat::Conversation known_conversation(store::Database& db, std::string_view id) {
  return db.first<chat::Conversation>("SELECT * FROM conversations WHERE id = ?", {id})
      .value_or(chat::Conversation{.id = std::string(id)});
}

std::vector<chat::Conversation> known_conversations(store::Database& db) {
  return db.all<chat::Conversation>("SELECT * FROM conversations ORDER BY name = '', name LIMIT 1000");
}

std::vector<chat::Conversation> direct_conversations(store::Database& db, std::string_view account) {
  return db.all<chat::Conversation>(R"(SELECT * FROM conversations WHERE kind = ? AND id IN
                                         (SELECT conversation FROM decisions WHERE account = ?))",
                                    {chat::Kind::direct, account});
}

void remember_conversation(store::Transaction& tx, const chat::Conversation& conversation) {
  tx.run(R"(INSERT INTO conversations VALUES (?1, ?2, ?3, ?4, ?5)
            ON CONFLICT DO UPDATE SET name = ?2, kind = ?3, team = iif(?4 = '', team, ?4),
                                      team_name = iif(?5 = '', team_name, ?5)
            WHERE kind != ?3 OR ?2 NOT IN ('', name) OR ?4 NOT IN ('', team) OR ?5 NOT IN ('', team_name))",
         {conversation.id, conversation.name, conversation.kind, conversation.team, conversation.team_name});
}

std::vector<routing::Bot> known_bots(store::Database& db) {
  return db.all<routing::Bot>("SELECT * FROM listeners WHERE user_id != '' ORDER BY heard_until DESC");
}

void rename_account(store::Transaction& tx, std::string_view former, std::string_view account) {
  tx.run(R"(UPDATE listeners SET (first_at, heard_until, older_from) =
              (SELECT min(first_at), min(heard_until), min(older_from) FROM listeners WHERE account IN (?1, ?2))
            WHERE account = ?2)",
         {former, account});
  tx.run("DELETE FROM listeners WHERE account = ?", {former});
  tx.run("UPDATE OR REPLACE held SET account = ?2, message = json_set(message, '$.account', ?2) WHERE account = ?1",
         {former, account});
  tx.run("UPDATE OR REPLACE pairings SET account = ?2 WHERE account = ?1", {former, account});
}

routing::Facts gather_facts(store::Database& db, const config::Snapshot& config, const chat::Message& message,
                            std::span<const routing::Bot> bots) {
  routing::Facts facts{.bots = bots};
  const config::Account* account = config.find_account(message.account);
  if (account == nullptr) return facts;
  const chat::History history(db);
  facts.owner = routing::is_owner(*account, message.sender, false);
  facts.paired = message.conversation.kind == chat::Kind::direct && is_paired(db, account->id, message.sender.id);
  if (!message.thread.empty()) {
    facts.holder = queue::current_name(db, config, history.holder(message));
    if (const auto root = history.find(message.conversation.id, message.thread)) {
      facts.root_author = queue::current_name(db, config, root->account);
      facts.root_agent = root->agent;
    }
  }
  if (!message.sender.is_bot()) return facts;
  facts.agent_turns = history.agent_turns(message, config.limits.bot_turns.value);
  if (routing::sent_by(message, bots) == nullptr) {
    const auto& guard = routing::rules_for(*account, message.conversation).bot_loop;
    const auto times = history.sent_since(message, message.sent_at - guard.window - guard.cooldown);
    facts.recent_from_bot = busiest_window(times, message.sent_at, guard);
  }
  return facts;
}

}  // namespace crewd::intake
