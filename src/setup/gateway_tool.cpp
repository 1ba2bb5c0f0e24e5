#include "crewd/setup/gateway_tool.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/async.hpp"
#include "crewd/base/files.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/inspect.hpp"
#include "crewd/listings/definitions.hpp"
#include "crewd/listings/trace.hpp"
#include "crewd/setup/mcp_servers.hpp"
#include "crewd/setup/roster.hpp"

#include "patch_guard.hpp"
#include "skill_action.hpp"

namespace crewd::setup {
namespace {

using agent::ToolResult;

Result<std::string> as_tool_text(const Result<Json>& json) {
  if (!json) return std::unexpected(json.error());
  return to_text(*json, 1);
}

Result<std::string> latest_log_lines(const config::Paths& paths, const Json& arguments) {
  constexpr std::size_t largest_log = std::size_t{64} << 20;
  constexpr std::size_t longest_line = 1000;
  const auto wanted = std::clamp<std::int64_t>(integer_at(arguments, "lines", 50), 1, 500);
  CREWD_TRY(const auto& log, read_file(paths.log(), largest_log));
  const std::string needle = lower(text_at(arguments, "contains"));
  const std::vector<std::string_view> all = lines(log);
  std::vector<std::string> found;
  for (auto line = all.rbegin(); line != all.rend() && std::ssize(found) < wanted; ++line) {
    // Masked first, or a search could spell a secret out.
    const std::string shown = mask_secrets(std::string(*line));
    if (lower(shown).contains(needle)) found.push_back(excerpt(shown, longest_line));
  }
  std::ranges::reverse(found);
  return found.empty() ? "No line matches." : join(found, "\n");
}

Result<config::Draft> draft_patch(const config::Paths& paths, const Json& arguments) {
  const config::KeyPath path = config::parse_key_path(text_at(arguments, "path"));
  // OpenClaw's tool calls it `raw`.
  const char* const name = arguments.contains("raw") ? "raw" : "value";
  if (!arguments.contains(name)) return fail("Give `value`.");
  const Json& given = member(arguments, name);
  CREWD_TRY(const auto& patch,
            given.is_string() ? config::parse_value(text_at(arguments, name)) : Result<Json>(std::in_place, given));
  CREWD_TRY(check_agent_patch(path, patch));
  CREWD_TRY(auto&& draft, config::Draft::open(paths, config::process_environment()));
  CREWD_TRY(draft.merge(path, patch));
  if (draft.steps().empty()) return fail("It is set that way already.");
  CREWD_TRY(draft.check());
  return std::move(draft);
}

Result<std::string> save_patch(const config::Draft& draft) {
  CREWD_TRY(const auto& copies, draft.back_up("patch"));
  CREWD_TRY(draft.save());
  return fmt::format("Saved. The old file is {}. `logs` shows the reload.", copies.front().filename().string());
}

/// Not by request, since a title may be private. The totals by agent and by day are kept, so this reads no calls.
std::string usage_summary(store::Database& db, const Json& arguments) {
  Arguments given;
  given.values["--days"] = {std::to_string(std::clamp<std::int64_t>(integer_at(arguments, "days", 7), 1, 50))};
  std::vector<std::string> parts;
  for (const char* by : {"agent", "day"}) {
    given.values["--by"] = {by};
    const listings::Listing listing = listings::usage().read(&db, nullptr, given).value();
    if (parts.empty()) parts = listing.notes;
    parts.push_back(to_text(listing.json()));
  }
  return join(parts, "\n");
}

std::string token_properties() {
  std::string properties;
  for (const config::Platform* platform : config::platforms()) {
    for (const config::Token& token : platform->tokens) {
      const std::string property = fmt::format(R"("{}":{{"type":"string"}},)", token.key);
      if (!properties.contains(property)) properties += property;
    }
  }
  return properties;
}

/// The one on which the agent was asked, or from the terminal, the first.
const config::Platform& platform_at_hand(const agent::Turn& turn) {
  const std::string& account = turn.reply_to().account;
  return config::platform_of(account.empty() || account == config::local_account ? turn.config->default_account
                                                                                 : account);
}

ToolResult or_error(Result<ToolResult> result) {
  return result ? std::move(*result) : ToolResult::error(result.error().message);
}

Task<Result<config::Draft>> open_for(const agent::Call& call) {
  return offload([&call] { return config::Draft::open(call.turn.config->paths, config::process_environment()); });
}

class GatewayTool final : public agent::Tool {
 public:
  GatewayTool(store::Database& db, net::Client& http, permissions::Approvals& approvals, platform::StatusSource status)
      : db_(db), http_(http), approvals_(approvals), status_(std::move(status)) {}

  [[nodiscard]] const model::ToolSpec& spec() const override {
    static const model::ToolSpec spec{
        "gateway",
        "This gateway. Read: status; config.get (path; secrets masked); logs (lines, contains); why (message: its "
        "link or id); usage (days). With the owner's approval: config.patch (path, value: JSON5; objects merge, null "
        "removes); "
        "agents.add (agent, about, one of channels); "
        "mcp.add (name, url, oauth if it has a login; mcp.list needs no approval); "
        "accounts.add (a second bot, on this platform unless one is named; it backs up, verifies and rolls back by "
        "itself); "
        "skills.install (agent, url of a git repository, ref, path).",
        R"({"type":"object","properties":{"action":{"type":"string","enum":["status","config.get","logs","why",)"
        R"("usage","config.patch","agents.add","mcp.list","mcp.add","accounts.add","skills.install"]},)"
        R"("ref":{"type":"string"},)"
        R"("days":{"type":"integer"},"about":{"type":"string"},"path":{"type":"string"},"value":{"type":"string"},)"
        R"("lines":{"type":"integer"},"contains":{"type":"string"},"message":{"type":"string"},)"
        R"("name":{"type":"string"},"url":{"type":"string"},"oauth":{"type":"boolean"},)"
        R"("platform":{"type":"string"},"account":{"type":"string"},"agent":{"type":"string"},)" +
            token_properties() +
            R"("channels":{"type":"array","items":{"type":"string"}},)"
            R"("reason":{"type":"string"}},"required":["action"]})"};
    return spec;
  }

  [[nodiscard]] bool offered(const agent::Turn& turn) const override {
    return turn.agent() != nullptr && turn.agent()->role == "ops" && turn.visitor.empty();
  }

  [[nodiscard]] bool repeatable(const Json& arguments) const override {
    const std::string& action = text_at(arguments, "action");
    return action != "config.patch" && action != "skills.install" && !action.ends_with(".add");
  }

  Task<ToolResult> run(const agent::Call& call) override {
    const std::string& action = text_at(call.arguments, "action");
    if (action == "config.patch") co_return or_error(co_await patch(call));
    if (action == "accounts.add") co_return or_error(co_await add_account(call));
    if (action == "mcp.add") co_return or_error(co_await patch(call, draft_mcp_server_for_agent));
    if (action == "mcp.list")
      co_return ToolResult{co_await offload([&] { return to_text(list_mcp_servers(*call.turn.config).json()); })};
    if (action == "agents.add") co_return or_error(co_await add_agent(call));
    if (action == "usage") co_return ToolResult::of(usage_summary(db_, call.arguments));
    if (action == "skills.install") co_return co_await install_skill_for(call, approvals_);
    if (action == "status") co_return ToolResult::of(as_tool_text(co_await status_()));
    if (action == "why") co_return ToolResult::of(explain(text_at(call.arguments, "message")));
    if (action != "logs" && action != "config.get") co_return ToolResult::error("There is no such `action`.");
    const config::Paths& paths = call.turn.config->paths;
    co_return ToolResult::of(co_await offload([&] {
      return action == "logs"
                 ? latest_log_lines(paths, call.arguments)
                 : as_tool_text(config::inspect(paths, config::process_environment(), text_at(call.arguments, "path")));
    }));
  }

 private:
  [[nodiscard]] Result<std::string> explain(std::string_view message) const {
    CREWD_TRY(const auto& link, config::read_message_link(message));
    Json traces = listings::as_json(listings::trace_recorded(db_, link.conversation, link.message));
    if (traces.empty()) return fail("There is no record of it: it is too old, or it never reached the gateway.");
    // It may quote a conversation that this turn must not read.
    for (Json& trace : traces) trace.erase("modelError");
    return to_text(traces, 1);
  }

  Task<std::optional<ToolResult>> ask_owner(const agent::Call& call, const config::Draft& draft, Notes notes = {}) {
    std::vector<std::string> steps;
    for (const config::Draft::Step& step : draft.steps()) steps.push_back(step.summary);
    steps.insert(steps.end(), notes.begin(), notes.end());
    return approvals_.clear(call, {.tool = "gateway",
                                   .summary = "change the gateway's configuration",
                                   .action = join(steps, "\n"),
                                   .reason = text_at(call.arguments, "reason")});
  }

  Task<Result<ToolResult>> patch(const agent::Call& call, decltype(&draft_patch) draft_from = draft_patch) {
    CREWD_CO_TRY(const auto& draft,
                 co_await offload([&] { return draft_from(call.turn.config->paths, call.arguments); }));
    if (auto held = co_await ask_owner(call, draft)) co_return std::move(*held);
    co_return ToolResult::of(co_await offload([&] { return save_patch(draft); }));
  }

  /// Ops chooses neither its folder nor its role, though an id that is a role brings that role, as the card says.
  Task<Result<ToolResult>> add_agent(const agent::Call& call) {
    const std::vector<std::string> channels = texts_at(call.arguments, "channels");
    if (channels.size() > 1) co_return fail("An agent gets one channel.");
    const NewAgent agent{.id = text_at(call.arguments, "agent"),
                         .about = text_at(call.arguments, "about"),
                         .channel = channels.empty() ? "" : channels.front()};
    CREWD_CO_TRY(check_agent_patch({"bindings", "0"}, agent.channel));
    CREWD_CO_TRY(auto&& draft, co_await open_for(call));
    CREWD_CO_TRY(const auto& notes, co_await draft_new_agent(draft, agent, http_));
    Notes shown = notes;
    if (!agent.about.empty()) shown.push_back("Its SOUL.md will say: " + agent.about);
    if (auto held = co_await ask_owner(call, draft, std::move(shown))) co_return std::move(*held);
    co_return ToolResult::of(co_await offload([&]() -> Result<std::string> {
      CREWD_TRY(make_workspace(draft, agent));
      CREWD_TRY(const auto& saved, save_patch(draft));
      return saved + "\n" + join(notes, "\n");
    }));
  }

  Task<Result<ToolResult>> add_account(const agent::Call& call) {
    platform::NewAccount account{.id = text_at(call.arguments, "account"),
                                 .agent = text_at(call.arguments, "agent"),
                                 .channels = texts_at(call.arguments, "channels")};
    const config::Platform* named = config::find_platform(lower(text_at(call.arguments, "platform")));
    if (named == nullptr && !text_at(call.arguments, "platform").empty()) {
      co_return fail("`platform` is {}.", config::any_platform(&config::PlatformFacts::name));
    }
    const config::Platform& home = named != nullptr ? *named : platform_at_hand(call.turn);
    account.platform = &home;
    for (const config::Token& token : home.tokens)
      account.tokens.emplace(token.key, text_at(call.arguments, token.key));
    CREWD_CO_TRY(check_agent_patch({"channels", std::string(home.name)}, Json(account.tokens)));
    CREWD_CO_TRY(auto&& draft, co_await open_for(call));
    CREWD_CO_TRY(const auto& newcomer, co_await draft_missing_agent(draft, *call.turn.config, account, http_));
    CREWD_CO_TRY(const auto& notes, co_await platform::draft_account(draft, account, http_, true));
    if (auto held = co_await ask_owner(call, draft)) co_return std::move(*held);
    if (newcomer) CREWD_CO_TRY(co_await offload([&] { return make_workspace(draft, *newcomer); }));
    Result<std::string> report = co_await platform::install_account(
        draft, account, call.turn.config->hot_reload ? status_ : platform::StatusSource());
    if (report) *report += join(notes, "\n");
    co_return ToolResult::of(std::move(report));
  }

  store::Database& db_;
  net::Client& http_;
  permissions::Approvals& approvals_;
  platform::StatusSource status_;
};

}  // namespace

std::shared_ptr<agent::Tool> make_gateway_tool(store::Database& db, net::Client& http,
                                               permissions::Approvals& approvals, platform::StatusSource status) {
  return std::make_shared<GatewayTool>(db, http, approvals, std::move(status));
}

}  // namespace crewd::setup
