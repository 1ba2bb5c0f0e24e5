#include "records.hpp"

namespace crewd::crew {

BOOST_DESCRIBE_STRUCT(Discussion, (),
                      (id, thread, orchestrator, session, workers, person, topic, spec, criteria, state, halt, round,
                       max_rounds, allowance, speakers, met, idle_rounds, judged_round, close, consensus, actions,
                       started_at, updated_at))
BOOST_DESCRIBE_STRUCT(PendingWake, (), (discussion, agent))

store::Schema discussions_schema() {
  return {"crew.discussions",
          {R"(
    CREATE TABLE crew_discussions (
      id INTEGER PRIMARY KEY, account TEXT NOT NULL, conversation TEXT NOT NULL, thread TEXT NOT NULL,
      orchestrator TEXT NOT NULL, session TEXT NOT NULL, person TEXT, topic TEXT, spec TEXT, lists TEXT,
      state INTEGER NOT NULL, halt INTEGER, round INTEGER, max_rounds INTEGER, allowance INTEGER,
      met INTEGER, idle_rounds INTEGER, judged_round INTEGER, close TEXT, consensus TEXT, actions TEXT,
      started_at INTEGER, updated_at INTEGER);
    CREATE INDEX crew_discussions_thread ON crew_discussions (thread, conversation);
    CREATE INDEX crew_discussions_state ON crew_discussions (state);
    CREATE TABLE crew_cues (post TEXT, agent TEXT, discussion INTEGER NOT NULL, PRIMARY KEY (post, agent)) WITHOUT ROWID;
  )",
           R"(
    ALTER TABLE crew_discussions ADD workers TEXT;
    ALTER TABLE crew_discussions ADD criteria TEXT;
    ALTER TABLE crew_discussions ADD speakers TEXT;
    UPDATE crew_discussions SET workers = json_extract(lists, '$.workers'), criteria = json_extract(lists, '$.criteria'),
                                speakers = json_extract(lists, '$.speakers');
    ALTER TABLE crew_discussions DROP lists;
  )"}};
}

std::string_view name(Halt halt) {
  constexpr std::string_view names[] = {"", "criteria_met", "round_limit", "no_progress", "silence", "needs_person"};
  return names[static_cast<std::size_t>(halt)];
}

std::optional<Discussion> find_discussion(store::Database& db, std::int64_t id) {
  return db.first<Discussion>("SELECT * FROM crew_discussions WHERE id = ?", {id});
}

std::optional<Discussion> discussion_in(store::Database& db, const chat::Address& thread) {
  return db.first<Discussion>(
      "SELECT * FROM crew_discussions WHERE thread = ? AND conversation = ? ORDER BY id DESC LIMIT 1",
      {thread.thread, thread.conversation});
}

std::vector<Discussion> list_discussions(store::Database& db, int limit, int offset) {
  return db.all<Discussion>("SELECT * FROM crew_discussions ORDER BY id DESC LIMIT ? OFFSET ?", {limit, offset});
}

std::vector<Discussion> paused_discussions(store::Database& db, int limit) {
  return db.all<Discussion>("SELECT * FROM crew_discussions WHERE state = ? ORDER BY id DESC LIMIT ?",
                            {DiscussionState::paused, limit});
}

std::vector<Discussion> running_discussions(store::Database& db) {
  return db.all<Discussion>("SELECT * FROM crew_discussions WHERE state = ?", {DiscussionState::running});
}

std::int64_t count_discussions(store::Database& db, DiscussionState state) {
  return db.integer("SELECT count(*) FROM crew_discussions WHERE state = ?", {state});
}

void save_discussion(store::Transaction& tx, Discussion& discussion) {
  discussion.updated_at = tx.now();
  discussion.id = tx.replace("crew_discussions", discussion);
}

void add_cue(store::Transaction& tx, std::string_view post, const PendingWake& cue) {
  tx.replace("crew_cues", cue, {{"post", post}});
}

std::vector<PendingWake> take_cues(store::Transaction& tx, std::string_view post) {
  auto cues = tx.db().all<PendingWake>("SELECT * FROM crew_cues WHERE post = ?", {post});
  if (!cues.empty()) tx.run("DELETE FROM crew_cues WHERE post = ?", {post});
  return cues;
}

bool is_cued(store::Database& db, const PendingWake& cue) {
  return db.integer("SELECT 1 FROM crew_cues WHERE discussion = ? AND agent = ?", {cue.discussion, cue.agent}) != 0;
}

}  // namespace crewd::crew
