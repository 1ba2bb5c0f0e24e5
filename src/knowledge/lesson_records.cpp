#include "lesson_records.hpp"

#include "crewd/store/search.hpp"

namespace crewd::forms {
BOOST_DESCRIBE_STRUCT(Lesson, (), (kind, text, scope, counter_example, exception, source, id, agent, path, shared))
}  // namespace crewd::forms

namespace crewd::knowledge {

store::Schema knowledge_schema() {
  return {"crew.knowledge",
          {R"(
    CREATE TABLE crew_lessons (
      id INTEGER PRIMARY KEY, path TEXT NOT NULL, fingerprint INTEGER NOT NULL, agent TEXT NOT NULL, shared INTEGER,
      kind INTEGER NOT NULL, text TEXT NOT NULL, scope TEXT, counter_example TEXT, exception TEXT, source TEXT);
    CREATE INDEX crew_lessons_path ON crew_lessons (path, fingerprint);
    CREATE VIRTUAL TABLE crew_lesson_words USING fts5(words, tokenize = 'porter unicode61', columnsize = 0);
    CREATE TABLE crew_lesson_files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID;

    -- Closeouts that wait for the knowledge officer. Stage: 0 being posted, 1 ready, 2 with the officer.
    CREATE TABLE crew_distilling (
      closeout INTEGER PRIMARY KEY, signal INTEGER NOT NULL, stage INTEGER NOT NULL,
      account TEXT, conversation TEXT, thread TEXT);
    CREATE INDEX crew_distilling_order ON crew_distilling (stage DESC, signal DESC, closeout);
  )",
           R"(
    INSERT INTO indexed_files SELECT 'lessons', path, stamp, '' FROM crew_lesson_files;
    DROP TABLE crew_lesson_files;
  )",
           R"(
    CREATE TRIGGER lesson_added AFTER INSERT ON crew_lessons
    BEGIN INSERT INTO changed_rows VALUES ('lessons', new.id); END;
    CREATE TRIGGER lesson_changed AFTER UPDATE OF text, scope ON crew_lessons
    BEGIN INSERT INTO changed_rows VALUES ('lessons', old.id); END;
    CREATE TRIGGER lesson_deleted AFTER DELETE ON crew_lessons
    BEGIN INSERT INTO changed_rows VALUES ('lessons', old.id); END;
  )"}};
}

store::Corpus lesson_corpus() {
  return {"lessons", "SELECT id, trim(text || ' ' || coalesce(scope, '')) AS text FROM crew_lessons"};
}

std::int64_t fingerprint(const Lesson& lesson) {
  return static_cast<std::int64_t>(
      std::hash<std::string>()(fmt::format("{}\n{}\n{}\n{}\n{}\n{}", lesson.agent, lesson.text, lesson.scope,
                                           lesson.counter_example, lesson.exception, lesson.source)));
}

void insert_lesson(store::Transaction& tx, const Lesson& lesson) {
  const auto id = tx.insert("crew_lessons", lesson, {{"fingerprint", fingerprint(lesson)}});
  tx.run("INSERT INTO crew_lesson_words (rowid, words) VALUES (?, ?)",
         {id, store::search_text(fmt::format("{} {} {}", lesson.text, lesson.scope, lesson.counter_example))});
}

void delete_lesson(store::Transaction& tx, std::int64_t id) {
  tx.run("DELETE FROM crew_lessons WHERE id = ?", {id});
  tx.run("DELETE FROM crew_lesson_words WHERE rowid = ?", {id});
}

std::optional<Lesson> find_lesson(store::Database& db, std::int64_t id) {
  return db.first<Lesson>("SELECT * FROM crew_lessons WHERE id = ?", {id});
}

std::vector<Lesson> list_lessons(store::Database& db, int limit, int offset) {
  return db.all<Lesson>("SELECT * FROM crew_lessons ORDER BY id DESC LIMIT ? OFFSET ?", {limit, offset});
}

std::unordered_map<std::int64_t, std::int64_t> indexed_in(store::Database& db, std::string_view path) {
  std::unordered_map<std::int64_t, std::int64_t> ids;
  auto rows = db.query("SELECT fingerprint, id FROM crew_lessons WHERE path = ?", {path});
  while (const auto row = rows.next<std::pair<std::int64_t, std::int64_t>>()) ids.insert(*row);
  return ids;
}

}  // namespace crewd::knowledge
