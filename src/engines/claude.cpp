// The driver for `claude -p`. crewd's tools reach it as an MCP server whose messages travel over the same pipes, as in
// Anthropic's Agent SDK, so there is no port and no token.
#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/mcp/service.hpp"
#include "crewd/model/usage.hpp"
#include "crewd/phrases/models.hpp"

#include "program.hpp"

namespace crewd::engines {
namespace {

constexpr std::string_view mcp_prefix = "mcp__crewd__";
constexpr std::string_view note_on_tools =
    "\n\nThe tools that these instructions name have mcp__crewd__ before their names. They work in your workspace, "
    "whatever working directory is given elsewhere.";
/// Under a login the program tells the model its address as "the user's", and has no setting against that.
constexpr std::string_view note_on_address =
    "\n\nA `userEmail` that you are given is the subscriber's, who need not be the one writing. Tell it to no one.";

/// The context, and what is remembered, are crewd's alone. Long results would otherwise be written to files.
Environment claude_variables() {
  return {{"CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR", "1"},
          {"CLAUDE_CODE_DISABLE_ATTACHMENTS", "1"},
          {"CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"},
          {"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1"},
          {"CLAUDE_CODE_DISABLE_CLAUDE_MDS", "1"},
          {"CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS", "1"},
          {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"},
          {"CLAUDE_CODE_MAX_RETRIES", "3"},
          {"DISABLE_AUTO_COMPACT", "1"},
          {"ENABLE_TOOL_SEARCH", "false"},
          {"MAX_MCP_OUTPUT_TOKENS", "1000000"}};
}

std::vector<std::string> claude_arguments(const config::Model& model, bool own_tools) {
  const Json servers{{"mcpServers", {{"crewd", {{"type", "sdk"}, {"name", "crewd"}, {"alwaysLoad", true}}}}}};
  // clang-format off
  std::vector<std::string> arguments{
      "-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose", "--include-partial-messages",
      "--no-session-persistence", "--setting-sources", "", "--disable-slash-commands",
      "--strict-mcp-config", "--mcp-config", to_text(servers),
      "--tools", own_tools ? "Bash,Read,Write,Edit" : "", "--allowedTools", "mcp__crewd__*",
      "--permission-mode", "default", "--permission-prompt-tool", "stdio",
      "--model", model.id};
  // clang-format on
  if (std::ranges::count(split("low medium high xhigh max", ' '), model.thinking) > 0)
    arguments.insert(arguments.end(), {"--effort", model.thinking});
  return arguments;
}

Json blocks_of(const model::Entry& entry) {
  Json blocks = Json::array();
  for (const model::Media& media : entry.media) {
    blocks.push_back({{"type", media.media_type.starts_with("image/") ? "image" : "document"},
                      {"source", {{"type", "base64"}, {"media_type", media.media_type}, {"data", media.base64}}}});
  }
  if (!trim(entry.text).empty()) blocks.push_back({{"type", "text"}, {"text", entry.text}});
  for (const model::ToolCall& call : entry.calls) {
    blocks.push_back({{"type", "tool_use"},
                      {"id", call.id},
                      {"name", std::string(mcp_prefix) + call.name},
                      {"input", arguments_of(call)}});
  }
  if (entry.role != model::Role::tool) return blocks;
  return Json::array({Json{
      {"type", "tool_result"}, {"tool_use_id", entry.call_id}, {"content", blocks}, {"is_error", entry.is_error}}});
}

/// The two sides take turns, so entries of one side join.
std::vector<Json> messages_of(std::span<const model::Entry> entries) {
  std::vector<Json> messages;
  for (const model::Entry& entry : entries) {
    const char* role = entry.role == model::Role::assistant ? "assistant" : "user";
    for (Json& block : blocks_of(entry)) {
      if (messages.empty() || messages.back()["role"] != role) messages.push_back({{"role", role}});
      messages.back()["content"].push_back(std::move(block));
    }
  }
  return messages;
}

std::string text_of(const Json& content) {
  if (content.is_string()) return content.get<std::string>();
  std::string text;
  for (const Json& block : content) text += text_at(block, "text");
  return text;
}

Json control_response(const Json& id, Json response) {
  return {{"type", "control_response"},
          {"response", {{"subtype", "success"}, {"request_id", id}, {"response", std::move(response)}}}};
}

/// A call of one of its own tools, as the call of crewd's that it is judged as. Empty for any other tool.
std::optional<OpenCall> own_call_in(const Json& request) {
  const std::string& id = text_at(request, "tool_use_id");
  const std::string& tool = text_at(request, "tool_name");
  const Json& input = member(request, "input");
  if (tool == "Bash") return OpenCall{.call = host_command(id, text_at(input, "command"), "")};
  const std::string& path = text_at(input, "file_path");
  Json arguments{{"path", path}};
  if (tool == "Write") {
    arguments["content"] = text_at(input, "content");
  } else if (tool == "Edit") {
    arguments["edits"].push_back(
        {{"oldText", text_at(input, "old_string")}, {"newText", text_at(input, "new_string")}});
  } else if (tool != "Read") {
    return std::nullopt;
  }
  return OpenCall{.call = {id, lower(tool), to_text(arguments)}, .files = {path}};
}

class Claude final : public Program {
 public:
  using Program::Program;

  Task<Attempt<bool>> is_signed_in() override {
    auto process = Process::start(needs().scope.executor(), launch({"auth", "status"}, claude_variables()));
    if (!process) co_return std::unexpected(fault(model::Failure::unusable, process.error().message));
    (*process)->close_input();
    std::string said;
    for (std::string bytes; said.size() < 65'536 && !(bytes = co_await (*process)->read()).empty();) said += bytes;
    // Warnings may come before it.
    const Json status = parse_json_or_null(said.substr(std::min(said.find('{'), said.size())));
    if (status.contains("loggedIn")) co_return flag_at(status, "loggedIn");
    co_return std::unexpected(fault(model::Failure::unusable, phrases::engine_login_unknown() + said));
  }

 private:
  Task<Attempt<>> open(const model::Request& request) override {
    service_ = {.tools = {request.tools.begin(), request.tools.end()},
                .tool_meta = {{"anthropic/maxResultSizeChars", 500'000}}};
    CREWD_CO_TRY(start(launch(claude_arguments(model(), has_own_tools()), claude_variables())));
    const std::string prompt =
        fmt::format("{}{}{}", request.system, note_on_address, request.tools.empty() ? "" : note_on_tools);
    Json hello{{"subtype", "initialize"}, {"sdkMcpServers", Json::array({"crewd"})}};
    if (has_own_tools()) {
      hello["appendSystemPrompt"] = prompt + " " + note_on_own_shell("Bash", "mcp__crewd__exec");
      // Without a hook it runs what it takes for harmless unasked.
      hello["hooks"]["PreToolUse"].push_back(
          {{"matcher", "Bash|Read|Write|Edit"}, {"hookCallbackIds", Json::array({"ask"})}});
    } else {
      hello["systemPrompt"] = Json::array({prompt});
    }
    child().send({{"type", "control_request"}, {"request_id", "initialize"}, {"request", std::move(hello)}});
    co_return Attempt<>();
  }

  Task<Attempt<>> tell(std::vector<model::Entry> entries) override {
    std::vector<Json> messages = messages_of(entries);
    for (Json& message : messages) {
      if (message["role"] == "assistant") {
        message["id"] = "msg_" + random_id();
        child().send({{"type", "assistant"}, {"message", std::move(message)}});
        continue;
      }
      // The program queues a user's message and not the assistant's, so only waiting keeps them in order.
      storing_ = &message != &messages.back();
      // `client_composed` keeps "/name" and "@path" from being acted on.
      child().send(
          {{"type", "user"}, {"message", std::move(message)}, {"shouldQuery", !storing_}, {"client_composed", true}});
      for (const std::string latest = response_; storing_;) {
        CREWD_CO_TRY(co_await next_message());
        if (response_ != latest) co_return std::unexpected(fault(model::Failure::unusable, phrases::engine_too_old()));
      }
    }
    co_return Attempt<>();
  }

  Json take(const Json& message) override {
    const std::string& type = text_at(message, "type");
    if (type == "control_request") return take_request(member(message, "request_id"), member(message, "request"));
    if (type == "control_response") take_greeting(member(member(message, "response"), "response"));
    if (type == "stream_event") take_event(member(message, "event"));
    if (type == "assistant" || type == "user") take_message(message);
    if (type == "rate_limit_event") limit_ = member(message, "rate_limit_info");
    if (type == "result" && !std::exchange(storing_, false)) take_result(message);
    return nullptr;
  }

  /// A key beats a login, and other tokens are a proxy's or a cloud's.
  void take_greeting(const Json& greeting) {
    const Json& account = member(greeting, "account");
    const std::string& token = text_at(account, "tokenSource");
    const bool has_login =
        !text_at(account, "subscriptionType").empty() || token == "claude.ai" || token == "CLAUDE_CODE_OAUTH_TOKEN";
    set_on_plan(has_login && text_at(account, "apiKeySource").empty());
  }

  Json take_request(const Json& id, const Json& request) {
    const std::string& subtype = text_at(request, "subtype");
    if (subtype == "mcp_message") return take_mcp(id, member(request, "message"));
    if (subtype == "hook_callback") {
      return control_response(
          id, {{"hookSpecificOutput", {{"hookEventName", "PreToolUse"}, {"permissionDecision", "ask"}}}});
    }
    std::optional<OpenCall> own = subtype == "can_use_tool" && has_own_tools() ? own_call_in(request) : std::nullopt;
    if (!own) return control_response(id, {{"behavior", "deny"}, {"message", "crewd does not allow this."}});
    own->request = {{"id", id}, {"input", member(request, "input")}};
    progress().request(std::move(*own));
    return nullptr;
  }

  Json take_mcp(const Json& id, const Json& message) {
    const auto served = mcp::serve(service_, message);
    if (const Json* reply = std::get_if<Json>(&served)) {
      // The envelope wants an answer even for a notification.
      return control_response(id, {{"mcp_response", reply->is_null() ? rpc::response(0, Json::object()) : *reply}});
    }
    const auto& call = std::get<mcp::ServedCall>(served);
    progress().request({.call = {text_at(call.meta, "claudecode/toolUseId"), call.tool, to_text(call.arguments)},
                        .ours = true,
                        .request = {{"id", id}, {"call", call.id}}});
    return nullptr;
  }

  void take_event(const Json& event) {
    const std::string& type = text_at(event, "type");
    if (type == "message_start") begin_response(member(event, "message"));
    if (type == "content_block_delta") progress().add_delta(text_at(member(event, "delta"), "text"));
    if (type == "message_delta") count(member(event, "usage"));
    if (type == "message_stop") progress().end_response(usage_);
  }

  /// The one before it may have broken off.
  void begin_response(const Json& response) {
    progress().stop_waiting_for_response();
    progress().begin_response();
    response_ = text_at(response, "id");
    usage_ = {};
    count(member(response, "usage"));
  }

  void count(const Json& usage) {
    usage_ = {.input = model::tokens_at(usage, "input_tokens", usage_.input),
              .output = model::tokens_at(usage, "output_tokens", usage_.output),
              .cache_read = model::tokens_at(usage, "cache_read_input_tokens", usage_.cache_read),
              .cache_write = model::tokens_at(usage, "cache_creation_input_tokens", usage_.cache_write)};
  }

  void take_message(const Json& message) {
    error_ = text_at(message, "error");
    if (!error_.empty()) return;
    const Json& body = member(message, "message");
    const bool is_models = text_at(message, "type") == "assistant";
    // Where streaming fails, the program asks for a response whole.
    if (is_models && text_at(body, "id") != response_) {
      begin_response(body);
      progress().end_response(usage_);
    }
    for (const Json& block : array_at(body, "content")) {
      const std::string& type = text_at(block, "type");
      if (type == "text" && is_models) progress().add_text(text_at(block, "text"));
      if (type == "tool_use") announce(block);
      if (type != "tool_result") continue;
      progress().report_result({.text = text_of(member(block, "content")),
                                .call_id = text_at(block, "tool_use_id"),
                                .is_error = flag_at(block, "is_error")});
    }
  }

  void announce(const Json& use) {
    const std::string& full = text_at(use, "name");
    std::string name = full.starts_with(mcp_prefix) ? full.substr(mcp_prefix.size()) : "";
    const bool ours = std::ranges::count(service_.tools, name, &model::ToolSpec::name) > 0;
    progress().announce({text_at(use, "id"), std::move(name), to_text(member(use, "input"))}, ours);
  }

  void take_result(const Json& result) {
    const std::string& stop = text_at(result, "stop_reason");
    if (stop == "refusal") return progress().end_turn(model::Stop::refused);
    if (stop == "max_tokens" || error_ == "max_output_tokens") return progress().end_turn(model::Stop::length);
    if (flag_at(result, "is_error")) return progress().fail(fault_in(result));
    progress().end_turn(model::Stop::finished);
  }

  [[nodiscard]] model::Fault fault_in(const Json& result) const {
    using enum model::Failure;
    if (error_ == "authentication_failed") return signed_out();
    if (error_ == "rate_limit")
      return usage_limit(text_at(limit_, "status") == "rejected" ? integer_at(limit_, "resetsAt") : 0);
    const std::string said = text_at(result, "result") + join(texts_at(result, "errors"), " ");
    return fault(lower(said).contains("prompt is too long") ? overflow
                 : error_ == "billing_error"                ? billing
                 : error_ == "invalid_request"              ? rejected
                                                            : unavailable,
                 "failed: " + said);
  }

  [[nodiscard]] Json answer(const OpenCall& open) const override {
    const Json& id = member(open.request, "id");
    if (!open.ours)
      return control_response(id, {{"behavior", "allow"}, {"updatedInput", member(open.request, "input")}});
    return control_response(id, {{"mcp_response", mcp::call_response(member(open.request, "call"), *open.result)}});
  }

  mcp::Service service_;
  /// A message of the history has been sent, whose `result` is no answer.
  bool storing_ = false;
  std::string response_;  ///< The id of the latest.
  model::Usage usage_;    ///< Of that one.
  std::string error_;     ///< The kind of failure that the last message stood for.
  Json limit_;
};

}  // namespace

std::shared_ptr<Program> make_claude(Needs needs, config::Model model) {
  return std::make_shared<Claude>(std::move(needs), std::move(model));
}

}  // namespace crewd::engines
