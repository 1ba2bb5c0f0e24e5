#include "crewd/permissions/approvals.hpp"

namespace crewd::permissions {

store::Schema ladder_schema() {
  return {"tools.ladder",
          {R"(
    CREATE TABLE approvals(
      id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, asked_at INTEGER NOT NULL,
      stage INTEGER NOT NULL DEFAULT 0,
      agent TEXT NOT NULL, session TEXT NOT NULL, wake TEXT NOT NULL,
      tool TEXT NOT NULL, arguments TEXT NOT NULL, summary TEXT NOT NULL, action TEXT NOT NULL, reason TEXT NOT NULL,
      always_kind TEXT NOT NULL, always_subject TEXT NOT NULL,
      account TEXT NOT NULL, conversation TEXT NOT NULL, thread TEXT NOT NULL,
      origin_account TEXT NOT NULL, origin_conversation TEXT NOT NULL, origin_thread TEXT NOT NULL,
      decided_by TEXT NOT NULL DEFAULT '', result TEXT NOT NULL DEFAULT '');
    CREATE INDEX approvals_pending ON approvals(session) WHERE stage = 0;

    CREATE TABLE grants(
      id INTEGER PRIMARY KEY AUTOINCREMENT, agent TEXT NOT NULL, session TEXT NOT NULL, folder TEXT NOT NULL,
      granted_by TEXT NOT NULL, at INTEGER NOT NULL, UNIQUE(session, agent, folder));

    CREATE TABLE standing_rules(
      agent TEXT NOT NULL, kind TEXT NOT NULL, subject TEXT NOT NULL, granted_by TEXT NOT NULL,
      revoked INTEGER NOT NULL, PRIMARY KEY(agent, kind, subject)) WITHOUT ROWID;

    CREATE TABLE lineage(
      session TEXT PRIMARY KEY, parent TEXT NOT NULL, agent TEXT NOT NULL,
      account TEXT NOT NULL, conversation TEXT NOT NULL, thread TEXT NOT NULL) WITHOUT ROWID;

    CREATE TABLE audit(
      id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, at INTEGER NOT NULL, agent TEXT NOT NULL,
      session TEXT NOT NULL, level INTEGER NOT NULL, tool TEXT NOT NULL, detail TEXT NOT NULL,
      authority TEXT NOT NULL);
    CREATE INDEX audit_by_agent ON audit(agent, id);
  )",
           R"(
    ALTER TABLE grants RENAME COLUMN folder TO subject;
    ALTER TABLE grants ADD COLUMN kind TEXT NOT NULL DEFAULT 'folder';
  )",
           R"(
    ALTER TABLE approvals ADD COLUMN also TEXT NOT NULL DEFAULT '';
    ALTER TABLE approvals ADD COLUMN step TEXT NOT NULL DEFAULT '';
  )"}};
}

}  // namespace crewd::permissions
