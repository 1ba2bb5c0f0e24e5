#include "following.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/permissions/grants.hpp"
#include "crewd/phrases/approvals.hpp"

#include "report.hpp"

namespace crewd::workbench {
namespace {

permissions::Request request_for(const WireStep& step, std::string reason) {
  return {.tool = "exec", .summary = in_words(step.effects), .action = step.detail, .reason = std::move(reason)};
}

}  // namespace

Task<agent::ToolResult> follow(const agent::Call& call, permissions::Approvals& approvals, CommandJobs& jobs,
                               CommandJob& job, Duration limit) {
  for (co_await jobs.wait(job, limit); job.held && !job.code; co_await jobs.wait(job, limit)) {
    const WireStep step = *job.held;
    const Json stored{{"step", step.detail}, {"effects", step.effects}};
    const std::string& reason = text_at(call.arguments, "reason");
    auto result = co_await approvals.clear(
        {call.turn, stored, call.key},
        request_for(step, reason.empty() ? phrases::step_of(chat::Language::english, job.title) : reason));
    if (!result) {
      job.release();
    } else if (result->is_error) {
      job.kill(result->text);
      job.release();
    } else {
      job.asked = true;
      co_await jobs.send_to_background(job);
      co_return std::move(*result);
    }
  }
  if (!job.code) std::ignore = co_await job.bench->exchange_files();
  co_await jobs.send_to_background(job);
  co_return co_await report_news(call.turn, jobs, job);
}

bool is_held_step(const Json& arguments) {
  return !text_at(arguments, "step").empty() && text_at(arguments, "command").empty();
}

Task<agent::ToolResult> take_held_step(const agent::Call& call, permissions::Approvals& approvals, CommandJobs& jobs) {
  const std::vector<std::string> effects = texts_at(call.arguments, "effects");
  const WireStep step{{effects.begin(), effects.end()}, text_at(call.arguments, "step")};
  if (auto result = co_await approvals.clear(call, request_for(step, ""))) co_return std::move(*result);
  for (const auto& job : jobs.of_session(call.turn.session.key)) {
    if (job->code || job->held != step) continue;
    job->release();
    co_return co_await follow(call, approvals, jobs, *job, permissions::autonomy_of(call.turn).background_after);
  }
  jobs.permit(call.turn.session.key, step);
  co_return agent::ToolResult::error(
      "The command ended while it waited, so this step was not taken. Its earlier steps were. Run what is left: the "
      "same step now needs no card.");
}

}  // namespace crewd::workbench
