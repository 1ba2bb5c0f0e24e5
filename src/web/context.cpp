#include "context.hpp"

#include <nlohmann/json.hpp>

#include "crewd/agent/sessions.hpp"
#include "crewd/base/text.hpp"
#include "crewd/routing/session_key.hpp"

namespace crewd::web {
namespace {

constexpr std::size_t task_id_digits = 32;

/// Session keys are in lower case and divided by colons, and different ids must give different keys.
std::string key_part(std::string_view id) {
  std::string part;
  for (const char c : id) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '_' || c == '.';
    part += plain ? std::string(1, c) : fmt::format("%{:02x}", static_cast<unsigned char>(c));
  }
  return part;
}

std::string task_session(const CallerThread& thread, std::string_view task) {
  return routing::SessionKey::for_use(thread.agent, routing::SessionKey::Use::http,
                                      key_part(thread.id) + "/" + key_part(task));
}

std::optional<routing::LastTask> last_task(store::Database& db, const CallerThread& thread, Time now) {
  const auto last = db.first<std::pair<std::string, Time>>(
      "SELECT task, at FROM context_tasks WHERE agent = ? AND thread = ? AND leads = 1 ORDER BY id DESC LIMIT 1",
      {thread.agent, thread.id});
  return last ? std::optional(routing::LastTask{last->first, now - last->second}) : std::nullopt;
}

Result<std::string> session_asked_for(const config::Snapshot& config, store::Database& db,
                                      const net::ServerRequest& request) {
  if (std::string key = parameter(request, "session"); !key.empty()) return key;
  const std::string agent = lower(parameter(request, "agent"));
  const CallerThread thread{agent.empty() ? config.default_agent : agent, parameter(request, "thread_id")};
  const std::string task = parameter(request, "task_id");
  if (thread.id.empty() && task.empty()) return fail("Name a thread_id, a task_id or a session.");
  return task_session(thread, task.empty() ? last_task(db, thread, {}).value_or(routing::LastTask{}).id : task);
}

Json snapshot_of(store::Database& db, const agent::Session& session) {
  const agent::SavedContext history = agent::history_of(db, session);
  Json messages = Json::array();
  for (const agent::Line& line : agent::read_transcript(db, session.id, history.from)) {
    if (line.entry.role == model::Role::tool || line.entry.text.empty()) continue;
    messages.push_back({{"role", line.entry.role == model::Role::user ? "user" : "assistant"},
                        {"content", line.entry.text},
                        {"ts", line.at.time_since_epoch() / 1s}});
  }
  Json snapshot{{"agent", session.agent},
                {"session", session.key},
                {"summary", history.summary},
                {"recent_messages", std::move(messages)}};
  const auto row = db.first<std::tuple<std::string, std::string, std::string>>(
      "SELECT thread, task, caller FROM context_tasks WHERE session = ?", {session.key});
  if (row) {
    const auto& [thread, task, caller] = *row;
    snapshot.update({{"thread_id", thread}, {"task_id", task}, {"meta", {{"caller_id", caller}}}});
  }
  return snapshot;
}

}  // namespace

store::Schema context_schema() {
  return {"web.context", {R"(
    CREATE TABLE context_tasks (
      id INTEGER PRIMARY KEY, session TEXT NOT NULL UNIQUE, agent TEXT NOT NULL, thread TEXT NOT NULL,
      task TEXT NOT NULL, caller TEXT NOT NULL, at INTEGER NOT NULL, leads INTEGER NOT NULL);
    CREATE INDEX context_tasks_by_thread ON context_tasks (agent, thread, leads);
  )"}};
}

RoutedTask route_task(store::Transaction& tx, const config::ContextRouter& router, const CallerThread& thread,
                      const routing::ContextQuery& query, std::string_view caller) {
  routing::TaskChoice choice = routing::choose_task(router, query, last_task(tx.db(), thread, tx.now()));
  if (choice.task.empty()) choice.task = random_id(task_id_digits);
  std::string session = task_session(thread, choice.task);
  // Replacing the row gives it the highest id, which is what makes it the latest.
  tx.run(R"(REPLACE INTO context_tasks VALUES (NULL, ?1, ?2, ?3, ?4,
              coalesce(nullif(?5, ''), (SELECT caller FROM context_tasks WHERE session = ?1), ''), ?6, ?7))",
         {session, thread.agent, thread.id, choice.task, caller, tx.now(), choice.becomes_last});
  return {std::move(choice), std::move(session)};
}

void add_context_route(Routes& routes, const config::Live& config, store::Database& db) {
  routes.add({.path = "/api/crewd/context",
              .handler = [&config, &db](net::ServerRequest request) -> Task<net::ServerResponse> {
                const auto key = session_asked_for(*config.get(), db, request);
                if (!key) co_return error_response(400, key.error().message);
                const auto session = agent::find_session(db, *key);
                co_return session ? json_response(snapshot_of(db, *session))
                                  : error_response(404, "No context is stored for that yet.");
              }});
}

}  // namespace crewd::web
