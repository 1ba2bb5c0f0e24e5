#include "crewd/web/chat.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/net/base64.hpp"

#include "thread_feed.hpp"

namespace crewd::web {
namespace {

constexpr int threads_listed = 20;
constexpr std::size_t title_bytes = 200;
constexpr std::size_t most_attachments = 10;

Json list_channels(const config::Snapshot& config) {
  Json channels = Json::array();
  for (const config::Agent& agent : config.agents) {
    channels.insert(agent.id == config.default_agent ? channels.begin() : channels.end(),
                    Json{{"name", agent.desk}, {"agent", agent.id}, {"agentName", agent.name}});
  }
  return channels;
}

/// A message from the user, once its channel and thread are known to exist.
Result<chat::Message> compose_in(const LocalChat& chat, const std::string& channel, const std::string& thread,
                                 std::string text = {}) {
  const auto config = chat.config.get();
  std::vector<std::string> desks;
  for (const config::Agent& agent : config->agents) desks.push_back(agent.desk);
  if (!contains_ignoring_case(desks, channel)) {
    return fail("There is no channel #{}.{} The channels are #{}.", channel, did_you_mean(channel, desks),
                join(desks, ", #"));
  }
  chat::Message message = chat.channel.compose(lower(channel), thread, std::move(text));
  if (thread.empty()) return message;
  const auto member_of_thread = chat.history.find(message.conversation.id, thread);
  if (!member_of_thread) return fail("There is no thread {} in #{}.", thread, channel);
  message.thread = member_of_thread->root;
  return message;
}

chat::Address address_of(const chat::Message& message) {
  return {.account = message.account, .conversation = message.conversation.id, .thread = message.thread};
}

Result<Json> list_threads(const LocalChat& chat, const net::ServerRequest& request) {
  CREWD_TRY(const auto& place, compose_in(chat, parameter(request, "channel"), ""));
  Json threads = Json::array();
  for (const auto& root : chat.history.between(address_of(place), 0, chat.history.latest_sequence(), threads_listed)) {
    threads.insert(threads.begin(),
                   Json{{"id", root.id}, {"at", iso_time(root.at)}, {"title", excerpt(root.text, title_bytes)}});
  }
  return threads;
}

Result<std::vector<chat::File>> read_attachments(const Json& body) {
  if (array_at(body, "files").size() > most_attachments) return fail("A message takes {} files.", most_attachments);
  std::vector<chat::File> files;
  for (const Json& given : array_at(body, "files")) {
    const std::string name = excerpt(text_at(given, "name"), title_bytes);
    const std::string& content = text_at(given, "base64");
    const auto size = std::ssize(net::from_base64(content));
    if (name.empty() || size == 0) return fail(R"(The file "{}" is empty, has no name, or is not in base64.)", name);
    files.push_back(
        {.id = random_id(), .name = name, .media_type = text_at(given, "type"), .size = size, .url = content});
  }
  return files;
}

Task<net::ServerResponse> post_message(const LocalChat& chat, net::ServerRequest request) {
  const Json body = parse_json_or_null(request.body);
  const std::string text(trim(text_at(body, "text")));
  auto files = read_attachments(body);
  if (!files) co_return error_response(400, files.error().message);
  if (text.empty() && files->empty()) co_return error_response(400, "The message is empty.");
  auto message = compose_in(chat, parameter(request, "channel"), text_at(body, "thread"), text);
  if (!message) co_return error_response(400, message.error().message);
  message->files = std::move(*files);

  const std::int64_t before = chat.history.latest_sequence();
  if (const auto stored = co_await chat.listener.receive(*message); !stored) {
    co_return error_response(503, stored.error().message);
  }
  Json posted{{"id", message->id}, {"thread", message->root()}, {"after", before}};
  for (const auto& decision : intake::decisions_on(chat.db, message->conversation.id, message->id)) {
    const bool is_command = decision.reason == routing::name(routing::Reason::command);
    if (!is_command && !chat.inbox.find(intake::wake_key(decision.conversation, message->id, decision.agent))) {
      posted["unanswered"] = fmt::format("{} {}", routing::explain(decision.reason), decision.detail);
    }
  }
  co_return json_response(posted);
}

Task<net::ServerResponse> follow_thread(const LocalChat& chat, net::ServerRequest request) {
  const auto place = compose_in(chat, parameter(request, "channel"), parameter(request, "thread"));
  if (!place) co_return error_response(400, place.error().message);
  const std::int64_t after = to_integer(parameter(request, "after")).value_or(0);
  const auto feed = [&chat, thread = address_of(*place), after, question = parameter(request, "message")](
                        net::BodyWriter& out) { return feed_thread(chat, thread, after, question, out); };
  co_return event_stream(feed);
}

}  // namespace

void add_chat_routes(Routes& routes, const LocalChat& chat) {
  using Request = net::ServerRequest;
  routes.add({.path = "/api/crewd/chat",
              .handler = reading([chat](const Request&) { return list_channels(*chat.config.get()); })});
  routes.add({.path = "/api/crewd/chat/{channel}",
              .handler = reading([chat](const Request& request) { return list_threads(chat, request); })});
  routes.add({.method = "POST", .path = "/api/crewd/chat/{channel}", .handler = [chat](Request request) {
                return post_message(chat, std::move(request));
              }});
  routes.add({.path = "/api/crewd/chat/{channel}/{thread}",
              .handler = [chat](Request request) { return follow_thread(chat, std::move(request)); }});
}

}  // namespace crewd::web
