#include "crewd/work/work.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/base/wildcard.hpp"
#include "crewd/phrases/refusals.hpp"
#include "crewd/work/tool_limits.hpp"

namespace crewd::work {

BOOST_DESCRIBE_STRUCT(Work, (),
                      (id, parent, kind, state, key, title, agent, session, thread, quiet, owns_session, by_person,
                       by_owner, sender, sender_name, conversation_name, conversation_kind, data, started_at, ended_at))

namespace {

constexpr std::size_t longest_title = 80;
constexpr std::size_t most_sessions_above = 32;

// A partial index serves only a query that repeats its condition, with the numbers written out.
static_assert(Kind::job == Kind{2} && Kind::board_task == Kind{3} && Kind::question == Kind{5});
static_assert(State::stalled == State{3} && State::done == State{4} && State::cancelled == State{5});

/// The work ?1, all above it, and the requests that have had a say in any of those.
#define CREWD_BEHIND                                                                              \
  "WITH RECURSIVE behind(id) AS (SELECT ?1 UNION SELECT parent FROM behind JOIN work USING (id) " \
  "UNION SELECT request FROM behind JOIN work_shares ON work = behind.id) "

std::optional<Work> owner_of(store::Database& db, std::string_view session) {
  return db.first<Work>(
      "SELECT * FROM work INDEXED BY work_handed WHERE session = ? AND kind >= 5 AND owns_session ORDER BY id DESC",
      {session});
}

bool is_cancelled(store::Database& db, Id id) {
  return db.integer("SELECT state = 5 FROM work WHERE id = ?", {id}) != 0;
}

Result<> check_not_cancelled(store::Database& db, const Work& work) {
  if (is_cancelled(db, work.parent)) return phrases::nothing_more_starts.error();
  const auto owner = owner_of(db, work.session);
  if (owner && owner->kind == Kind::delegation && is_cancelled(db, owner->id) &&
      is_cancelled(db, latest_in(db, work.session))) {
    return phrases::thread_cancelled.error();
  }
  return {};
}

/// What was asked. A webhook's text follows a paragraph of the gateway's.
std::string request_in(const queue::Wake& wake) {
  if (wake.origin == queue::Origin::daemon) return {};
  const bool is_hook = wake.kind == queue::WakeKind::http && wake.origin == queue::Origin::outside_bot;
  return std::string(head(std::string_view(wake.text).substr(is_hook ? wake.text.find('\n') + 1 : 0), 4096));
}

}  // namespace

store::Schema schema() {
  return {"work",
          {R"(
    CREATE TABLE work (
      id INTEGER PRIMARY KEY, parent INTEGER NOT NULL DEFAULT 0, kind INTEGER NOT NULL, state INTEGER NOT NULL,
      key TEXT NOT NULL, title TEXT, agent TEXT, session TEXT NOT NULL, account TEXT, conversation TEXT, thread TEXT,
      quiet INTEGER, owns_session INTEGER, by_person INTEGER, sender TEXT, sender_name TEXT, conversation_name TEXT,
      conversation_kind INTEGER, data TEXT, started_at INTEGER, ended_at INTEGER);
    CREATE INDEX work_session ON work (session);
    -- A plain message adds to none of these.
    CREATE INDEX work_children ON work (parent) WHERE parent != 0;
    CREATE INDEX work_named ON work (key) WHERE kind IN (2, 3);
    CREATE INDEX work_handed ON work (session) WHERE kind >= 5;
    CREATE INDEX work_under_way ON work (kind, state) WHERE kind >= 3 AND state < 4;
    CREATE TABLE work_shares (work INTEGER, request INTEGER, PRIMARY KEY (work, request)) WITHOUT ROWID;
    CREATE INDEX work_shares_request ON work_shares (request);
  )",
           "ALTER TABLE work ADD COLUMN by_owner INTEGER;"}};
}

Result<Work> start(store::Transaction& tx, Work work) {
  store::Database& db = tx.db();
  if (const auto parent = work.parent == 0 ? std::nullopt : find(db, work.parent)) {
    CREWD_TRY(check_not_cancelled(db, work));
    // A session cannot come to serve work that came from it.
    const auto above = work.owns_session ? above_session(db, parent->session) : std::vector<Work>();
    if (std::ranges::find(above, work.session, &Work::session) != above.end()) work.owns_session = false;
  }
  work.title = excerpt(mask_secrets(std::move(work.title)), longest_title);
  work.started_at = tx.now();
  work.id = tx.insert("work", work).value();
  return work;
}

Work begun_by(const queue::Wake& wake) {
  const bool from_outside = wake.origin == queue::Origin::person || wake.origin == queue::Origin::outside_bot;
  return {.parent = wake.work,
          .kind = from_outside ? Kind::request : Kind::turn,
          .key = wake.key,
          .title = request_in(wake),
          .agent = wake.agent,
          .session = wake.session,
          .thread = wake.reply_to,
          .quiet = wake.quiet,
          .by_person = wake.origin == queue::Origin::person,
          .by_owner = wake.from_owner,
          .sender = wake.sender,
          .sender_name = wake.sender_name,
          .conversation_name = wake.conversation_name,
          .conversation_kind = wake.conversation_kind};
}

std::string mention_of(const Work& request) {
  const bool is_known = request.by_person && !request.sender.empty() && request.thread.account != config::local_account;
  return is_known ? fmt::format("<@{}> ", request.sender) : "";
}

queue::Wake wake_for(const Work& work) {
  return {.key = work.key,
          .agent = work.agent,
          .session = work.session,
          .reply_to = work.thread,
          .work = work.id,
          .conversation_name = work.conversation_name,
          .quiet = work.quiet};
}

void save(store::Transaction& tx, Work work) {
  work.ended_at = work.under_way() ? std::nullopt : std::optional(work.ended_at.value_or(tx.now()));
  tx.replace("work", work);
}

void set_state(store::Transaction& tx, Id id, State state) {
  tx.run("UPDATE work SET state = ?2, ended_at = iif(?2 < 4, NULL, ?3) WHERE id = ?1 AND state NOT IN (?2, 5)",
         {id, state, tx.now()});
}

void share(store::Transaction& tx, Id id, Id other) {
  if (id == other) return;
  const char* const limiting =
      CREWD_BEHIND "SELECT id FROM behind CROSS JOIN work USING (id) WHERE kind = 0 OR (kind = 2 AND data != '')";
  for (const Id limit : tx.db().all<Id>(limiting, {other})) {
    if (limit != id) tx.run("INSERT OR IGNORE INTO work_shares VALUES (?, ?)", {id, limit});
  }
}

void limit_tools(store::Transaction& tx, Id job, const std::optional<std::string>& tools) {
  tx.run("UPDATE work SET data = ?2 WHERE id = ?1 AND data IS NOT ?2",
         {job, tools ? to_text(Json{{"tools", *tools}}) : ""});
}

bool jobs_allow(store::Database& db, Id id, std::string_view tool) {
  const char* const sql =
      CREWD_BEHIND "SELECT data FROM behind CROSS JOIN work USING (id) WHERE kind = 2 AND data != ''";
  return std::ranges::all_of(db.all<Json>(sql, {id}), [&](const Json& data) {
    const std::vector<std::string_view> names = split(text_at(data, "tools"), ' ');
    return matches_any_wildcard(std::vector<std::string>(names.begin(), names.end()), tool);
  });
}

void share(store::Transaction& tx, std::span<const queue::Item> wakes) {
  for (const queue::Item& wake : wakes.subspan(1)) share(tx, wakes.front().work, wake.work);
  // What the gateway later starts in the session carries on the latest work.
  share(tx, wakes.back().work, wakes.front().work);
}

bool prune(store::Transaction& tx, Time before) {
  // The latest row stays, so that no id is used twice.
  const auto unused = tx.db().all<Id>(R"(
      SELECT id FROM work AS old WHERE started_at < ? AND (kind < 2 OR (kind IN (2, 4) AND state >= 4))
        AND id < (SELECT max(id) FROM work)
        AND NOT EXISTS (SELECT 1 FROM work WHERE parent = old.id AND parent != 0)
        AND NOT EXISTS (SELECT 1 FROM work_shares WHERE request = old.id) LIMIT 500)",
                                      {before});
  for (const Id id : unused) {
    tx.run("DELETE FROM work WHERE id = ?", {id});
    tx.run("DELETE FROM work_shares WHERE work = ?", {id});
  }
  return !unused.empty();
}

std::optional<Work> find(store::Database& db, Id id) {
  return id == 0 ? std::nullopt : db.first<Work>("SELECT * FROM work WHERE id = ?", {id});
}

std::optional<Work> find_named(store::Database& db, std::string_view key) {
  return db.first<Work>("SELECT * FROM work WHERE key = ? AND kind IN (2, 3) ORDER BY id DESC", {key});
}

std::optional<Work> first_in(store::Database& db, std::string_view session) {
  return find(db, db.integer("SELECT min(id) FROM work WHERE session = ?", {session}));
}

Id latest_in(store::Database& db, std::string_view session) {
  return db.integer("SELECT max(id) FROM work WHERE session = ?", {session});
}

Id current_in(store::Database& db, std::string_view session) {
  const Id current = db.integer("SELECT id FROM work WHERE session = ? AND state != 5 ORDER BY id DESC", {session});
  return current != 0 ? current : latest_in(db, session);
}

std::vector<Work> begun_in(store::Database& db, std::string_view session, Id from) {
  return db.all<Work>("SELECT * FROM work WHERE session = ? AND session != '' AND id >= ? AND state != 5 ORDER BY id",
                      {session, from});
}

std::vector<Work> latest_by_conversation(store::Database& db, std::string_view session) {
  return db.all<Work>(
      "SELECT * FROM work WHERE id IN (SELECT max(id) FROM work WHERE session = ? GROUP BY conversation)", {session});
}

std::vector<Work> handed_to(store::Database& db, std::string_view session) {
  return db.all<Work>("SELECT * FROM work INDEXED BY work_handed WHERE session = ? AND kind >= 5 AND state < 4",
                      {session});
}

std::vector<Work> children_of(store::Database& db, Id parent) {
  return db.all<Work>("SELECT * FROM work WHERE parent = ? AND parent != 0 AND kind != 5 AND state != 5", {parent});
}

std::vector<Work> subtree_of(store::Database& db, Id id) {
  return db.all<Work>(R"(WITH RECURSIVE beneath(id) AS (
                           SELECT ? UNION SELECT work.id FROM beneath JOIN work ON parent = beneath.id AND parent != 0)
                         SELECT work.* FROM beneath CROSS JOIN work USING (id) ORDER BY id)",
                      {id});
}

std::vector<Work> all_in(store::Database& db, Kind kind, State state, int limit) {
  return db.all<Work>("SELECT * FROM work WHERE kind = ? AND state = ? AND kind >= 3 AND state < 4 ORDER BY id LIMIT ?",
                      {kind, state, limit});
}

std::vector<Work> awaited_by(store::Database& db, std::string_view session) {
  return db.all<Work>(R"(SELECT * FROM work AS child INDEXED BY work_under_way
                         WHERE kind >= 3 AND state < 4 AND kind >= 5 AND state < 3
                           AND (SELECT session FROM work WHERE id = child.parent) = ?)",
                      {session});
}

std::vector<std::string> sessions_at_work(store::Database& db, const chat::Address& thread) {
  return db.texts(R"(
      WITH RECURSIVE above(id) AS (SELECT id FROM work INDEXED BY work_under_way WHERE kind >= 3 AND state < 4
                                   UNION SELECT parent FROM above JOIN work USING (id))
      SELECT DISTINCT session FROM above CROSS JOIN work USING (id) WHERE conversation = ? AND thread = ?)",
                  {thread.conversation, thread.thread});
}

std::vector<std::string> givers_of(store::Database& db, std::string_view session) {
  return db.texts(R"(SELECT DISTINCT (SELECT session FROM work WHERE id = child.parent)
                     FROM work AS child INDEXED BY work_handed WHERE session = ? AND kind >= 5 AND kind != 5)",
                  {session});
}

std::vector<Work> above_session(store::Database& db, std::string session) {
  std::vector<Work> above;
  while (above.size() < most_sessions_above) {
    auto parent = find(db, owner_of(db, session).value_or(Work{}).parent);
    if (!parent) break;
    session = parent->session;
    above.push_back(std::move(*parent));
  }
  return above;
}

std::vector<Work> requests_behind(store::Database& db, Id id) {
  return db.all<Work>(CREWD_BEHIND "SELECT work.* FROM behind CROSS JOIN work USING (id) WHERE kind = 0", {id});
}

bool is_for_person(store::Database& db, Id id) {
  return db.integer(R"(WITH RECURSIVE above(id) AS (
                         SELECT ? UNION SELECT parent FROM above JOIN work USING (id) WHERE kind != 3)
                       SELECT max(by_person) FROM above CROSS JOIN work USING (id))",
                    {id}) != 0;
}

Id payer_of(store::Database& db, Id id) {
  // A parent is older than its children.
  return db.integer(R"(WITH RECURSIVE above(id) AS (SELECT ?1 UNION SELECT parent FROM above JOIN work USING (id))
                       SELECT coalesce(min(id), ?1) FROM above CROSS JOIN work USING (id) WHERE kind NOT IN (2, 3))",
                    {id});
}

Work origin_of(store::Database& db, Id id) {
  const Work top = find(db, payer_of(db, id)).value_or(Work{});
  const auto owner = owner_of(db, top.session);
  return owner && owner->id < top.id && owner->parent != 0 ? origin_of(db, owner->parent) : top;
}

std::string task_of(store::Database& db, Id id) {
  Work top = find(db, id).value_or(Work{});
  for (;;) {
    if (auto parent = find(db, top.parent); parent && parent->id < top.id) {
      top = std::move(*parent);
      continue;
    }
    if (top.kind == Kind::job || top.kind == Kind::board_task) return top.key;
    auto first = db.first<Work>("SELECT * FROM work WHERE session = ? ORDER BY id", {top.session});
    const bool began_here = first && first->id < top.id && first->parent != 0 &&
                            (first->owns_session || (!top.thread.thread.empty() && first->thread == top.thread));
    if (!began_here) return task_at(top.thread, top.session);
    top = std::move(*first);
  }
}

std::string task_at(const chat::Address& thread, std::string_view session) {
  return thread.conversation.empty() ? std::string(session) : fmt::format("{}/{}", thread.conversation, thread.thread);
}

std::string title_of(store::Database& db, Id id) {
  return db.text(CREWD_BEHIND "SELECT title FROM behind CROSS JOIN work USING (id) WHERE title != '' LIMIT 1", {id});
}

}  // namespace crewd::work
