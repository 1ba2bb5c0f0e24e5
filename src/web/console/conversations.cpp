#include <algorithm>
#include <limits>
#include <set>

#include <nlohmann/json.hpp>

#include "crewd/agent/pauses.hpp"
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

constexpr std::int64_t after_all = std::numeric_limits<std::int64_t>::max();

std::int64_t page_end(const net::ServerRequest& request) {
  return std::max<std::int64_t>(to_integer(parameter(request, "before")).value_or(after_all), 1);
}

MessagePage page_of_messages(const chat::History& history, const chat::Address& where, std::int64_t before, int size) {
  MessagePage page{history.between(where, 0, before - 1, size + 1)};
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
  const MessagePage page = page_of_messages(history, top, page_end(request), threads_a_page);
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

/// The sessions that may have worked in the thread. One that was stopped may have posted nothing there.
std::set<std::string> session_keys(const config::Snapshot& config, store::Database& db, const chat::Address& thread,
                                   const std::vector<chat::HistoryRow>& messages) {
  std::set<std::string> keys;
  std::set<const config::Platform*> platforms;
  for (const chat::HistoryRow& row : messages) {
    keys.insert(row.session);
    if (const config::Account* account = config.find_account(row.account)) platforms.insert(account->platform);
    if (row.author != chat::Author::person) continue;
    for (const auto& decision : intake::decisions_on(db, thread.conversation, row.id)) keys.insert(decision.session);
  }
  for (const config::Platform* platform : platforms) {
    for (const config::Agent& agent : config.agents) {
      keys.insert(routing::SessionKey::at(config.sessions, agent.id, *platform, {thread.conversation, thread.thread}));
    }
  }
  return keys;
}

/// The thread's own sessions. One that it shares with others, such as a main session, may have moved on.
std::vector<Speaker> speakers_in(store::Database& db, const queue::Inbox& inbox, const chat::Address& thread,
                                 const std::set<std::string>& keys) {
  std::vector<Speaker> speakers;
  for (const std::string& key : keys) {
    auto session = agent::find_session(db, key);
    if (session && session->address.thread == thread.thread)
      speakers.push_back({std::move(*session), inbox.has_open(key)});
  }
  return speakers;
}

Json turn_json(store::Database& db, const queue::Item& wake) {
  const auto pause = agent::pause_holding(db, wake.key);
  return {{"id", wake.id},
          {"agent", wake.agent},
          {"pause", pause ? Json{{"id", pause->id}, {"reason", pause->reason}} : Json()}};
}

/// The message that follows the page that is asked for. None follows the latest page.
std::optional<chat::HistoryRow> after_page(const chat::History& history, const chat::Address& thread,
                                           const net::ServerRequest& request) {
  if (const std::int64_t before = page_end(request); before != after_all) {
    const auto next = history.between(thread, before - 1, before, 1);
    return next.empty() ? chat::HistoryRow{.sequence = before, .at = Time::max()} : next.front();
  }
  const auto sought = history.find(thread.conversation, parameter(request, "at"));
  if (!sought) return std::nullopt;
  const auto later = history.between(thread, sought->sequence, after_all, -1);
  return std::cmp_less(later.size(), messages_a_page) ? std::nullopt : std::optional(later[messages_a_page / 2]);
}

Result<Json> thread_json(const config::Snapshot& config, store::Database& db, const chat::History& history,
                         const queue::Inbox& inbox, const net::ServerRequest& request) {
  chat::Address thread{.conversation = parameter(request, "id"), .thread = parameter(request, "member")};
  if (const auto row = history.find(thread.conversation, thread.thread)) thread.thread = row->root;
  if (!history.knows_thread(thread)) return fail("There is no record of this thread.");

  const auto next = after_page(history, thread, request);
  const MessagePage page = page_of_messages(history, thread, next ? next->sequence : after_all, messages_a_page);
  Json messages = Json::array();
  for (const chat::HistoryRow& row : page.messages) messages.push_back(message_json(config, row));

  std::set<std::string> keys = session_keys(config, db, thread, page.messages);
  Json turns = Json::array();
  for (const std::string& session : inbox.open_sessions(thread)) {
    turns.push_back(turn_json(db, inbox.open(session).front()));
    keys.insert(session);
  }
  Json answer = tool_steps(db, speakers_in(db, inbox, thread, keys), page.messages, next ? next->at : Time::max());
  answer.update({{"messages", std::move(messages)},
                 {"turns", std::move(turns)},
                 {"hasEarlier", page.has_earlier},
                 {"hasLater", next.has_value()}});
  return answer;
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

/// Also of channels in which nothing has been said yet.
Task<net::ServerResponse> names_of_channels(chat::Channels accounts, std::vector<chat::Conversation> known) {
  for (const auto& [account, channel] : accounts.all) {
    if (const auto joined = co_await channel->conversations())
      known.insert(known.end(), joined->begin(), joined->end());
  }
  Json names = Json::object();
  for (const chat::Conversation& each : known) {
    if (!each.name.empty()) names[each.id] = each.name;
  }
  co_return json_response(names);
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
  routes.add({.path = "/api/crewd/channel-names",
              .handler = [&](const Request&) { return names_of_channels(channels, intake::known_conversations(db)); }});
  routes.add({.path = "/api/crewd/people/{id}",
              .handler = [&](const Request& request) { return name_of_person(channels, parameter(request, "id")); }});
}

}  // namespace crewd::web
