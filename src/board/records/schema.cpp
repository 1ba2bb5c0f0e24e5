#include "crewd/board/records.hpp"

namespace crewd::board {

// `seq` comes last, so that a row reads and writes in the order of its struct.
store::Schema schema() {
  return {"board.records",
          {R"(
    CREATE TABLE board_members (
      id TEXT PRIMARY KEY COLLATE NOCASE, name TEXT NOT NULL COLLATE NOCASE, role INTEGER, description TEXT,
      standing INTEGER, outside INTEGER, score INTEGER, created_at INTEGER, key_hash TEXT UNIQUE);

    CREATE TABLE board_tasks (
      id TEXT NOT NULL UNIQUE, name TEXT, description TEXT, type INTEGER, status INTEGER, folder TEXT,
      schedule TEXT, zone TEXT, round INTEGER, round_started_at INTEGER, next_round_at INTEGER, crew_task INTEGER,
      account TEXT, conversation TEXT, thread TEXT, posting INTEGER, wants_plan INTEGER, trouble TEXT,
      created_at INTEGER, updated_at INTEGER, seq INTEGER PRIMARY KEY);
    CREATE INDEX board_tasks_status ON board_tasks (status);
    CREATE INDEX board_tasks_thread ON board_tasks (thread);
    CREATE INDEX board_tasks_unplanned ON board_tasks (seq) WHERE wants_plan;

    CREATE TABLE board_modules (id TEXT NOT NULL UNIQUE, task TEXT, name TEXT, description TEXT);
    CREATE INDEX board_modules_task ON board_modules (task);

    CREATE TABLE board_subs (
      id TEXT NOT NULL UNIQUE, task TEXT, module TEXT, round INTEGER, name TEXT COLLATE NOCASE, description TEXT,
      deliverable TEXT, acceptance TEXT, type INTEGER, priority INTEGER, folder TEXT, status INTEGER, ready INTEGER,
      assignee TEXT, chosen INTEGER, session TEXT, rework_count INTEGER, note TEXT, submitted INTEGER,
      with_person INTEGER, rescues INTEGER, hops INTEGER, created_at INTEGER, updated_at INTEGER,
      completed_at INTEGER, seq INTEGER PRIMARY KEY);
    CREATE INDEX board_subs_page ON board_subs (seq, status);
    CREATE INDEX board_subs_status ON board_subs (status);
    CREATE INDEX board_subs_task ON board_subs (task, seq, status);
    CREATE INDEX board_subs_column ON board_subs (task, status);
    CREATE INDEX board_subs_module ON board_subs (module, seq, status);
    CREATE INDEX board_subs_assignee ON board_subs (assignee, seq, status);
    CREATE INDEX board_subs_latest ON board_subs (task, assignee, updated_at);
    CREATE INDEX board_subs_round ON board_subs (task, round, name);
    CREATE INDEX board_subs_listed ON board_subs (task, round, status >= 6);
    CREATE INDEX board_subs_open ON board_subs (task, status) WHERE status < 6;
    CREATE INDEX board_subs_blocked ON board_subs (task, rescues, hops, id) WHERE status = 5 AND NOT with_person;
    CREATE INDEX board_subs_ready ON board_subs (assignee, priority) WHERE ready;

    -- How many sub-tasks are in each status, for each task and, under '', for the whole board.
    CREATE TABLE board_counts (task TEXT, status INTEGER, n INTEGER, PRIMARY KEY (task, status)) WITHOUT ROWID;
    CREATE TRIGGER board_subs_counted BEFORE INSERT ON board_subs BEGIN
      UPDATE board_counts SET n = n - 1
        WHERE task IN ('', NEW.task) AND status = (SELECT status FROM board_subs WHERE id = NEW.id);
      INSERT INTO board_counts VALUES ('', NEW.status, 1), (NEW.task, NEW.status, 1)
        ON CONFLICT (task, status) DO UPDATE SET n = n + 1;
    END;

    CREATE TABLE board_inputs (sub TEXT, input TEXT, PRIMARY KEY (sub, input)) WITHOUT ROWID;
    CREATE INDEX board_inputs_input ON board_inputs (input);

    CREATE TABLE board_reviews (
      id TEXT NOT NULL UNIQUE, sub TEXT, reviewer TEXT, round INTEGER, verdict INTEGER, score INTEGER, issues TEXT,
      comment TEXT, rework_agent TEXT, created_at INTEGER, seq INTEGER PRIMARY KEY);
    CREATE INDEX board_reviews_sub ON board_reviews (sub);

    CREATE TABLE board_rewards (
      id TEXT, member TEXT, sub TEXT, reason TEXT, delta INTEGER, created_at INTEGER, seq INTEGER PRIMARY KEY);
    CREATE INDEX board_rewards_member ON board_rewards (member, seq, delta);

    CREATE TABLE board_logs (
      id TEXT, member TEXT, sub TEXT, action INTEGER, summary TEXT, session TEXT, created_at INTEGER,
      seq INTEGER PRIMARY KEY);
    CREATE INDEX board_logs_time ON board_logs (created_at);
    CREATE INDEX board_logs_member ON board_logs (member, created_at);
    CREATE INDEX board_logs_action ON board_logs (action, member, created_at);
    CREATE INDEX board_logs_sub ON board_logs (sub, created_at);

    CREATE TABLE board_findings (
      id TEXT, type INTEGER, severity INTEGER, task TEXT, sub TEXT, member TEXT, description TEXT, action_taken TEXT,
      created_at INTEGER, resolved_at INTEGER, seq INTEGER PRIMARY KEY);
    CREATE INDEX board_findings_open ON board_findings (sub) WHERE resolved_at IS NULL;

    CREATE TABLE board_rules (scope TEXT PRIMARY KEY, content TEXT) WITHOUT ROWID;
    INSERT INTO board_rules VALUES ('',
      'Keep all output inside the sub-task''s folder, under {{workspace_root}}/tasks. Say plainly what is unfinished.');

    CREATE TABLE board_duties (
      session TEXT PRIMARY KEY, member TEXT, kind INTEGER, task TEXT, sub TEXT, reminded INTEGER NOT NULL DEFAULT 0,
      over INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
  )",
           R"(
    ALTER TABLE board_tasks RENAME COLUMN crew_task TO number;
    CREATE INDEX board_tasks_number ON board_tasks (number);
    CREATE VIEW open_duties AS
      SELECT id AS work, session, agent AS member, data ->> 'kind' AS kind, data ->> 'task' AS task,
             data ->> 'sub' AS sub, data ->> 'reminded' AS reminded, data ->> 'over' AS ended
      FROM work AS w WHERE w.kind = 4 AND state = 1 AND w.kind >= 3 AND state < 4;
    -- A task as `crewd tasks` shows it, in the columns of crew_tasks: a project, stalled while it needs a person.
    DROP VIEW other_tasks;
    CREATE VIEW other_tasks AS
      SELECT number AS id, strftime('%Y%m%d-%H%M-', created_at / 1000, 'unixepoch', 'localtime') || substr(id, 1, 6) AS tid,
        (SELECT agent FROM work WHERE key = name_in_tree AND kind IN (2, 3)) AS agent, name_in_tree AS session,
        account, conversation, thread, 2 AS type,
        CASE WHEN status = 5 THEN 4 WHEN status >= 3 THEN 3 WHEN need != '' THEN 2 ELSE 0 END AS state,
        name AS title, iif(description = '', name, description) AS objective,
        'Every sub-task on the board is approved.' AS done_when, '' AS risks,
        'crewd board show ' || substr(id, 1, 6) AS next_action, '' AS rollback, 0 AS parent, 0 AS depth, NULL AS deadline,
        0 AS checkpoint, 0 AS closeout, 0 AS approved, 0 AS awaiting, 0 AS reminders, 0 AS turns,
        created_at AS working_since, iif(status >= 3, '', need) AS note, created_at, updated_at,
        (SELECT id FROM work WHERE key = name_in_tree AND kind IN (2, 3)) AS work
      FROM (SELECT *, 'board:' || id AS name_in_tree, coalesce(nullif(trouble, ''), (
              SELECT name || ': ' || note FROM board_subs INDEXED BY board_subs_open
              WHERE task = t.id AND status < 6 AND status = 5 AND with_person), (
              SELECT name || ': no agent can review it' FROM board_subs AS sub INDEXED BY board_subs_open
              WHERE task = t.id AND status < 6 AND status = 3 AND NOT EXISTS (
                SELECT 1 FROM board_members WHERE role = 2 AND standing = 0 AND id IS NOT sub.assignee))) AS need
            FROM board_tasks AS t);
  )",
           "ALTER TABLE board_tasks ADD COLUMN by_planner INTEGER NOT NULL DEFAULT 0;"}};
}

}  // namespace crewd::board
