#include "crewd/agent/pauses.hpp"

namespace crewd::agent {

BOOST_DESCRIBE_STRUCT(Pause, (),
                      (id, payer, setting, occasion, reason, agent, thread, since, lifted, tokens, dollars,
                       unpriced_tokens))

store::Schema pauses_schema() {
  return {"agent.pauses", {R"(
    CREATE TABLE pauses (
      id TEXT NOT NULL UNIQUE, payer INTEGER NOT NULL, setting TEXT NOT NULL, occasion TEXT NOT NULL, reason TEXT,
      agent TEXT, account TEXT, conversation TEXT, thread TEXT, since INTEGER, lifted INTEGER NOT NULL, tokens INTEGER,
      dollars REAL, unpriced_tokens INTEGER);
    CREATE INDEX pauses_by_payer ON pauses (payer);
    CREATE INDEX pauses_by_occasion ON pauses (occasion);
    CREATE TABLE paused_wakes (wake TEXT PRIMARY KEY, pause TEXT NOT NULL) WITHOUT ROWID;
    CREATE INDEX paused_wakes_by_pause ON paused_wakes (pause);
    CREATE VIEW open_pauses AS SELECT * FROM pauses WHERE NOT lifted AND EXISTS (
      SELECT 1 FROM paused_wakes JOIN inbox ON key = wake WHERE pause = pauses.id AND finished_at IS NULL);
    CREATE TRIGGER prune_pauses AFTER DELETE ON work BEGIN
      DELETE FROM paused_wakes WHERE pause IN (SELECT id FROM pauses WHERE payer = old.id);
      DELETE FROM pauses WHERE payer = old.id;
    END;
  )"}};
}

std::vector<Pause> open_pauses(store::Database& db) {
  return db.all<Pause>("SELECT * FROM open_pauses ORDER BY since");
}

std::vector<Pause> pauses_of(store::Database& db, work::Id payer) {
  return db.all<Pause>("SELECT * FROM pauses WHERE payer = ? ORDER BY rowid", {payer});
}

std::optional<Pause> pause_holding(store::Database& db, std::string_view wake) {
  return db.first<Pause>("SELECT * FROM open_pauses WHERE id = (SELECT pause FROM paused_wakes WHERE wake = ?)",
                         {wake});
}

std::optional<Pause> open_pause_at(store::Database& db, work::Id payer, std::string_view setting) {
  return db.first<Pause>("SELECT * FROM open_pauses WHERE payer = ? AND setting = ?", {payer, setting});
}

bool add_pause(store::Transaction& tx, const Pause& pause) {
  const bool is_first = tx.db().integer("SELECT 1 FROM pauses WHERE occasion = ?", {pause.occasion}) == 0;
  tx.insert("pauses", pause);
  return is_first;
}

void hold(store::Transaction& tx, std::string_view wake, const Pause& pause) {
  tx.run("REPLACE INTO paused_wakes VALUES (?, ?)", {wake, pause.id});
}

void release(store::Transaction& tx, std::string_view wake) {
  tx.run("DELETE FROM paused_wakes WHERE wake = ?", {wake});
}

std::vector<Pause> lift_pauses(store::Transaction& tx, work::Id payer) {
  auto pauses = tx.db().all<Pause>("SELECT * FROM open_pauses WHERE payer = ?", {payer});
  for (const Pause& pause : pauses) {
    tx.run(R"(UPDATE pauses SET lifted = 1, (tokens, dollars, unpriced_tokens) =
                (SELECT tokens, cost, unpriced FROM usage_by_payer WHERE payer = ?) WHERE id = ?)",
           {payer, pause.id});
  }
  return pauses;
}

}  // namespace crewd::agent
