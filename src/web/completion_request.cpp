#include "completion_request.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/routing/session_key.hpp"

namespace crewd::web {
namespace {

constexpr std::size_t longest_caller_id = 256;
constexpr std::size_t quoted_name_bytes = 80;

Result<std::string> text_of_message(const Json& message) {
  const Json& content = member(message, "content");
  if (content.is_string() || content.is_null()) return text_at(message, "content");
  if (!content.is_array()) return fail("A message's content is a string or a list of text parts.");
  std::vector<std::string> parts;
  for (const Json& part : content) {
    if (text_at(part, "type") != "text") {
      return fail(R"(Only text can be sent here, not a part of type "{}".)",
                  excerpt(text_at(part, "type"), quoted_name_bytes));
    }
    parts.push_back(text_at(part, "text"));
  }
  return join(parts, "\n");
}

Result<> read_messages(const Json& body, CompletionRequest& read) {
  const auto add = [](std::string& to, std::string_view text) { to.append(to.empty() ? "" : "\n\n").append(text); };
  for (const Json& message : array_at(body, "messages")) {
    const std::string& role = text_at(message, "role");
    CREWD_TRY(const auto& text, text_of_message(message));
    if (role == "system" || role == "developer") {
      add(read.instructions, text);
    } else if (role == "user") {
      add(read.question, text);
    } else if (role == "assistant" || role == "tool" || role == "function") {
      if (!read.question.empty()) add(read.earlier, "user: " + std::exchange(read.question, {}));
      add(read.earlier, fmt::format("{}: {}", role, text));
    } else {
      return fail(R"("{}" is not the role of a message.)", excerpt(role, quoted_name_bytes));
    }
  }
  if (trim(read.question).empty()) return fail("`messages` must end with a user message that holds some text.");
  return {};
}

/// What a reply could not honour is refused. What merely tunes a model is left to the agent's own settings.
Result<> check_options(const Json& body) {
  if (integer_at(body, "n", 1) != 1) return fail("`n` must be 1: an agent's turn acts, and happens once.");
  if (member(body, "tool_choice").is_object() || text_at(body, "tool_choice") == "required") {
    return fail("An agent calls its own tools, and never the caller's. Leave out `tool_choice`.");
  }
  if (const std::string& format = text_at(member(body, "response_format"), "type"); format.starts_with("json")) {
    return fail("`response_format` cannot be enforced. Ask for the format in the message.");
  }
  return {};
}

/// From the body, its `metadata` or a header: "thread_id" is also X-Crewd-Thread-Id.
std::string router_field(const net::ServerRequest& request, const Json& body, std::string_view key) {
  for (const Json* value : {&member(body, key), &member(member(body, "metadata"), key)}) {
    if (value->is_string()) return value->get<std::string>();
    if (!value->is_null()) return to_text(*value);
  }
  return std::string(net::header(request.headers, "x-crewd-" + replace_all(key, "_", "-")));
}

Result<> read_router_fields(const net::ServerRequest& request, const Json& body, CompletionRequest& read) {
  read.thread = router_field(request, body, "thread_id");
  if (read.thread.empty()) read.thread = text_at(body, "user");
  read.task = router_field(request, body, "task_id");
  read.caller = router_field(request, body, "caller_id");
  read.hinted = equal_ignoring_case(router_field(request, body, "need_context_hint"), "true");
  if (std::max({read.thread.size(), read.task.size(), read.caller.size()}) > longest_caller_id) {
    return fail("thread_id, user, task_id and caller_id may have {} bytes each.", longest_caller_id);
  }
  using enum config::ContextMode;
  std::string mode = router_field(request, body, "context_mode");
  mode = lower(trim(mode.empty() ? text_at(body, "mode") : mode));
  for (const auto& [name, value] : {std::pair{"stateless", stateless}, {"auto", automatic}, {"always", always}}) {
    if (mode == name) read.mode = value;
  }
  if (!mode.empty() && !read.mode) {
    return fail(R"(The mode is "stateless", "auto" or "always", not "{}".)", excerpt(mode, quoted_name_bytes));
  }
  return {};
}

Result<> read_overrides(const config::Snapshot& config, const config::Agent& agent, const net::Headers& headers,
                        CompletionRequest& read) {
  read.model = net::header(headers, "x-openclaw-model");
  if (!read.model.empty()) {
    CREWD_TRY(config.find_model(agent, read.model));
  }
  if (const std::string_view key = net::header(headers, "x-openclaw-session-key"); !key.empty()) {
    CREWD_TRY(auto&& session, routing::SessionKey::of_own(agent.id, key));
    read.session = session;
  }
  return {};
}

}  // namespace

std::string CompletionRequest::text(bool with_earlier) const {
  std::string all;
  if (!instructions.empty()) all += fmt::format("The calling program's instructions:\n{}\n\n", instructions);
  if (with_earlier && !earlier.empty()) all += fmt::format("The conversation so far:\n{}\n\n", earlier);
  return all.empty() ? question : fmt::format("{}The message to answer:\n{}", all, question);
}

Result<const config::Agent*, Refusal> agent_for_model(const config::Snapshot& config, std::string_view name) {
  const std::string lowered = lower(trim(name));
  std::string_view id = lowered;
  for (const std::string_view prefix : {"openclaw/", "openclaw:", "agent:", "crewd/"}) {
    if (id.starts_with(prefix)) id.remove_prefix(prefix.size());
  }
  const config::Agent* agent = config.find_agent(id);
  if (agent == nullptr && (id.empty() || id == "openclaw" || id == "crewd" || id == "default")) {
    agent = config.find_agent(config.default_agent);
  }
  if (agent != nullptr) return agent;
  std::vector<std::string> names;
  for (const config::Agent& known : config.agents) names.push_back("openclaw/" + known.id);
  return std::unexpected(Refusal{404, fmt::format(R"(The model "{}" names no agent. The models are {}.)",
                                                  excerpt(name, quoted_name_bytes), join(names, ", "))});
}

Result<CompletionRequest, Refusal> read_completion_request(const config::Snapshot& config,
                                                           const net::ServerRequest& request) {
  const auto body = parse_json(request.body);
  if (!body) return std::unexpected(Refusal{400, body.error().message});
  CompletionRequest read{.named_model = text_at(*body, "model"),
                         .stream = flag_at(*body, "stream"),
                         .stream_usage = flag_at(member(*body, "stream_options"), "include_usage")};
  const std::string_view chosen = net::header(request.headers, "x-openclaw-agent-id");
  CREWD_TRY(const auto& agent, agent_for_model(config, chosen.empty() ? read.named_model : chosen));
  read.agent = agent->id;
  for (const Result<>& part :
       {read_messages(*body, read), check_options(*body), read_router_fields(request, *body, read),
        read_overrides(config, *agent, request.headers, read)}) {
    if (!part) return std::unexpected(Refusal{400, part.error().message});
  }
  return read;
}

}  // namespace crewd::web
