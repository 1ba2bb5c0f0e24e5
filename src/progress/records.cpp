#include "records.hpp"

namespace crewd::progress {

namespace {

constexpr Duration failure_listed_for = 24h * 7;

}  // namespace

BOOST_DESCRIBE_STRUCT(Followed, (), (root, session, thread, since, fingerprint, shown_at, last_key))
BOOST_DESCRIBE_STRUCT(Trouble, (), (work, root, kind, agent, session, text, since, called_at, shown))
BOOST_DESCRIBE_STRUCT(MadeFile, (), (root, work, file_root, file))

store::Schema schema() {
  return {"progress", {R"(
    CREATE TABLE followed (
      root INTEGER PRIMARY KEY, session TEXT, account TEXT, conversation TEXT, thread TEXT, since INTEGER,
      fingerprint TEXT, shown_at INTEGER, last_key TEXT);
    CREATE INDEX followed_by_session ON followed (session);
    CREATE INDEX followed_by_thread ON followed (conversation, thread);
    CREATE TABLE troubles (
      work INTEGER PRIMARY KEY, root INTEGER, kind INTEGER, agent TEXT, session TEXT, text TEXT, since INTEGER,
      called_at INTEGER, shown INTEGER);
    CREATE INDEX troubles_by_root ON troubles (root);
    CREATE INDEX troubles_by_session ON troubles (session);
    CREATE TABLE made_files (root INTEGER, work INTEGER, file_root TEXT, file TEXT, UNIQUE (root, file_root, file));
  )"}};
}

void follow(store::Transaction& tx, const work::Work& root) {
  const Followed fresh{.root = root.id, .session = root.session, .thread = root.thread, .since = tx.now()};
  tx.insert("followed", fresh, {}, "DO NOTHING");
}

void save(store::Transaction& tx, const Followed& followed) { tx.replace("followed", followed); }

void unfollow(store::Transaction& tx, work::Id root) {
  tx.run("DELETE FROM followed WHERE root = ?", {root});
  // A sub-agent's failure is told as the work ends, and is listed for a while after that.
  tx.run("DELETE FROM troubles WHERE iif(kind = ?2 AND called_at IS NOT NULL, called_at < ?3, root = ?1)",
         {root, Trouble::Kind::failed_turn, tx.now() - failure_listed_for});
  drop_files(tx, root);
}

std::optional<Followed> find_followed(store::Database& db, work::Id root) {
  return db.first<Followed>("SELECT * FROM followed WHERE root = ?", {root});
}

std::vector<work::Id> followed_in(store::Database& db, std::string_view session) {
  return db.all<work::Id>("SELECT root FROM followed WHERE session = ?", {session});
}

std::vector<work::Id> followed_at(store::Database& db, const chat::Address& thread) {
  return db.all<work::Id>("SELECT root FROM followed WHERE conversation = ? AND thread = ?",
                          {thread.conversation, thread.thread});
}

std::int64_t count_shown(store::Database& db, std::string_view account, Time since) {
  return db.integer("SELECT count(*) FROM followed WHERE account = ? AND shown_at > ?", {account, since});
}

void note_trouble(store::Transaction& tx, Trouble trouble) {
  if (tx.db().integer("SELECT 1 FROM troubles WHERE work = ? AND kind = ? AND text = ?",
                      {trouble.work, trouble.kind, trouble.text}) != 0) {
    return;
  }
  trouble.root = work::payer_of(tx.db(), trouble.work);
  trouble.since = tx.now();
  save(tx, trouble);
}

void save(store::Transaction& tx, const Trouble& trouble) { tx.replace("troubles", trouble); }

void clear_trouble(store::Transaction& tx, work::Id work, Trouble::Kind kind) {
  tx.run("DELETE FROM troubles WHERE work = ? AND kind = ?", {work, kind});
}

void clear_failures(store::Transaction& tx, std::string_view session) {
  tx.run("DELETE FROM troubles WHERE session = ? AND kind NOT IN (?, ?)",
         {session, Trouble::Kind::question, Trouble::Kind::stall});
}

std::vector<Trouble> troubles_of(store::Database& db, work::Id root) {
  return db.all<Trouble>("SELECT * FROM troubles WHERE root = ? ORDER BY work", {root});
}

std::vector<Trouble> open_calls(store::Database& db, Time now, int limit) {
  return db.all<Trouble>(R"(
      SELECT troubles.* FROM troubles CROSS JOIN work ON work.id = troubles.work
      WHERE called_at IS NOT NULL
        AND NOT EXISTS (SELECT 1 FROM inbox WHERE session = troubles.session AND finished_at IS NULL)
        AND (troubles.kind IN (?, ?) AND work.state < ?
          OR troubles.kind = ? AND called_at > ? AND NOT EXISTS (
            SELECT 1 FROM work AS asked CROSS JOIN work AS later USING (session)
            WHERE asked.id = root AND later.id > root AND later.by_person AND later.started_at >= called_at))
      ORDER BY since LIMIT ?)",
                         {Trouble::Kind::question, Trouble::Kind::failure, work::State::stalled,
                          Trouble::Kind::failed_turn, now - failure_listed_for, limit});
}

void note_file(store::Transaction& tx, const MadeFile& made) { tx.replace("made_files", made); }

void drop_files(store::Transaction& tx, work::Id root) { tx.run("DELETE FROM made_files WHERE root = ?", {root}); }

std::vector<MadeFile> files_of(store::Database& db, work::Id root, int limit) {
  return db.all<MadeFile>("SELECT * FROM made_files WHERE root = ? ORDER BY rowid DESC LIMIT ?", {root, limit});
}

}  // namespace crewd::progress
