// The ways to ask for something to be forgotten: deleting a message, and the route behind `crewd forget`.
#include <nlohmann/json.hpp>

#include "crewd/app/schemas.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/platform.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/routing/routing.hpp"
#include "crewd/store/backup.hpp"

#include "../gateway/core.hpp"
#include "forgetter.hpp"
#include "traces.hpp"

namespace crewd::app {
namespace {

constexpr std::size_t fewest_letters_to_forget = 4;
constexpr std::size_t longest_text_to_forget = 1000;

struct Selection {
  std::vector<chat::HistoryRow> messages;
  /// Their transcripts go whole.
  std::vector<agent::Session> sessions;
  std::string text;
};

void select_messages(Core& core, Selection& selection, std::string_view where, store::Values values) {
  const std::string sql = fmt::format("SELECT conversation, id FROM messages WHERE NOT deleted AND ({})", where);
  for (const auto& [conversation, id] : core.db->all<std::pair<std::string, std::string>>(sql, values)) {
    selection.messages.push_back(core.history.find(conversation, id).value());
  }
}

Result<Selection> select_by_link(Core& core, const std::string& written, bool whole_thread) {
  const auto link = config::read_message_link(written);
  const std::string id = link ? link->message : written;
  const auto found = core.db->all<std::pair<std::string, std::string>>(
      "SELECT conversation, root FROM messages WHERE id = ?1 AND (?2 = '' OR instr(conversation || ':', ?2 || ':') = "
      "1)",
      {id, link ? link->conversation : ""});
  if (found.empty() && !link) return std::unexpected(link.error());
  if (found.empty()) return fail("there is no record of message {}. To look for its words, use --text.", id);
  if (found.size() > 1) return fail("several conversations have a message {}. Give its link.", id);
  const auto& [conversation, root] = found.front();
  Selection selection;
  if (!whole_thread) {
    select_messages(core, selection, "id = ? AND conversation = ?", {id, conversation});
    return selection;
  }
  select_messages(core, selection, "root = ? AND conversation = ?", {root, conversation});
  for (const std::string& key :
       core.db->texts("SELECT key FROM sessions WHERE conversation = ? AND thread = ?", {conversation, root})) {
    if (routing::SessionKey(key).is_of_thread({"", conversation, root}))
      selection.sessions.push_back(*agent::find_session(*core.db, key));
  }
  return selection;
}

Result<Selection> select_session(Core& core, const std::string& key) {
  const auto session = agent::find_session(*core.db, key);
  if (!session) return fail(R"(there is no session "{}". `crewd sessions` lists them.)", key);
  Selection selection{.sessions = {*session}};
  const bool has_thread = routing::SessionKey(key).is_of_thread(session->address);
  select_messages(core, selection,
                  R"(session = ?1 OR (root = ?2 AND conversation = ?3)
                     OR (id, conversation) IN (SELECT message, conversation FROM decisions WHERE session = ?1))",
                  {key, has_thread ? session->address.thread : "", session->address.conversation});
  return selection;
}

Result<Selection> select_asked(Core& core, const Json& body) {
  if (const std::string& link = text_at(body, "message"); !link.empty()) return select_by_link(core, link, false);
  if (const std::string& link = text_at(body, "thread"); !link.empty()) return select_by_link(core, link, true);
  if (const std::string& key = text_at(body, "session"); !key.empty()) return select_session(core, lower(key));
  const std::string& text = text_at(body, "text");
  if (text.size() > longest_text_to_forget) return fail("the text is over {} bytes.", longest_text_to_forget);
  if (store::Redactor::letters_in(text) < fewest_letters_to_forget) {
    return fail("the text needs at least {} letters or digits, or it would match too much.", fewest_letters_to_forget);
  }
  return Selection{.text = text};
}

std::vector<Forgotten> describe_all(const Forgetter& forgetter, const Selection& selection) {
  std::vector<Forgotten> all;
  for (const chat::HistoryRow& message : selection.messages) all.push_back(forgetter.describe(message));
  if (!selection.text.empty()) all.push_back({.texts = {selection.text}});
  // With no text, this one only has the write-ahead log emptied.
  if (all.empty()) all.emplace_back();
  return all;
}

Task<bool> backup_holds(fs::path file, const Erasure& erasure, const Selection& selection) {
  const auto db = store::Database::open_foreign(file);
  try {
    if (!db) co_return true;
    for (const agent::Session& session : selection.sessions) {
      if ((*db)->integer("SELECT 1 FROM sessions, transcript WHERE key = ? AND session = id", {session.key}) != 0)
        co_return true;
    }
    for (const chat::HistoryRow& message : selection.messages) {
      if ((*db)->integer("SELECT text != '' FROM messages WHERE id = ? AND conversation = ?",
                         {message.id, message.conversation}) != 0)
        co_return true;
    }
    co_return !(co_await erasure.search(**db)).empty();
  } catch (const store::Failure&) {
    // One that cannot be searched may hold anything.
    co_return true;
  }
}

Task<Result<Json>> preview(Core& core, const Forgetter& forgetter, const Selection& selection) {
  const auto config = core.config.get();
  CREWD_CO_TRY(const auto& reader, store::Database::open_to_read(config->paths.database(), all_schemas()));
  const Erasure erasure = co_await Forgetter::prepare(*reader, describe_all(forgetter, selection));
  Json plan{
      {"messages", Json::array()}, {"sessions", Json::array()}, {"rows", Json::object()}, {"backups", Json::array()}};
  for (const chat::HistoryRow& message : selection.messages) {
    plan["messages"].push_back({{"id", message.id}, {"sender", message.sender}, {"text", excerpt(message.text, 80)}});
  }
  for (const agent::Session& session : selection.sessions) plan["sessions"].push_back(session.key);
  for (const Erasure::Hits& hits : co_await erasure.search(*reader)) plan["rows"][hits.table.name()] = hits.rows.size();
  Traces traces;
  co_await offload([&] { traces = find_traces(*config, erasure, Removal::preview); });
  plan["files"] = traces.ours;
  plan["workspaceFiles"] = traces.left;
  for (const store::Backup& backup : store::list_backups(config->paths.database())) {
    if (co_await backup_holds(backup.path, erasure, selection)) plan["backups"].push_back(backup.path.string());
  }
  co_return plan;
}

Result<> remove_selected(Core& core, store::Transaction& tx, const Selection& selection) {
  for (const agent::Session& session : selection.sessions) {
    if (core.runner.running().contains(session.key) || core.inbox.has_open(session.key)) {
      return fail("{} has an unfinished turn. Let it end, or end it with !stop, and try again.", session.key);
    }
  }
  for (const agent::Session& session : selection.sessions) {
    tx.run("DELETE FROM transcript WHERE session = ?", {session.id});
    tx.run(R"(UPDATE sessions SET summary = '', shelved_summary = '', shelved_from = NULL, context_from = 0,
                replay_from = 0, media_from = 0, context_tokens = 0 WHERE id = ?)",
           {session.id});
    tx.run("UPDATE outbox SET text = ?, parts = '' WHERE session = ? AND settled_at NOTNULL",
           {store::deleted_mark, session.key});
    tx.run("UPDATE inbox SET text = ?, details = json_remove(details, '$.files', '$.modelError') WHERE session = ?",
           {store::deleted_mark, session.key});
    tx.run("UPDATE work SET title = ? WHERE session = ? AND title != ''", {store::deleted_mark, session.key});
  }
  for (const chat::HistoryRow& message : selection.messages) {
    core.history.forget(tx, message.conversation, message.id);
    for (const intake::Recorded& decision : intake::decisions_on(tx.db(), message.conversation, message.id)) {
      core.inbox.withdraw(tx, intake::wake_key(message.conversation, message.id, decision.agent));
    }
  }
  return {};
}

Task<Result<Json>> forget_asked(Core& core, Forgetter& forgetter, Json body) {
  CREWD_CO_TRY(const auto& selection, select_asked(core, body));
  if (!flag_at(body, "remove")) co_return co_await preview(core, forgetter, selection);
  Result<> removed;
  const Result<> stored = co_await core.writer.try_commit([&](store::Transaction& tx) {
    const std::vector<Forgotten> all = describe_all(forgetter, selection);
    removed = remove_selected(core, tx, selection);
    if (!removed) return;
    for (const Forgotten& each : all) forgetter.forget(tx, each);
  });
  if (!stored || !removed) co_return std::unexpected((stored ? removed : stored).error());
  const std::string waiting_for = co_await forgetter.settled();
  co_return Json{{"finishesWhen", waiting_for}};
}

}  // namespace

void wire_forgetting(Core& core) {
  auto& forgetter = core.make<Forgetter>(core.scope, core.clock, core.writer, core.config, core.outbox, core.runner);
  core.intake.on_deleted([&core, &forgetter](store::Transaction& tx, const chat::Message& message) {
    const auto said = core.history.find(message.conversation.id, message.id);
    // One that is not on record may have been held for catching up, which leaves it in the write-ahead log.
    if (!said || !said->deleted) forgetter.forget(tx, said ? forgetter.describe(*said) : Forgotten{});
  });
  core.censor = std::bind_front(&Forgetter::censor, &forgetter);
  core.on_start.emplace_back([&forgetter] { forgetter.start(); });
  web::add_action_route(core.routes, "forget", std::bind_front(forget_asked, std::ref(core), std::ref(forgetter)));
}

}  // namespace crewd::app
