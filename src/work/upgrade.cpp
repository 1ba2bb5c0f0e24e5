// Version 0.1.0 kept handed-over work by session, in a table for each way of asking. Here each of its sessions gets a
// root, each piece of work a parent that holds its way back, and each recorded sender a request.
#include "crewd/work/work.hpp"

namespace crewd::work {

store::Schema upgrade_schema() {
  return {"work.upgrade", {R"(
    CREATE TEMP TABLE handed (
      key TEXT, kind INTEGER, state INTEGER, title TEXT, agent TEXT, session TEXT, account TEXT, conversation TEXT,
      thread TEXT, quiet INTEGER, data TEXT, giver TEXT, way_back TEXT);
    INSERT INTO handed (key, kind, state, session, giver, way_back)
      SELECT 'link:' || sender || ' ' || target, 6, 4, target, sender, (
        SELECT json_object('agent', agent, 'account', account, 'conversation', conversation, 'thread', thread)
        FROM lineage WHERE session = target AND parent = sender) FROM session_links;
    INSERT INTO handed
      SELECT 'task:' || t.id, 8, CASE t.state WHEN 2 THEN 3 WHEN 3 THEN 4 WHEN 4 THEN 5 ELSE 1 END, t.title, t.agent,
        t.session, t.account, t.conversation, t.thread, 0,
        json_object('reported', reported, 'unreported', unreported, 'told', told), d.session,
        json_object('agent', d.agent, 'account', d.account, 'conversation', d.conversation, 'thread', d.thread)
      FROM crew_delegations d JOIN crew_tasks t ON t.id = d.task ORDER BY t.id;
    INSERT INTO handed
      SELECT session, 7, state, label, agent, session, way_back ->> 'account', way_back ->> 'conversation',
        way_back ->> 'thread', 1, json_object('model', model, 'timeout', timeout, 'hops', hops, 'packet', packet),
        parent, way_back FROM subagents ORDER BY rowid;
    INSERT INTO handed
      SELECT h.key, 6, 1, '', i.agent, target, i.account, i.conversation, i.thread, i.details ->> 'quiet',
        json_object('round', round), h.sender, way_back FROM handoffs h LEFT JOIN inbox i USING (key);

    CREATE TEMP TABLE woken AS SELECT * FROM inbox
      WHERE finished_at IS NULL OR key IN (SELECT wake FROM approvals WHERE stage < 3);
    CREATE INDEX work_upgrade ON work (key);

    INSERT INTO work (kind, state, key, agent, session, account, conversation, thread, by_person)
      SELECT 1, 1, 'root:' || name, coalesce(s.agent, w.agent), name, coalesce(s.account, w.account),
        coalesce(s.conversation, w.conversation), coalesce(s.thread, w.thread),
        coalesce((SELECT by_person FROM sponsors WHERE session = name), 1)
      FROM (SELECT giver AS name FROM handed UNION SELECT session FROM woken
            UNION SELECT session FROM crew_tasks WHERE state < 3 AND session LIKE 'agent:%'
            UNION SELECT session FROM askers WHERE session LIKE 'agent:%')
        LEFT JOIN sessions s ON s.key = name LEFT JOIN (SELECT * FROM woken GROUP BY session) w ON w.session = name;
    INSERT INTO work (kind, state, key, title, agent, session)
      SELECT 2, 1, 'job:' || id, name, agent, '' FROM crew_jobs;
    INSERT INTO work (kind, state, key, title, agent, session)
      SELECT 3, iif(status < 3, 1, iif(status = 5, 5, 4)), 'board:' || b.id, name, t.agent, ''
      FROM board_tasks b LEFT JOIN crew_tasks t ON t.id = b.number;
    INSERT INTO work (parent, kind, state, key, title, agent, session, account, conversation, thread, quiet, data)
      SELECT coalesce((SELECT id FROM work WHERE key = 'board:' || d.task), 0), 4, 1, d.session,
        (SELECT name FROM board_subs WHERE id = sub), member, d.session, i.account, i.conversation, i.thread, kind != 5,
        json_object('kind', kind, 'task', task, 'sub', sub, 'reminded', reminded, 'over', "over")
      FROM board_duties d LEFT JOIN inbox i ON i.key = d.session;
    INSERT INTO work (kind, state, key, agent, session, account, conversation, thread, quiet)
      SELECT 1, 1, 'giver:' || key, way_back ->> 'agent', giver, way_back ->> 'account', way_back ->> 'conversation',
        way_back ->> 'thread', way_back ->> 'quiet' FROM handed;
    INSERT INTO work (parent, kind, state, key, title, agent, session, account, conversation, thread, quiet,
                      owns_session, data)
      SELECT (SELECT id FROM work WHERE key = 'giver:' || h.key), kind, state, key, title, agent, session, account,
        conversation, thread, quiet, kind > 6 OR (state = 4 AND way_back IS NOT NULL), data
      FROM handed h ORDER BY rowid;

    -- What a session does from here on belongs to the work that it was given, or else to its root.
    CREATE TEMP TABLE current_work AS
      SELECT session, coalesce(max(id) FILTER (WHERE kind IN (4, 7, 8) AND state != 5), min(id)) AS id
      FROM work GROUP BY session;
    CREATE INDEX temp.current_session ON current_work (session);
    UPDATE work SET parent = (SELECT id FROM current_work m WHERE m.session = work.session) WHERE key LIKE 'giver:%';
    UPDATE work SET by_person = (SELECT by_person FROM sponsors s WHERE s.session = work.session) WHERE kind >= 6;
    INSERT INTO work (kind, state, key, agent, session, account, conversation, thread, quiet, by_person, sender,
                      sender_name, conversation_name, conversation_kind, title)
      SELECT 0, 1, key, agent, session, account, conversation, thread, details ->> 'quiet', origin = 0, sender,
        details ->> 'senderName', details ->> 'name', details ->> 'kind', replace(substr(text, 1, 80), char(10), ' ')
      FROM woken WHERE origin < 2 ORDER BY id;
    UPDATE inbox SET details = json_set(details, '$.work', coalesce(
        (SELECT id FROM work WHERE key = inbox.key), (SELECT id FROM current_work m WHERE m.session = inbox.session)))
      WHERE id IN (SELECT id FROM woken);
    UPDATE outbox SET work = (SELECT id FROM current_work m WHERE m.session = outbox.session AND m.session != '')
      WHERE delivery = 0;
    UPDATE crew_tasks SET work = (SELECT id FROM work WHERE key = 'task:' || crew_tasks.id) WHERE parent != 0;

    INSERT INTO work (kind, state, key, agent, session, account, conversation, sender, sender_name, conversation_name,
                      conversation_kind, data)
      SELECT 0, 4, 'sender', agent, '', account, conversation, sender, sender_name, name, kind, session FROM askers;
    INSERT INTO work_shares
      SELECT w.id, r.id FROM work r JOIN work w ON w.kind != 0 AND (w.session = r.data OR w.key = r.data)
      WHERE r.key = 'sender';
    UPDATE work SET started_at = unixepoch() * 1000, ended_at = iif(state < 4, NULL, unixepoch() * 1000);

    DELETE FROM crew_tasks WHERE session LIKE 'board-task:%';
    DROP INDEX work_upgrade;
    DROP TABLE temp.handed; DROP TABLE temp.woken; DROP TABLE current_work;
    DROP TABLE handoffs; DROP TABLE subagents; DROP TABLE crew_delegations; DROP TABLE board_duties;
    DROP TABLE lineage; DROP TABLE sponsors; DROP TABLE askers; DROP TABLE session_links;
  )"}};
}

}  // namespace crewd::work
