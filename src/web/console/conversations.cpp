#include <algorithm>
#include <limits>
#include <set>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/web/console.hpp"

#include "../thread_feed.hpp"
#include "steps.hpp"

namespace crewd::web {
namespace {

constexpr int threads_a_page = 50;
constexpr int messages_a_page = 100;
constexpr std::size_t thread_title_bytes = 200;

struct MessagePage {
  std::vector<chat::HistoryRow> messages;  ///< Oldest first.
  bool has_earlier = false;
};

MessagePage page_of_messages(const chat::History& history, const chat::Address& where,
                             const net::ServerRequest& request, int size) {
  const auto before = to_integer(parameter(request, "before")).value_or(std::numeric_limits<std::int64_t>::max());
  MessagePage page{history.between(where, 0, std::max<std::int64_t>(before, 1) - 1, size + 1)};
  page.has_earlier = std::cmp_greater(page.messages.size(), size);
  if (page.has_earlier) page.messages.erase(page.messages.begin());
  return page;
}

Json all_conversations(const config::Snapshot& config, store::Database& db) {
  Json all = Json::array();
  std::set<std::string> desks;
  for (const config::Agent& agent : config.agents) {
    desks.insert(config::desk_id(agent.desk));
    all.insert(agent.id == config.default_agent ? all.begin() : all.end(),
               Json{{"id", config::desk_id(agent.desk)}, {"name", agent.desk}, {"agent", agent.id}});
  }
  for (const chat::Conversation& other : intake::known_conversations(db)) {
    if (!desks.contains(other.id)) all.push_back({{"id", other.id}, {"name", other.name}, {"agent", ""}});
  }
  return all;
}

Json threads_json(const chat::History& history, const net::ServerRequest& request) {
  const chat::Address top{.conversation = parameter(request, "id")};
  const MessagePage page = page_of_messages(history, top, request, threads_a_page);
  Json threads = Json::array();
  for (const chat::HistoryRow& root : page.messages) {
    threads.insert(threads.begin(), Json{{"sequence", root.sequence},
                                         {"id", root.id},
                                         {"at", iso_time(root.at)},
                                         {"title", excerpt(root.text, thread_title_bytes)},
                                         {"replies", history.count_replies(root)}});
  }
  return {{"threads", std::move(threads)}, {"hasEarlier", page.has_earlier}};
}

/// The thread's own sessions. One that it shares with others, such as a main session, may have moved on.
std::vector<agent::Session> sessions_in(store::Database& db, const chat::Address& thread, std::set<std::string> keys,
                                        const std::vector<chat::HistoryRow>& messages) {
  for (const chat::HistoryRow& row : messages) keys.insert(row.session);
  for (const auto& decision : intake::decisions_on(db, thread.conversation, thread.thread))
    keys.insert(decision.session);
  std::vector<agent::Session> sessions;
  for (const std::string& key : keys) {
    auto session = agent::find_session(db, key);
    if (session && session->address.thread == thread.thread) sessions.push_back(std::move(*session));
  }
  return sessions;
}

Result<Json> thread_json(const config::Snapshot& config, store::Database& db, const chat::History& history,
                         const queue::Inbox& inbox, const net::ServerRequest& request) {
  chat::Address thread{.conversation = parameter(request, "id"), .thread = parameter(request, "member")};
  if (const auto row = history.find(thread.conversation, thread.thread)) thread.thread = row->root;
  if (!history.knows_thread(thread)) return fail("There is no record of this thread.");

  const MessagePage page = page_of_messages(history, thread, request, messages_a_page);
  Json messages = Json::array();
  for (const chat::HistoryRow& row : page.messages) messages.push_back(message_json(config, row));

  const std::vector<std::string> open = inbox.open_sessions(thread);
  std::set<std::string> working;
  for (const std::string& session : open) working.insert(inbox.open(session).front().agent);

  const auto sessions = sessions_in(db, thread, {open.begin(), open.end()}, page.messages);
  return Json{{"messages", std::move(messages)},
              {"steps", tool_steps(db, sessions, page.messages)},
              {"working", working},
              {"hasEarlier", page.has_earlier}};
}

/// A platform's messages seldom carry their sender's name. The accounts are a copy, since a reload may come meanwhile.
Task<net::ServerResponse> name_of_person(chat::Channels accounts, std::string id) {
  std::string name;
  for (const auto& [account, channel] : accounts.all) {
    if (!name.empty() || account == config::local_account) continue;
    const auto person = co_await channel->person(id);
    if (person) name = person->name;
  }
  const Json answer{{"name", name}};
  co_return json_response(answer);
}

}  // namespace

void add_conversation_routes(Routes& routes, const config::Live& config, store::Database& db,
                             const chat::Channels& channels, const chat::History& history, const queue::Inbox& inbox) {
  using Request = net::ServerRequest;
  const auto add = [&](std::string_view path, std::function<Result<Json>(const Request&)> read) {
    routes.add({.path = fmt::format("/api/crewd/conversations{}", path), .handler = reading(std::move(read))});
  };
  add("", [&](const Request&) { return all_conversations(*config.get(), db); });
  add("/{id}", [&](const Request& request) { return threads_json(history, request); });
  add("/{id}/{member}",
      [&](const Request& request) { return thread_json(*config.get(), db, history, inbox, request); });
  routes.add({.path = "/api/crewd/people/{id}",
              .handler = [&](const Request& request) { return name_of_person(channels, parameter(request, "id")); }});
}

}  // namespace crewd::web
