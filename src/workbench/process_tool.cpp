#include <algorithm>

#include "crewd/base/page.hpp"
#include "crewd/base/text.hpp"
#include "crewd/permissions/grants.hpp"

#include "invocation.hpp"
#include "report.hpp"
#include "tools.hpp"

namespace crewd::workbench {
namespace {

using agent::ToolResult;

constexpr std::int64_t longest_poll_ms = 30'000;
constexpr std::int64_t usual_poll_ms = 10'000;
constexpr Duration longest_input_wait = 10s;

class ProcessTool final : public agent::Tool {
 public:
  explicit ProcessTool(CommandJobs& jobs) : jobs_(jobs) {}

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
    if (!is_one_of(action, "poll log write paste submit kill clear remove")) {
      co_return ToolResult::error(
          "`action` must be list, poll, log, write, submit, kill or remove. There is no terminal for keys.");
    }
    const auto found = std::ranges::find(jobs, text_at(arguments, "sessionId"), &CommandJob::id);
    if (found == jobs.end()) {
      co_return ToolResult::error(
          "No background command has that `sessionId`; none outlives a restart of the gateway.\n" + list(jobs).text);
    }
    CommandJob& job = **found;
    if (action == "log") co_return co_await log_of(job, read_page_request(arguments));
    if (is_one_of(action, "write paste submit")) co_return co_await send_input(job, arguments, action == "submit");
    if (action != "poll") co_return co_await stop(job, action != "kill");
    co_await jobs_.wait(job, Duration(std::min(integer_at(arguments, "timeout", usual_poll_ms), longest_poll_ms)));
    co_return co_await report_news(job);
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
          "Only a command that needed no approval or rule, started with `background`, takes input.");
    const std::string input = text_at(arguments, "data") + text_at(arguments, "text") + (with_line_end ? "\n" : "");
    const auto written = co_await within(jobs_.clock(), longest_input_wait, job.process->write(input));
    if (!written) co_return ToolResult::error("The command is not reading its input; it may have had a part.");
    if (!*written) co_return ToolResult::error(written->error().message);
    if (flag_at(arguments, "eof")) job.process->close_input();
    co_return ToolResult{.text = fmt::format("Wrote {} bytes.", input.size())};
  }

  Task<ToolResult> stop(CommandJob& job, bool forget) {
    job.kill("you asked for it");
    co_await jobs_.wait(job, longest_input_wait);
    ToolResult result = co_await report_news(job);
    result.is_error = false;
    if (forget) jobs_.forget(job);
    co_return result;
  }

  CommandJobs& jobs_;
  model::ToolSpec spec_{
      "process", "Background commands of exec. poll waits up to `timeout` ms (30000 at most) and gives new output.",
      R"({"type":"object","properties":{"action":{"type":"string","enum":["list","poll","log","write","kill"]},)"
      R"("sessionId":{"type":"string"},"timeout":{"type":"integer"},"data":{"type":"string"},)"
      R"("eof":{"type":"boolean"}},"required":["action"]})"};
};

}  // namespace

std::shared_ptr<agent::Tool> make_process_tool(CommandJobs& jobs) { return std::make_shared<ProcessTool>(jobs); }

}  // namespace crewd::workbench
