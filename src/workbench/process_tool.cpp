#include <algorithm>

#include "crewd/base/page.hpp"
#include "crewd/base/text.hpp"
#include "crewd/permissions/grants.hpp"

#include "following.hpp"
#include "invocation.hpp"
#include "report.hpp"
#include "terminal.hpp"
#include "tools.hpp"

namespace crewd::workbench {
namespace {

using agent::ToolResult;

constexpr std::int64_t longest_poll_ms = 30'000;
constexpr std::int64_t usual_poll_ms = 10'000;
constexpr Duration longest_input_wait = 10s;

class ProcessTool final : public agent::Tool {
 public:
  ProcessTool(permissions::Approvals& approvals, CommandJobs& jobs) : approvals_(approvals), jobs_(jobs) {}

  const model::ToolSpec& spec() const override { return spec_; }
  bool offered(const agent::Turn& turn) const override {
    return permissions::autonomy_of(turn).exec != config::ExecMode::deny;
  }
  bool changes_files() const override { return true; }
  bool polls(const Json& arguments) const override { return text_at(arguments, "action") == "poll"; }
  bool repeatable(const Json& arguments) const override {
    return is_one_of(text_at(arguments, "action"), "list poll log");
  }

  Task<ToolResult> run(const agent::Call& call) override {
    const Json& arguments = call.arguments;
    const std::string& action = text_at(arguments, "action");
    const auto jobs = jobs_.of_session(call.turn.session.key);
    if (action == "list") co_return list(jobs);
    if (!is_one_of(action, "poll log write paste submit send-keys kill clear remove")) {
      co_return ToolResult::error("`action` must be list, poll, log, write, submit, send-keys, kill or remove.");
    }
    const auto found = std::ranges::find(jobs, text_at(arguments, "sessionId"), &CommandJob::id);
    if (found == jobs.end()) {
      co_return ToolResult::error(
          "No background command has that `sessionId`; none outlives a restart of the gateway.\n" + list(jobs).text);
    }
    CommandJob& job = **found;
    if (action == "log") co_return co_await log_of(job, read_page_request(arguments));
    if (is_one_of(action, "write paste submit send-keys"))
      co_return co_await send_input(job, arguments, action == "submit");
    if (action != "poll") co_return co_await stop(call.turn, job, action != "kill");
    co_return co_await follow(call, approvals_, jobs_, job,
                              Duration(std::min(integer_at(arguments, "timeout", usual_poll_ms), longest_poll_ms)));
  }

 private:
  static ToolResult list(const std::vector<std::shared_ptr<CommandJob>>& jobs) {
    std::vector<std::string> rows;
    for (const auto& job : jobs)
      rows.push_back(fmt::format("{} ({}): {}", job->id, state_of(*job), excerpt(job->command, 100)));
    return {.text = rows.empty() ? "You have no background commands." : join(rows, "\n")};
  }

  static Task<ToolResult> log_of(CommandJob& job, PageRequest request) {
    const std::string state = state_of(job);
    job.end_shown = job.code.has_value();
    const auto page = co_await with_output(job, [&](std::string_view all) { return page_of(all, request); });
    if (!page) co_return ToolResult::error(page.error().message);
    co_return ToolResult{.text = fmt::format("{}\n[{}]", *page, state)};
  }

  Task<ToolResult> send_input(CommandJob& job, const Json& arguments, bool with_line_end) {
    if (!job.takes_input)
      co_return ToolResult::error(
          "Only a command that needed no approval or rule, started with `background` or `pty`, takes input.");
    std::string input = text_at(arguments, "data") + text_at(arguments, "text") + text_at(arguments, "literal");
    if (const std::string& one = text_at(arguments, "keys"); !one.empty()) input += key_bytes(one);
    for (const std::string& key : texts_at(arguments, "keys")) input += key_bytes(key);
    if (with_line_end) input += '\r';
    // A pipe has no terminal to turn Enter into the end of a line.
    if (!job.terminal && (with_line_end || !member(arguments, "keys").is_null()))
      input = replace_all(input, "\r", "\n");
    std::ignore = co_await job.bench->exchange_files();
    const auto written = co_await within(jobs_.clock(), longest_input_wait, job.channel->write(input));
    if (!written) co_return ToolResult::error("The command is not reading its input; it may have had a part.");
    if (!*written) co_return ToolResult::error("The command takes no more input.");
    if (flag_at(arguments, "eof")) job.channel->end();
    co_return ToolResult{.text = fmt::format("Wrote {} bytes.", input.size())};
  }

  Task<ToolResult> stop(const agent::Turn& turn, CommandJob& job, bool forget) {
    job.kill("you asked for it");
    job.release();
    co_await jobs_.wait(job, longest_input_wait);
    ToolResult result = co_await report_news(turn, jobs_, job);
    result.is_error = false;
    if (forget) jobs_.forget(job);
    co_return result;
  }

  permissions::Approvals& approvals_;
  CommandJobs& jobs_;
  model::ToolSpec spec_{
      "process",
      "Background commands of exec. poll waits up to `timeout` ms (30000 at most) and gives new output. "
      "send-keys takes text, Enter, Up, C-c.",
      R"({"type":"object","properties":{"action":{"type":"string","enum":["list","poll","log","write","send-keys","kill"]},)"
      R"("sessionId":{"type":"string"},"timeout":{"type":"integer"},"data":{"type":"string"},)"
      R"("keys":{"type":"array","items":{"type":"string"}},"eof":{"type":"boolean"}},"required":["action"]})"};
};

}  // namespace

std::shared_ptr<agent::Tool> make_process_tool(permissions::Approvals& approvals, CommandJobs& jobs) {
  return std::make_shared<ProcessTool>(approvals, jobs);
}

}  // namespace crewd::workbench
