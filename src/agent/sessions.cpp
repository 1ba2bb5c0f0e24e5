#include "crewd/agent/sessions.hpp"

#include <algorithm>

#include "crewd/work/work.hpp"

namespace crewd::agent {

BOOST_DESCRIBE_STRUCT(Session, (),
                      (id, key, agent, address, conversation_name, conversation_kind, at_home, model, created_at,
                       updated_at, turns, context_tokens, context_from, summary, replay_from, media_from, heard))
BOOST_DESCRIBE_STRUCT(ModelCall, (), (at, took, model, usage, cost, attended, payer))

namespace {

struct SessionRow : Session {
  std::optional<std::int64_t> shelved_from;
  std::string shelved_summary;
};
BOOST_DESCRIBE_STRUCT(SessionRow, (Session), (shelved_from, shelved_summary))

std::optional<Session> next_session(store::Rows& rows) {
  auto row = rows.next<SessionRow>();
  if (row && row->shelved_from) row->shelved = {*row->shelved_from, std::move(row->shelved_summary)};
  return row;
}

}  // namespace

store::Schema schema() {
  return {"agent",
          {R"(
    CREATE TABLE sessions (
      id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, agent TEXT NOT NULL, account TEXT NOT NULL,
      conversation TEXT NOT NULL, thread TEXT NOT NULL, conversation_name TEXT NOT NULL,
      conversation_kind INTEGER NOT NULL, at_home INTEGER NOT NULL, model TEXT NOT NULL DEFAULT '',
      created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, turns INTEGER NOT NULL,
      context_tokens INTEGER NOT NULL, context_from INTEGER NOT NULL, replay_from INTEGER NOT NULL,
      media_from INTEGER NOT NULL, heard INTEGER NOT NULL, shelved_from INTEGER, summary TEXT NOT NULL,
      shelved_summary TEXT NOT NULL);
    CREATE INDEX sessions_by_time ON sessions (updated_at, agent);
    CREATE TABLE transcript (
      session INTEGER NOT NULL, position INTEGER NOT NULL, at INTEGER NOT NULL, role INTEGER NOT NULL,
      shown_bytes INTEGER, text TEXT NOT NULL, details TEXT NOT NULL, PRIMARY KEY (session, position));
    CREATE TABLE model_calls (
      id INTEGER PRIMARY KEY, at INTEGER NOT NULL, session INTEGER NOT NULL, agent TEXT NOT NULL, model TEXT NOT NULL,
      took INTEGER NOT NULL, input INTEGER NOT NULL, output INTEGER NOT NULL, cache_read INTEGER NOT NULL,
      cache_write INTEGER NOT NULL, cost REAL, attended INTEGER NOT NULL);
    CREATE INDEX model_calls_by_session ON model_calls (session, at);
  )",
           "ALTER TABLE model_calls ADD payer INTEGER NOT NULL DEFAULT 0;"}};
}

std::optional<Session> find_session(store::Database& db, std::string_view key) {
  auto rows = db.query("SELECT * FROM sessions WHERE key = ?", {key});
  return next_session(rows);
}

std::vector<Session> list_sessions(store::Database& db, std::string_view agent, int limit, int offset) {
  std::vector<Session> sessions;
  auto rows = db.query("SELECT * FROM sessions WHERE ? IN ('', agent) ORDER BY updated_at DESC LIMIT ? OFFSET ?",
                       {agent, limit, offset});
  while (auto session = next_session(rows)) sessions.push_back(std::move(*session));
  return sessions;
}

std::string title_of(store::Database& db, const Session& session) {
  const routing::SessionKey key(session.key);
  const bool in_thread = !key.thread().empty() || key.is_of_thread(session.address);
  const auto first = in_thread ? work::first_in(db, session.key) : std::nullopt;
  return work::title_of(db, first ? first->id : work::latest_in(db, session.key));
}

std::int64_t count_sessions(store::Database& db) { return db.integer("SELECT count(*) FROM sessions"); }

std::int64_t save_session(store::Transaction& tx, const Session& session) {
  const auto& shelved = session.shelved;
  tx.run(R"(INSERT INTO sessions (key, agent, account, conversation, thread, conversation_name, conversation_kind,
                                  at_home, created_at, updated_at, turns, context_tokens, context_from, summary,
                                  replay_from, media_from, heard, shelved_from, shelved_summary)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18)
            ON CONFLICT DO UPDATE SET account = ?3, conversation = ?4, thread = ?5, conversation_name = ?6,
              conversation_kind = ?7, at_home = ?8, updated_at = ?9, turns = ?10, context_tokens = ?11,
              context_from = ?12, summary = ?13, replay_from = ?14, media_from = ?15, heard = ?16,
              shelved_from = ?17, shelved_summary = ?18)",
         {session.key, session.agent, session.address.account, session.address.conversation, session.address.thread,
          session.conversation_name, session.conversation_kind, session.at_home, tx.now(), session.turns,
          session.context_tokens, session.context_from, session.summary, session.replay_from, session.media_from,
          session.heard, shelved ? store::Value(shelved->from) : nullptr,
          shelved ? std::string_view(shelved->summary) : ""});
  return tx.db().integer("SELECT id FROM sessions WHERE key = ?", {session.key});
}

SavedContext history_of(store::Database& db, const Session& session) {
  if (!session.shelved) return {session.context_from, session.summary};
  // No compaction has bounded what turns without history have added, and a timer adds them for ever.
  constexpr std::int64_t most_uncompacted = 2000;
  const std::int64_t earliest = transcript_length(db, session.id) - most_uncompacted;
  if (session.shelved->from >= earliest) return *session.shelved;
  const std::int64_t turn_start = db.integer(
      "SELECT position FROM transcript WHERE session = ? AND position <= ? AND role = ? ORDER BY position DESC LIMIT 1",
      {session.id, earliest, model::Role::user});
  return {std::max(turn_start, session.shelved->from), session.shelved->summary};
}

void choose_model(store::Transaction& tx, const Session& session, std::string_view model) {
  if (!find_session(tx.db(), session.key)) save_session(tx, session);
  tx.run("UPDATE sessions SET model = ? WHERE key = ?", {model, session.key});
}

void record_call(store::Transaction& tx, std::int64_t session, std::string_view agent, const ModelCall& spent) {
  tx.insert("model_calls", spent, {{"session", session}, {"agent", agent}});
}

std::string last_model(store::Database& db, std::int64_t session) {
  return db.text("SELECT model FROM model_calls WHERE session = ? ORDER BY at DESC, id DESC LIMIT 1", {session});
}

Totals session_totals(store::Database& db, std::int64_t session, Time since) {
  const char* sql = R"(
    SELECT count(*) calls, sum(input) input, sum(output) output, sum(cache_read) cache_read,
           sum(cache_write) cache_write, sum(cost) cost,
           sum(iif(cost IS NULL, input + output + cache_read + cache_write, 0)) unpriced_tokens
    FROM model_calls WHERE session = ? AND at >= ?)";
  return db.first<Totals>(sql, {session, since}).value();
}

}  // namespace crewd::agent
