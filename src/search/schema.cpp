#include "crewd/search/index.hpp"

namespace crewd::search {

store::Schema schema() {
  return {"search",
          {R"(
    CREATE VIRTUAL TABLE search_messages USING fts5(
      words, tokenize = ascii, prefix = '1 2 3 4', detail = none, columnsize = 0);
    CREATE TABLE search_messages_waiting (id INTEGER PRIMARY KEY);
    INSERT INTO search_messages_waiting SELECT sequence FROM messages WHERE NOT hidden;
    CREATE TRIGGER search_message_added AFTER INSERT ON messages WHEN NOT new.hidden
    BEGIN INSERT INTO search_messages_waiting VALUES (new.sequence) ON CONFLICT DO NOTHING; END;
    CREATE TRIGGER search_message_changed AFTER UPDATE OF text, hidden ON messages WHEN NOT (old.hidden AND new.hidden)
    BEGIN INSERT INTO search_messages_waiting VALUES (new.sequence) ON CONFLICT DO NOTHING; END;
    CREATE TRIGGER search_message_removed AFTER DELETE ON messages WHEN NOT old.hidden
    BEGIN INSERT INTO search_messages_waiting VALUES (old.sequence) ON CONFLICT DO NOTHING; END;

    CREATE VIRTUAL TABLE search_tasks USING fts5(
      words, tokenize = ascii, prefix = '1 2 3 4', detail = none, columnsize = 0);
    CREATE TABLE search_tasks_waiting (id INTEGER PRIMARY KEY);
    INSERT INTO search_tasks_waiting SELECT id FROM crew_tasks UNION SELECT number FROM board_tasks WHERE number;
    CREATE TRIGGER search_task_written AFTER INSERT ON crew_tasks
    BEGIN INSERT INTO search_tasks_waiting VALUES (new.id) ON CONFLICT DO NOTHING; END;
    CREATE TRIGGER search_task_changed AFTER UPDATE OF tid, agent, title, objective ON crew_tasks
    BEGIN INSERT INTO search_tasks_waiting VALUES (new.id) ON CONFLICT DO NOTHING; END;
    CREATE TRIGGER search_board_task_written AFTER INSERT ON board_tasks WHEN new.number
    BEGIN INSERT INTO search_tasks_waiting VALUES (new.number) ON CONFLICT DO NOTHING; END;
    CREATE TRIGGER search_board_task_changed AFTER UPDATE OF number, name, description ON board_tasks WHEN new.number
    BEGIN INSERT INTO search_tasks_waiting VALUES (new.number) ON CONFLICT DO NOTHING; END;

    CREATE VIRTUAL TABLE search_closeouts USING fts5(
      words, tokenize = ascii, prefix = '1 2 3 4', detail = none, columnsize = 0);
    CREATE TABLE search_closeouts_waiting (id INTEGER PRIMARY KEY);
    INSERT INTO search_closeouts_waiting SELECT id FROM crew_entries WHERE kind = 0;
    CREATE TRIGGER search_closeout_added AFTER INSERT ON crew_entries WHEN new.kind = 0
    BEGIN INSERT INTO search_closeouts_waiting VALUES (new.id) ON CONFLICT DO NOTHING; END;
    CREATE TRIGGER search_closeout_changed AFTER UPDATE OF title, text ON crew_entries WHEN new.kind = 0
    BEGIN INSERT INTO search_closeouts_waiting VALUES (new.id) ON CONFLICT DO NOTHING;
      INSERT INTO search_tasks_waiting VALUES (new.task) ON CONFLICT DO NOTHING; END;

    CREATE VIRTUAL TABLE search_lessons USING fts5(
      words, tokenize = ascii, prefix = '1 2 3 4', detail = none, columnsize = 0);
    CREATE TABLE search_lessons_waiting (id INTEGER PRIMARY KEY);
    INSERT INTO search_lessons_waiting SELECT id FROM crew_lessons;
    CREATE TRIGGER search_lesson_added AFTER INSERT ON crew_lessons
    BEGIN INSERT INTO search_lessons_waiting VALUES (new.id) ON CONFLICT DO NOTHING; END;
    CREATE TRIGGER search_lesson_removed AFTER DELETE ON crew_lessons
    BEGIN INSERT INTO search_lessons_waiting VALUES (old.id) ON CONFLICT DO NOTHING; END;
  )",
           R"(
    CREATE VIRTUAL TABLE search_transcripts USING fts5(
      words, tokenize = ascii, prefix = '1 2 3 4', detail = none, columnsize = 0);
    CREATE TABLE search_transcripts_waiting (id INTEGER PRIMARY KEY);
    INSERT INTO search_transcripts_waiting SELECT (session << 32) + position
      FROM imported_sessions CROSS JOIN transcript USING (session) WHERE position < lines AND role != 2;
    CREATE TRIGGER search_transcript_imported AFTER INSERT ON imported_sessions
    BEGIN INSERT INTO search_transcripts_waiting SELECT (session << 32) + position FROM transcript
      WHERE session = new.session AND position < new.lines AND role != 2 ON CONFLICT DO NOTHING; END;
    CREATE TRIGGER search_transcript_changed AFTER UPDATE OF text ON transcript
      WHEN old.position < (SELECT lines FROM imported_sessions WHERE session = old.session)
    BEGIN INSERT INTO search_transcripts_waiting VALUES ((old.session << 32) + old.position) ON CONFLICT DO NOTHING; END;
    CREATE TRIGGER search_transcript_removed AFTER DELETE ON transcript
      WHEN old.position < (SELECT lines FROM imported_sessions WHERE session = old.session)
    BEGIN INSERT INTO search_transcripts_waiting VALUES ((old.session << 32) + old.position) ON CONFLICT DO NOTHING; END;
  )"}};
}

}  // namespace crewd::search
