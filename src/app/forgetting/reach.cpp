#include "reach.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/work/work.hpp"

namespace crewd::app {
namespace {

/// The work that was begun in the messages' own threads. ?1 lists their places in History.
constexpr const char* begun_there = R"(
  CREATE TEMP TABLE begun AS WITH RECURSIVE tree AS (
    SELECT w.id, w.session, w.conversation FROM work AS w, messages AS m
    WHERE m.sequence IN (SELECT value FROM json_each(?1)) AND w.conversation = m.conversation
      AND w.thread IN (m.root, '')
    UNION SELECT w.id, w.session, w.conversation FROM work AS w, tree WHERE w.parent = tree.id AND w.parent != 0)
  SELECT session, conversation FROM tree)";

/// The requests, with all beneath them, whose trees touch neither the messages' conversations nor a session that has
/// read one of them.
constexpr const char* done_apart = R"(
  CREATE TEMP TABLE apart AS WITH RECURSIVE
    gone AS MATERIALIZED (SELECT id, conversation FROM messages WHERE sequence IN (SELECT value FROM json_each(?1))),
    readers AS (SELECT session FROM transcript WHERE at >= ?2 AND EXISTS (SELECT 1 FROM gone WHERE instr(text, gone.id))),
    touched AS (
      SELECT id, parent, session FROM work WHERE conversation IN (SELECT conversation FROM gone)
        OR session IN (SELECT key FROM sessions WHERE id IN readers)
      UNION SELECT w.id, w.parent, w.session FROM work AS w, touched WHERE w.parent = touched.id AND w.parent != 0
      UNION SELECT w.id, w.parent, w.session FROM work AS w, touched WHERE w.id = touched.parent),
    others AS (
      SELECT id FROM work WHERE kind = ?3 AND id NOT IN (SELECT id FROM touched)
      UNION SELECT w.id FROM work AS w, others WHERE w.parent = others.id AND w.parent != 0)
  SELECT key, session, conversation, thread FROM work
  WHERE id IN others AND (kind = ?4 OR session NOT IN (SELECT session FROM touched)))";

}  // namespace

Reach::Reach(store::Database& db, std::span<const Forgotten> all, Time since) : db_(db) {
  Json sequences = Json::array();
  for (const Forgotten& each : all) {
    // An owner has named this text, wherever it is.
    everywhere_ |= each.message.empty() && !each.texts.empty();
    sequences.push_back(each.sequence);
  }
  if (everywhere_) return;
  for (const char* table : {"begun", "apart"})
    std::ignore = db.integer(fmt::format("DROP TABLE IF EXISTS temp.{}", table));
  std::ignore = db.integer(begun_there, {to_text(sequences)});
  std::ignore = db.integer(done_apart, {to_text(sequences), since, work::Kind::request, work::Kind::board_task});
}

std::string Reach::rows_of(const std::string& table) const {
  if (everywhere_) return "1";
  // These mirror files, which stay as they are, but for the notes that the gateway has taken itself.
  static constexpr std::string_view taken =
      "path GLOB 'memory/2[0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]-[0-9][0-9][0-9][0-9][-.]*'";
  if (table == "memory_passages") return std::string(taken);
  if (table == "memory_words") return fmt::format("rowid IN (SELECT id FROM memory_passages WHERE {})", taken);
  if (table.starts_with("crew_lesson")) return "0";
  // Nobody may erase the record of what others did, or their orders, by guessing its words.
  if (table == "audit" || table == "approvals" || table == "crew_changes")
    return "session IN (SELECT session FROM begun)";
  if (table == "crew_jobs") return "conversation IN (SELECT conversation FROM begun)";

  const auto has = [&](const char* column) {
    return db_.integer("SELECT 1 FROM pragma_table_info(?) WHERE name = ?", {table, column}) != 0;
  };
  std::string apart = "0";
  if (table.starts_with("board_") && (table == "board_tasks" || has("task"))) {
    apart = fmt::format("'board:' || {} IN (SELECT key FROM apart)", has("task") ? "task" : "id");
  } else if (table == "sessions") {
    apart = "key IN (SELECT session FROM apart)";
  } else if (has("session")) {
    apart = R"(session IN (SELECT session FROM apart WHERE session != '')
               OR session IN (SELECT id FROM sessions WHERE key IN (SELECT session FROM apart)))";
  } else if (has("conversation") && (has("root") || has("thread"))) {
    apart = fmt::format(R"((conversation, {}) IN (SELECT conversation, thread FROM apart)
                           OR conversation IN (SELECT conversation FROM apart WHERE thread = ''))",
                        has("root") ? "root" : "thread");
  }
  return fmt::format("({}) IS NOT 1", apart);
}

}  // namespace crewd::app
