// The driver for `codex app-server`. crewd's tools reach it as the dynamic tools of a thread that is never stored.
#include <algorithm>
#include <map>

#include "crewd/base/async.hpp"
#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/mcp/service.hpp"
#include "crewd/model/usage.hpp"
#include "crewd/phrases/models.hpp"

#include "program.hpp"

namespace crewd::engines {
namespace {

/// What would give the model a tool that crewd does not judge, run a program of the user's, or keep a conversation.
constexpr std::string_view switched_off =
    "agents.enabled features.apps features.browser_use features.computer_use features.goals features.hooks "
    "features.image_generation features.memories features.multi_agent features.plugins features.shell_snapshot "
    "features.sleep_tool features.tool_suggest features.unbounded_connection_retries features.unified_exec_tty "
    "features.view_image "
    "skills.include_instructions tools.experimental_request_user_input.enabled";

/// Codex has tools of these names itself.
std::string name_in_codex(const std::string& tool) {
  return tool == "apply_patch" || tool == "exec" || tool.starts_with("mcp") ? "crewd_" + tool : tool;
}

std::string instructions_for(const model::Request& request, bool own_tools, bool own_shell) {
  std::vector<std::string> notes;
  for (const model::ToolSpec& tool : request.tools) {
    if (tool.name == "exec" || tool.name == "apply_patch")
      notes.push_back(
          fmt::format("Where these instructions name `{}`, they mean `{}`.", tool.name, name_in_codex(tool.name)));
  }
  if (!own_tools && !request.tools.empty()) notes.emplace_back("The tool called just `apply_patch` is switched off.");
  if (own_shell) notes.push_back(note_on_own_shell("exec_command", "crewd_exec"));
  return fmt::format("{}\n\n{}", request.system, join(notes, " "));
}

std::vector<std::string> codex_arguments() {
  std::vector<std::string> arguments{"app-server"};
  for (const std::string_view key : split(switched_off, ' '))
    arguments.insert(arguments.end(), {"-c", fmt::format("{}=false", key)});
  return arguments;
}

/// A file of rules beside one of its layers of configuration; empty for none. It blocks.
fs::path rules_in(const Json& layers) {
  for (const Json& layer : layers) {
    const Json& source = member(layer, "name");
    const fs::path file = text_at(source, "file");
    const fs::path folder = file.empty() ? fs::path(text_at(source, "dotCodexFolder")) : file.parent_path();
    if (folder.empty()) continue;
    std::error_code error;
    for (fs::directory_iterator each(folder / "rules", error); !error && each != fs::end(each); each.increment(error)) {
      if (each->path().extension() == ".rules") return each->path();
    }
  }
  return {};
}

/// `users` is the user's own configuration, whose MCP servers are left out.
Json thread_config(const Json& users, bool own_tools, bool own_shell) {
  Json config{{"features.shell_tool", own_shell},
              {"include_environment_context", own_tools},
              {"include_permissions_instructions", false},
              {"notify", Json::array()},
              {"project_doc_max_bytes", 0},
              {"tool_output_token_limit", 100'000},
              {"web_search", "disabled"}};
  for (const auto& server : member(users, "mcp_servers").items())
    config["mcp_servers"][server.key()]["enabled"] = false;
  return config;
}

std::string data_url(const model::Media& media) {
  return fmt::format("data:{};base64,{}", media.media_type, media.base64);
}

/// As items of OpenAI's Responses API.
void add_items(const model::Entry& entry, Json& items) {
  const bool is_reply = entry.role == model::Role::assistant;
  Json content = Json::array({Json{{"type", is_reply ? "output_text" : "input_text"}, {"text", entry.text}}});
  for (const model::Media& media : entry.media) {
    if (media.media_type.starts_with("image/"))
      content.push_back({{"type", "input_image"}, {"image_url", data_url(media)}});
  }
  if (entry.role == model::Role::tool) {
    items.push_back({{"type", "function_call_output"},
                     {"call_id", entry.call_id},
                     {"output", entry.media.empty() ? Json(entry.text) : content}});
  } else if (!is_reply || !entry.text.empty()) {
    items.push_back({{"type", "message"}, {"role", is_reply ? "assistant" : "user"}, {"content", std::move(content)}});
  }
  for (const model::ToolCall& call : entry.calls) {
    items.push_back({{"type", "function_call"},
                     {"call_id", call.id},
                     {"name", name_in_codex(call.name)},
                     {"arguments", to_text(arguments_of(call))}});
  }
}

model::Usage usage_in(const Json& usage) {
  const std::int64_t read = model::tokens_at(usage, "cachedInputTokens");
  const std::int64_t written = model::tokens_at(usage, "cacheWriteInputTokens");
  return {.input = std::max<std::int64_t>(model::tokens_at(usage, "inputTokens") - read - written, 0),
          .output = model::tokens_at(usage, "outputTokens"),
          .cache_read = read,
          .cache_write = written};
}

/// When the last of the windows that are used up resets; 0 for none.
std::int64_t reset_in(const Json& limits) {
  std::int64_t reset = 0;
  for (const char* name : {"primary", "secondary"}) {
    const Json& window = member(limits, name);
    if (member(window, "usedPercent") >= 100) reset = std::max(reset, integer_at(window, "resetsAt"));
  }
  return reset;
}

/// A change to files, as the call of crewd's that it is judged as.
OpenCall patch_call(const Json& item) {
  OpenCall open;
  std::string patch;
  for (const Json& change : array_at(item, "changes")) {
    open.files.push_back(text_at(change, "path"));
    if (const std::string& moved = text_at(member(change, "kind"), "move_path"); !moved.empty())
      open.files.push_back(moved);
    patch += fmt::format("{} {}\n{}\n", text_at(member(change, "kind"), "type"), text_at(change, "path"),
                         text_at(change, "diff"));
  }
  open.call = {text_at(item, "id"), "apply_patch", to_text({{"input", patch}})};
  return open;
}

class Codex final : public Program {
 public:
  using Program::Program;

  Task<Attempt<bool>> is_signed_in() override {
    CREWD_CO_TRY(start(launch(codex_arguments())));
    const Json hello{{"clientInfo", mcp::own_info()}, {"capabilities", {{"experimentalApi", true}}}};
    CREWD_CO_TRY(co_await call("initialize", hello));
    child().send(rpc::notification("initialized", Json::object()));
    CREWD_CO_TRY(const Json login, co_await call("account/read", Json::object()));
    set_on_plan(text_at(member(login, "account"), "type") == "chatgpt");
    co_return !member(login, "account").is_null() || !flag_at(login, "requiresOpenaiAuth", true);
  }

 private:
  Task<Attempt<Json>> call(std::string method, Json parameters) {
    rpc::Answer answer = co_await child().exchange(rpc::request(++last_id_, method, std::move(parameters)));
    if (answer) answer = rpc::result_of(std::move(*answer));
    if (answer) co_return std::move(*answer);
    co_return std::unexpected(
        fault(model::Failure::unavailable, fmt::format("failed at {}: {}", method, answer.error().message)));
  }

  /// Codex runs what a rule allows without asking, and app-server cannot be told to leave the rules unread.
  static Task<bool> asks_for_every_command(const Json& users) {
    const fs::path rules = co_await offload([&] { return rules_in(array_at(users, "layers")); });
    if (!rules.empty())
      log::warn("Codex's own shell is off, since {} could let a command past crewd. It has crewd's exec.",
                rules.string());
    co_return rules.empty();
  }

  Task<Attempt<>> open(const model::Request& request) override {
    CREWD_CO_TRY(const bool signed_in, co_await is_signed_in());
    if (!signed_in) co_return std::unexpected(signed_out());
    Json wanted{{"includeLayers", true}};
    if (has_own_tools()) wanted["cwd"] = workspace();
    CREWD_CO_TRY(const Json users, co_await call("config/read", std::move(wanted)));
    const bool own_shell = has_own_tools() && co_await asks_for_every_command(users);
    Json thread{
        {"model", model().id},
        {"ephemeral", true},
        // Only these tell the order of a response's calls, and its usage before they have run.
        {"experimentalRawEvents", true},
        // In its sandbox, a command that crewd has allowed would fail to write, or be run a second time outside it.
        {"sandbox", has_own_tools() ? "danger-full-access" : "read-only"},
        {"approvalPolicy", has_own_tools() ? "untrusted" : "never"},
        {"approvalsReviewer", "user"},
        {has_own_tools() ? "developerInstructions" : "baseInstructions",
         instructions_for(request, has_own_tools(), own_shell)},
        {"config", thread_config(member(users, "config"), has_own_tools(), own_shell)}};
    // Empty instructions take the place of those in the user's configuration.
    if (!has_own_tools()) thread.update({{"environments", Json::array()}, {"developerInstructions", ""}});
    for (const model::ToolSpec& tool : request.tools) {
      tools_[name_in_codex(tool.name)] = tool.name;
      thread["dynamicTools"].push_back({{"type", "function"},
                                        {"name", name_in_codex(tool.name)},
                                        {"description", tool.description},
                                        {"inputSchema", parse_json_or_null(tool.parameters)}});
    }
    CREWD_CO_TRY(const Json started, co_await call("thread/start", std::move(thread)));
    if (!request.asker.for_owner && !array_at(started, "instructionSources").empty())
      co_return std::unexpected(fault(model::Failure::unusable, phrases::engine_shows_instructions()));
    thread_ = text_at(member(started, "thread"), "id");
    co_return Attempt<>();
  }

  /// A turn's own input would be written to Codex's log, and searched for the names of skills. These items are not.
  Task<Attempt<>> tell(std::vector<model::Entry> entries) override {
    Json history{{"threadId", thread_}, {"items", Json::array()}};
    for (const model::Entry& entry : entries) add_items(entry, history["items"]);
    turn_is_on_ = false;
    CREWD_CO_TRY(co_await call("thread/inject_items", std::move(history)));
    Json turn{{"threadId", thread_}, {"input", Json::array()}};
    if (std::ranges::count(split("minimal low medium high xhigh", ' '), model().thinking) > 0)
      turn["effort"] = model().thinking;
    CREWD_CO_TRY(co_await call("turn/start", std::move(turn)));
    co_return Attempt<>();
  }

  Json take(const Json& message) override {
    const std::string& method = text_at(message, "method");
    const Json& parameters = member(message, "params");
    if (message.contains("id")) return take_request(message, method, parameters);
    turn_is_on_ |= method == "turn/started";
    // Until then, it only repeats the history.
    if (!turn_is_on_) return nullptr;
    const Json& item = member(parameters, "item");
    if (method == "item/started") take_started(item);
    if (method == "item/agentMessage/delta") progress().add_delta(text_at(parameters, "delta"));
    if (method == "item/completed") take_completed(item);
    if (method == "rawResponseItem/completed") take_raw(item);
    if (method == "rawResponse/completed") progress().end_response(usage_in(member(parameters, "usage")));
    if (method == "error") progress().stop_waiting_for_response();
    if (method == "account/rateLimits/updated") reset_ = reset_in(member(parameters, "rateLimits"));
    if (method == "turn/completed") take_ending(member(parameters, "turn"));
    return nullptr;
  }

  Json take_request(const Json& message, const std::string& method, const Json& parameters) {
    const std::string& item = text_at(parameters, "itemId");
    OpenCall open;
    if (method == "item/tool/call" && tools_.contains(text_at(parameters, "tool"))) {
      open = {.call = {text_at(parameters, "callId"), tools_[text_at(parameters, "tool")],
                       to_text(member(parameters, "arguments"))},
              .ours = true};
    } else if (method == "item/commandExecution/requestApproval" && !text_at(parameters, "command").empty()) {
      open.call = host_command(item, text_at(parameters, "command"), text_at(parameters, "cwd"));
    } else if (auto patch = patches_.extract(item); patch && !patch.mapped().files.empty()) {
      open = std::move(patch.mapped());
    } else {
      return rpc::unknown_method(message);
    }
    open.request = member(message, "id");
    progress().request(std::move(open));
    return nullptr;
  }

  void take_started(const Json& item) {
    if (text_at(item, "type") == "agentMessage") progress().begin_response();
    if (text_at(item, "type") == "fileChange" && has_own_tools()) patches_[text_at(item, "id")] = patch_call(item);
  }

  void take_completed(const Json& item) {
    if (text_at(item, "type") == "agentMessage") return progress().add_text(text_at(item, "text"));
    const std::string& output = text_at(item, "aggregatedOutput");
    const std::string& status = text_at(item, "status");
    progress().report_result(
        {.text = output.empty() ? status : output, .call_id = text_at(item, "id"), .is_error = status != "completed"});
  }

  void take_raw(const Json& item) {
    const std::string& type = text_at(item, "type");
    if (type != "function_call" && type != "custom_tool_call") return;
    const auto tool = type == "function_call" ? tools_.find(text_at(item, "name")) : tools_.end();
    const std::string& arguments = text_at(item, "arguments");
    // Codex itself refuses arguments that are not JSON.
    const bool ours = tool != tools_.end() && parse_json(arguments).has_value();
    progress().begin_response();
    progress().announce({text_at(item, "call_id"), ours ? tool->second : "", arguments}, ours);
  }

  void take_ending(const Json& turn) {
    if (text_at(turn, "status") == "completed") return progress().end_turn(model::Stop::finished);
    progress().fail(fault_in(member(turn, "error")));
  }

  [[nodiscard]] model::Fault fault_in(const Json& error) const {
    using enum model::Failure;
    const Json& kind = member(error, "codexErrorInfo");
    const std::int64_t status = kind.is_object() && !kind.empty() ? integer_at(kind.front(), "httpStatusCode") : 0;
    if (kind == "unauthorized" || status == 401) return signed_out();
    if (kind == "usageLimitExceeded" || kind == "rateLimitExceeded" || status == 429) return usage_limit(reset_);
    return fault(kind == "contextWindowExceeded" ? overflow
                 : kind == "badRequest"          ? rejected
                                                 : unavailable,
                 "failed: " + text_at(error, "message"));
  }

  [[nodiscard]] Json answer(const OpenCall& open) const override {
    if (!open.ours) return rpc::response(open.request, {{"decision", "accept"}});
    Json content = Json::array({Json{{"type", "inputText"}, {"text", open.result->text}}});
    for (const model::Media& media : open.result->media) {
      if (media.media_type.starts_with("image/"))
        content.push_back({{"type", "inputImage"}, {"imageUrl", data_url(media)}});
    }
    return rpc::response(open.request, {{"success", !open.result->is_error}, {"contentItems", std::move(content)}});
  }

  [[nodiscard]] bool reports_calls_together() const override { return true; }

  std::int64_t last_id_ = 0;
  std::string thread_;
  /// crewd's names, by Codex's.
  std::map<std::string, std::string> tools_;
  /// By item. The request for approval does not repeat what is to change.
  std::map<std::string, OpenCall> patches_;
  bool turn_is_on_ = false;
  std::int64_t reset_ = 0;
};

}  // namespace

std::shared_ptr<Program> make_codex(Needs needs, config::Model model) {
  return std::make_shared<Codex>(std::move(needs), std::move(model));
}

}  // namespace crewd::engines
