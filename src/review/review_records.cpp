#include "review_records.hpp"

#include "crewd/base/files.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/phrases/reviews.hpp"
#include "crewd/review/diff.hpp"

namespace crewd::review {

BOOST_DESCRIBE_STRUCT(RoleChange, (),
                      (id, at, agent, session, turn, root, file, reason, state, review, note, undone_at, statement))
BOOST_DESCRIBE_STRUCT(Review, (),
                      (id, asked_at, author, author_session, thread, task, title, request, reviewer, reviewer_session,
                       card, reminders, decided_at))

void other_columns(const RoleChange& change, const auto& column) {
  column("old_content", change.before);
  column("new_content", change.after);
}

void other_columns(const Review& review, const auto& column) {
  using forms::review_dimensions;
  column("verdict", review.verdict);
  column("notes", review.notes);
  for (std::size_t i = 0; i < review_dimensions.size(); ++i) column(review_dimensions[i], review.findings[i]);
}

namespace {

std::vector<RoleChange> changes_where(store::Database& db, std::string_view clauses, store::Values values) {
  return db.all<RoleChange>(fmt::format("SELECT * FROM crew_changes WHERE {}", clauses), values);
}

}  // namespace

store::Schema reviews_schema() {
  return {"crew.reviews",
          {R"(
    CREATE TABLE crew_changes (
      id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, agent TEXT NOT NULL, session TEXT NOT NULL, turn TEXT,
      root TEXT NOT NULL, file TEXT NOT NULL, reason TEXT, state INTEGER NOT NULL, review INTEGER NOT NULL, note TEXT,
      undone_at INTEGER, old_content TEXT, new_content TEXT);
    CREATE INDEX crew_changes_agent ON crew_changes (agent);
    CREATE INDEX crew_changes_file ON crew_changes (root, file);
    CREATE INDEX crew_changes_turn ON crew_changes (session, turn);
    CREATE INDEX crew_changes_review ON crew_changes (review, state, session);

    CREATE TABLE crew_reviews (
      id INTEGER PRIMARY KEY, asked_at INTEGER, author TEXT NOT NULL, author_session TEXT NOT NULL,
      account TEXT, conversation TEXT, thread TEXT, task INTEGER NOT NULL, title TEXT,
      reviewer TEXT, reviewer_session TEXT, card_account TEXT, card_conversation TEXT, card_thread TEXT,
      reminders INTEGER, decided_at INTEGER, verdict INTEGER NOT NULL,
      consistency TEXT, impact TEXT, rollback TEXT, cost TEXT, security TEXT, notes TEXT, request TEXT);
    CREATE INDEX crew_reviews_verdict ON crew_reviews (verdict);
    CREATE INDEX crew_reviews_task ON crew_reviews (task);
    CREATE INDEX crew_reviews_author ON crew_reviews (author_session);

    -- The sessions in which something may be writing, and what the files held when that began.
    CREATE TABLE crew_watches (
      session TEXT PRIMARY KEY, agent TEXT NOT NULL, calls INTEGER NOT NULL, lingers INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE crew_known_files (root TEXT, file TEXT, content TEXT NOT NULL, PRIMARY KEY (root, file));
  )",
           R"(
    -- Role files that are links. The target is empty for one that an agent may have made.
    CREATE TABLE crew_role_links (path TEXT PRIMARY KEY, identity TEXT NOT NULL, target TEXT NOT NULL) WITHOUT ROWID;
  )",
           "ALTER TABLE crew_changes ADD statement TEXT"}};
}

std::string diff_of(const RoleChange& change) {
  // A reviewer must see what the model will, whichever encoding it was saved in.
  const auto readable = [](const std::string& bytes) {
    return is_utf8(bytes) ? bytes : as_text(bytes).value_or(bytes);
  };
  return mask_secrets(unified_diff(readable(change.before.value_or("")), readable(change.after.value_or(""))));
}

std::vector<chat::Button> review_buttons(std::int64_t review, chat::Language language) {
  return {{phrases::approve_review(language), fmt::format("/review {} approve", review), chat::Button::Style::primary},
          {phrases::reject_review(language), fmt::format("/review {} reject", review), chat::Button::Style::danger}};
}

void write_change(store::Transaction& tx, RoleChange& change) {
  change.id = tx.replace("crew_changes", change, {{"reason", mask_secrets(change.reason)}});
}

void delete_change(store::Transaction& tx, std::int64_t id) { tx.run("DELETE FROM crew_changes WHERE id = ?", {id}); }

std::optional<RoleChange> find_change(store::Database& db, std::int64_t id) {
  return db.first<RoleChange>("SELECT * FROM crew_changes WHERE id = ?", {id});
}

std::vector<RoleChange> list_changes(store::Database& db, std::string_view agent, int limit, int offset) {
  if (agent.empty()) return changes_where(db, "1 ORDER BY id DESC LIMIT ? OFFSET ?", {limit, offset});
  return changes_where(db, "agent = ? ORDER BY id DESC LIMIT ? OFFSET ?", {agent, limit, offset});
}

std::vector<RoleChange> changes_of_turn(store::Database& db, std::string_view session, std::string_view turn) {
  return changes_where(db, "session = ? AND turn = ? ORDER BY id DESC", {session, turn});
}

std::vector<RoleChange> changes_under(store::Database& db, std::int64_t review) {
  return changes_where(db, "review = ? AND state = 1 ORDER BY id DESC", {review});
}

std::vector<RoleChange> changes_to_review(store::Database& db, std::string_view session) {
  return changes_where(db, "review = 0 AND state = 1 AND session = ? ORDER BY id DESC", {session});
}

std::vector<RoleChange> changes_upon(store::Database& db, const RoleChange& change) {
  return changes_where(db, "root = ? AND file = ? AND id > ? AND state < 3 ORDER BY id DESC",
                       {change.root.native(), change.file, change.id});
}

std::vector<RoleChange> undone_beneath(store::Database& db, const RoleChange& change) {
  return changes_where(db, "root = ? AND file = ? AND id < ? AND undone_at > ? ORDER BY id DESC",
                       {change.root.native(), change.file, change.id, change.at});
}

void write_review(store::Transaction& tx, Review& review) { review.id = tx.replace("crew_reviews", review); }

std::int64_t latest_review_id(store::Database& db) { return db.integer("SELECT max(id) FROM crew_reviews"); }

std::optional<Review> find_review(store::Database& db, std::int64_t id) {
  return db.first<Review>("SELECT * FROM crew_reviews WHERE id = ?", {id});
}

std::vector<Review> list_reviews(store::Database& db, int limit) {
  return db.all<Review>("SELECT * FROM crew_reviews ORDER BY id DESC LIMIT ?", {limit});
}

std::vector<Review> reviews_of(store::Database& db, std::int64_t task, int limit) {
  return db.all<Review>("SELECT * FROM crew_reviews WHERE task = ? ORDER BY id DESC LIMIT ?", {task, limit});
}

std::vector<Review> pending_reviews(store::Database& db, int limit) {
  return db.all<Review>("SELECT * FROM crew_reviews WHERE verdict = 0 ORDER BY id DESC LIMIT ?", {limit});
}

std::optional<Review> review_in(store::Database& db, std::string_view session) {
  return db.first<Review>("SELECT * FROM crew_reviews WHERE verdict = 0 AND reviewer_session = ?", {session});
}

std::optional<Review> review_of_task(store::Database& db, std::int64_t task) {
  return db.first<Review>("SELECT * FROM crew_reviews WHERE verdict = 0 AND task = ?", {task});
}

std::int64_t count_refusals(store::Database& db, std::string_view author_session, Time since) {
  return db.integer(
      "SELECT count(*) FROM crew_reviews WHERE author_session = ? AND +verdict IN (3, 4) AND asked_at > ?",
      {author_session, since});
}

}  // namespace crewd::review
