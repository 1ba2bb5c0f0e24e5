// Members, and what is on record about their work: reviews, points, logs, findings and rules.
#include "crewd/board/arrivals.hpp"
#include "crewd/net/digest.hpp"

#include "rows.hpp"

namespace crewd::board {

BOOST_DESCRIBE_STRUCT(Member, (), (id, name, role, description, standing, outside, score, created_at))
BOOST_DESCRIBE_STRUCT(KeyHolder, (Member), (key_hash))
BOOST_DESCRIBE_STRUCT(Review, (), (id, reviewer, round, verdict, score, issues, comment, rework_agent, created_at))
BOOST_DESCRIBE_STRUCT(Reward, (), (id, member, reason, delta, created_at))
BOOST_DESCRIBE_STRUCT(Log, (), (id, member, action, summary, session, created_at))
BOOST_DESCRIBE_STRUCT(Finding, (),
                      (id, type, severity, task, member, description, action_taken, created_at, resolved_at))

template <class T>
  requires requires(T row) { row.sub_task; }
void other_columns(const T& row, const auto& column) {
  column("sub", row.sub_task);
}

namespace {

void write(store::Transaction& tx, const Finding& finding) { tx.insert("board_findings", finding); }

template <class T>
T append_row(store::Transaction& tx, T row) {
  row.id = new_id();
  row.created_at = tx.now();
  write(tx, row);
  return row;
}

}  // namespace

std::optional<Member> find_member(store::Database& db, std::string_view called) {
  return db.first<Member>("SELECT * FROM board_members WHERE id = ?1 OR name = ?1 ORDER BY id != ?1", {trim(called)});
}

std::string digest_of_key(std::string_view key) { return net::sha256(key); }

std::optional<KeyHolder> find_key_holder(store::Database& db, std::string_view id) {
  return db.first<KeyHolder>("SELECT * FROM board_members WHERE id = ?", {id});
}

std::optional<Member> member_with_key(store::Database& db, std::string_view key) {
  return db.first<Member>("SELECT * FROM board_members WHERE key_hash = ?", {digest_of_key(key)});
}

std::vector<Member> leaderboard(store::Database& db) {
  return db.all<Member>("SELECT * FROM board_members ORDER BY score DESC, rowid");
}

void write(store::Transaction& tx, const Member& member) {
  tx.insert("board_members", member, {{"score", 0}, {"created_at", tx.now()}},
            "(id) DO UPDATE SET (name, role, description, standing) = "
            "(excluded.name, excluded.role, excluded.description, excluded.standing)");
}

void write(store::Transaction& tx, const KeyHolder& member) {
  tx.insert("board_members", member, {},
            "(id) DO UPDATE SET (name, role, description, standing, key_hash) = "
            "(excluded.name, excluded.role, excluded.description, excluded.standing, excluded.key_hash)");
}

void write(store::Transaction& tx, const Review& review) { tx.insert("board_reviews", review); }

void write(store::Transaction& tx, const Reward& reward) {
  tx.run("UPDATE board_members SET score = score + ? WHERE id = ?", {reward.delta, reward.member});
  tx.insert("board_rewards", reward);
}

void write(store::Transaction& tx, const Log& log) { tx.insert("board_logs", log); }

void transfer_record(store::Transaction& tx, const Member& member, std::string_view heir) {
  for (const char* sql :
       {"UPDATE board_rewards SET member = ?2 WHERE member = ?1", "UPDATE board_logs SET member = ?2 WHERE member = ?1",
        "UPDATE board_reviews SET reviewer = ?2 WHERE reviewer = ?1",
        "UPDATE board_subs SET assignee = ?2 WHERE assignee = ?1"}) {
    tx.run(sql, {member.id, heir});
  }
  tx.run("UPDATE board_members SET score = iif(id = ?1, 0, score + ?3) WHERE id IN (?1, ?2)",
         {member.id, heir, member.score});
}

std::string issue_key(store::Transaction& tx, std::string_view member) {
  std::string key = "ak_" + random_id(32);
  tx.run("UPDATE board_members SET key_hash = ? WHERE id = ?", {digest_of_key(key), member});
  return key;
}

Tally tally_of(store::Database& db, const Member& member) {
  return {.rank = 1 + db.integer("SELECT count(*) FROM board_members WHERE score > ?", {member.score}),
          .members = db.integer("SELECT count(*) FROM board_members"),
          .rewards = db.integer("SELECT count(*) FROM board_rewards WHERE member = ? AND delta > 0", {member.id}),
          .penalties = db.integer("SELECT count(*) FROM board_rewards WHERE member = ? AND delta < 0", {member.id})};
}

Slice<Reward> list_rewards(store::Database& db, std::string_view member, Window window) {
  auto slice = slice_of<Reward>(
      db.query("SELECT * FROM board_rewards WHERE member = ? AND seq < ? ORDER BY seq DESC LIMIT ? OFFSET ?",
               {member, window.before, window.limit, window.offset}));
  if (!window.goes_on()) slice.total = db.integer("SELECT count(*) FROM board_rewards WHERE member = ?", {member});
  return slice;
}

Reward append(store::Transaction& tx, Reward reward) { return append_row(tx, std::move(reward)); }

std::optional<Review> find_review(store::Database& db, std::string_view id) {
  return db.first<Review>("SELECT * FROM board_reviews WHERE id = ?", {id});
}

Slice<Review> list_reviews(store::Database& db, std::string_view sub_task, Window window) {
  const std::string from = "FROM board_reviews WHERE " + where({{"sub = ?1", !sub_task.empty()}});
  auto slice =
      slice_of<Review>(db.query(fmt::format("SELECT * {} AND seq < ? ORDER BY seq DESC LIMIT ? OFFSET ?", from),
                                {sub_task, window.before, window.limit, window.offset}));
  if (!window.goes_on()) slice.total = db.integer("SELECT count(*) " + from, {sub_task});
  return slice;
}

Review append(store::Transaction& tx, Review review) {
  review.round = 1 + static_cast<int>(list_reviews(tx.db(), review.sub_task, {.limit = 0}).total);
  return append_row(tx, std::move(review));
}

std::vector<Log> list_logs(store::Database& db, const LogFilter& filter, std::int64_t limit) {
  const std::string clauses = where({{"member = ?1", !filter.member.empty()},
                                     {"sub = ?2", !filter.sub_task.empty()},
                                     {"action = ?3", filter.action.has_value()},
                                     {"created_at >= ?4", true}});
  return db.all<Log>(fmt::format("SELECT * FROM board_logs {} WHERE {} ORDER BY created_at DESC, seq DESC LIMIT ?",
                                 filter.sub_task.empty() ? "" : "INDEXED BY board_logs_sub", clauses),
                     {filter.member, filter.sub_task, filter.action, filter.since, limit});
}

Log append(store::Transaction& tx, Log log) { return append_row(tx, std::move(log)); }

std::vector<Finding> list_findings(store::Database& db, bool open_only, std::int64_t limit) {
  return db.all<Finding>(fmt::format("SELECT * FROM board_findings {} ORDER BY seq DESC LIMIT ?",
                                     open_only ? "INDEXED BY board_findings_open WHERE resolved_at IS NULL" : ""),
                         {limit});
}

Finding append(store::Transaction& tx, Finding finding) { return append_row(tx, std::move(finding)); }

std::string rule_of(store::Database& db, std::string_view scope) {
  return db.text("SELECT content FROM board_rules WHERE scope = ?", {std::string(scope)});
}

void write_rule(store::Transaction& tx, std::string_view scope, std::string_view content) {
  tx.run("REPLACE INTO board_rules VALUES (?, ?)", {std::string(scope), content});
}

std::string merged_rules(store::Database& db, const config::Board& settings, std::string_view task,
                         std::string_view sub_task) {
  const auto sub = find_sub_task(db, sub_task);
  std::vector<std::string> rules{rule_of(db, "")};
  if (sub || !task.empty()) rules.push_back(rule_of(db, sub ? sub->task : task));
  if (sub) rules.push_back(rule_of(db, sub->id));
  std::erase(rules, "");
  const std::string text = replace_all(join(rules, "\n\n---\n\n"), "{{workspace_root}}", settings.root.native());
  return replace_all(text, "{{project_name}}", settings.project);
}

}  // namespace crewd::board
