#include "completions.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/config/http.hpp"
#include "crewd/routing/session_key.hpp"

#include "completion_request.hpp"
#include "context.hpp"
#include "refusals.hpp"
#include "thread_feed.hpp"

namespace crewd::web {
namespace {

/// The name under which `context.channels` in crewd.json sets the mode of these calls.
constexpr const char* http_channel = "http";

net::ServerResponse refuse_request(const Refusal& refusal) {
  const char* code = refusal.status == 404 ? "model_not_found" : nullptr;
  return json_response(openai_error(refusal.status, refusal.message, code), refusal.status);
}

Json openai_usage(const model::Usage& usage) {
  return {{"prompt_tokens", usage.prompt()},
          {"completion_tokens", usage.output},
          {"total_tokens", usage.prompt() + usage.output},
          {"prompt_tokens_details", {{"cached_tokens", usage.cache_read}}}};
}

/// What a completion and each of its chunks have in common.
Json completion_frame(const CompletionRequest& asked, const CallRecord& call, const char* object) {
  return {{"id", "chatcmpl-" + call.id},
          {"object", object},
          {"created", call.at.time_since_epoch() / 1s},
          {"model", asked.named_model},
          {"choices", Json::array()}};
}

/// Routes the request and adds its wake. Returns what the caller is told of the routing.
Result<std::string> start_completion(store::Transaction& tx, const config::ContextRouter& router, Calls& calls,
                                     const CompletionRequest& asked, const std::string& id) {
  const auto usual =
      routing::context_mode(router, asked.agent, {.name = http_channel}, routing::Occasion::conversation);
  const routing::ContextQuery query{asked.mode.value_or(usual), asked.question, asked.hinted, asked.task};
  Json context{{"agent", asked.agent}};
  std::string session = asked.session;
  if (session.empty() && asked.thread.empty() && asked.task.empty()) {
    session = routing::SessionKey::for_use(asked.agent, routing::SessionKey::Use::http, id);
  } else if (session.empty()) {
    RoutedTask routed = route_task(tx, router, {asked.agent, asked.thread}, query, asked.caller);
    session = std::move(routed.session);
    context.update({{"thread_id", asked.thread},
                    {"task_id", routed.choice.task},
                    {"reason", routing::name(routed.choice.reason)}});
  }
  const bool with_history = routing::includes_history(router, query);
  context.update({{"session", session}, {"include_context", with_history}});

  const bool remembers = with_history && agent::find_session(tx.db(), session);
  CREWD_TRY(calls.wake(tx, id,
                       {.agent = asked.agent,
                        .session = session,
                        .origin = queue::Origin::person,
                        .text = asked.text(!remembers),
                        .sender_name = asked.caller,
                        .from_owner = true,
                        .conversation_kind = chat::Kind::direct,
                        .fresh = !with_history,
                        .model = asked.model}));
  return to_text(context);
}

class CompletionStream {
 public:
  CompletionStream(const CompletionRequest& asked, const CallRecord& call, net::BodyWriter& out)
      : asked_(asked), call_(call), out_(out) {}

  Task<> run(Calls& calls) {
    Json first = chunk({{"role", "assistant"}, {"content", ""}});
    first["context"] = parse_json_or_null(call_.note);
    if (!co_await out_.write(event(first))) co_return;
    const auto answer = co_await calls.answer(call_.id, [this](std::string text) {
      // A comment keeps proxies and clients from giving up on a long tool call.
      const std::string added = catch_up(std::move(text));
      return out_.write(added.empty() ? ":\n\n" : added);
    });
    std::string last = answer ? ending(*answer) : event(openai_error(answer.error().status, answer.error().message));
    co_await out_.write(std::move(last) + "data: [DONE]\n\n");
  }

 private:
  static std::string event(const Json& data) { return fmt::format("data: {}\n\n", to_text(data)); }

  [[nodiscard]] Json frame() const { return completion_frame(asked_, call_, "chat.completion.chunk"); }

  [[nodiscard]] Json chunk(Json delta, Json finish_reason = {}) const {
    Json all = frame();
    all["choices"].push_back({{"index", 0}, {"delta", std::move(delta)}, {"finish_reason", std::move(finish_reason)}});
    return all;
  }

  /// What has been sent cannot be taken back, so the words of a later step follow as a new paragraph.
  std::string catch_up(std::string text) {
    if (text.empty() || text == trim(sent_)) return {};
    const std::string added = text.starts_with(sent_) ? text.substr(sent_.size()) : "\n\n" + text;
    sent_ = std::move(text);
    return added.empty() ? "" : event(chunk({{"content", added}}));
  }

  std::string ending(const CallRecord& answer) {
    std::string events = catch_up(answer.text);
    events += event(chunk(Json::object(), "stop"));
    if (!asked_.stream_usage) return events;
    Json last = frame();
    last["usage"] = openai_usage(answer.usage);
    return events + event(last);
  }

  const CompletionRequest& asked_;
  const CallRecord& call_;
  net::BodyWriter& out_;
  std::string sent_;
};

Task<net::ServerResponse> whole_completion(Calls& calls, const CompletionRequest& asked, const CallRecord& call) {
  const auto answer = co_await calls.answer(call.id);
  if (!answer) {
    net::ServerResponse response = openai_refusal(answer.error().status, answer.error().message);
    // OpenAI's clients would otherwise try again, and the agent would do its work twice.
    response.headers.push_back({"X-Should-Retry", "false"});
    co_return response;
  }
  Json body = completion_frame(asked, call, "chat.completion");
  const Json message{{"role", "assistant"}, {"content", answer->text}, {"refusal", nullptr}};
  body["choices"].push_back({{"index", 0}, {"message", message}, {"logprobs", nullptr}, {"finish_reason", "stop"}});
  body["usage"] = openai_usage(answer->usage);
  body["context"] = parse_json_or_null(call.note);
  co_return json_response(body);
}

Task<net::ServerResponse> complete(const config::Snapshot& config, Calls& calls, const net::ServerRequest& request) {
  auto asked = read_completion_request(config, request);
  if (!asked) co_return refuse_request(asked.error());
  auto call = co_await calls.submit(request, [&](store::Transaction& tx, const std::string& id) {
    return start_completion(tx, *config.context, calls, *asked, id);
  });
  if (!call) co_return refuse_request(call.error());
  if (!asked->stream) co_return co_await whole_completion(calls, *asked, *call);

  auto stream = [&calls, asked = std::move(*asked), call = std::move(*call)](net::BodyWriter& out) -> Task<> {
    CompletionStream events(asked, call, out);
    co_await events.run(calls);
  };
  co_return event_stream(std::move(stream));
}

Json model_entry(std::string_view id) {
  return {{"id", id}, {"object", "model"}, {"created", 0}, {"owned_by", "crewd"}};
}

Task<net::ServerResponse> list_models(const config::Snapshot& config, Calls& /*calls*/,
                                      const net::ServerRequest& /*request*/) {
  Json models = Json::array();
  if (!config.default_agent.empty()) models = Json::array({model_entry("openclaw"), model_entry("openclaw/default")});
  for (const config::Agent& agent : config.agents) {
    if (agent.id != "default") models.push_back(model_entry("openclaw/" + agent.id));
  }
  co_return json_response({{"object", "list"}, {"data", std::move(models)}});
}

Task<net::ServerResponse> show_model(const config::Snapshot& config, Calls& /*calls*/,
                                     const net::ServerRequest& request) {
  const std::string id = request.path.substr(std::string_view("/v1/models/").size());
  const auto agent = agent_for_model(config, id);
  co_return agent ? json_response(model_entry(id)) : refuse_request(agent.error());
}

}  // namespace

void add_completion_routes(Routes& routes, const config::Live& live, Calls& calls) {
  const auto add = [&](const char* method, const char* path, auto serve) {
    const auto handler = [&live, &calls, serve](net::ServerRequest request) -> Task<net::ServerResponse> {
      const auto config = live.get();
      if (config->http->chat_completions) co_return co_await serve(*config, calls, request);
      co_return openai_refusal(
          404, "This endpoint is off. Set gateway.http.endpoints.chatCompletions.enabled in openclaw.json.");
    };
    routes.add({.method = method, .path = path, .handler = handler, .refuse = openai_refusal});
  };
  add("POST", "/v1/chat/completions", &complete);
  add("GET", "/v1/models", &list_models);
  add("GET", "/v1/models/{id}", &show_model);
  add("GET", "/v1/models/{owner}/{id}", &show_model);
}

}  // namespace crewd::web
