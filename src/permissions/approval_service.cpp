#include "approval_service.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/base/wildcard.hpp"
#include "crewd/permissions/grants.hpp"
#include "crewd/permissions/held_calls.hpp"
#include "crewd/phrases/approvals.hpp"

namespace crewd::permissions {
namespace {

using Stage = Approval::Stage;

constexpr const char* expiry_timer = "approval";
constexpr Duration approval_lifetime = 24h;
constexpr std::size_t most_open_approvals = 10;
constexpr std::size_t longest_action = 30'000;

agent::ToolResult waiting_for(std::int64_t id) { return {.text = waiting_note(id), .ends_turn = true}; }

std::string news_of(const Approval& approval) {
  const std::string request = fmt::format("Request {} (to {}: {})", approval.id, approval.request.summary,
                                          excerpt(replace_all(approval.request.action, "\n", "; "), 200));
  if (approval.stage == Stage::approved) return fmt::format("{} was approved by {}.", request, approval.decided_by);
  const std::string how =
      approval.stage == Stage::expired ? "expired unanswered" : "was denied by " + approval.decided_by;
  return fmt::format("{} {}. It was not done. Do not try another way of doing it.", request, how);
}

/// Commands have rules of their own, which look at the whole line.
bool has_standing_rule(store::Database& db, const agent::Turn& turn, const std::optional<Allowance>& always) {
  if (!always || always->kind == command_allowance || autonomy_of(turn).level < 2) return false;
  return std::ranges::any_of(standing_rules(db, *turn.config, turn.session.agent), [&](const StandingRule& rule) {
    if (rule.kind != always->kind) return false;
    const bool is_pattern = rule.kind == tool_allowance && rule.granted_by.empty();
    return is_pattern ? matches_any_wildcard({&rule.subject, 1}, always->subject) : rule.subject == always->subject;
  });
}

/// An empty `task` keeps it for good.
void keep_allowance(store::Transaction& tx, const Approval& approval, const Allowance& allowance,
                    const std::string& task) {
  const auto grant = [&](std::string_view subject) {
    add_grant(tx, {.agent = approval.agent,
                   .session = task,
                   .kind = allowance.kind,
                   .subject = std::string(subject),
                   .granted_by = approval.decided_by});
  };
  if (is_folder(allowance.kind)) {
    grant(allowance.subject);
  } else if (allowance.kind == host_allowance) {
    for (const std::string_view host : lines(allowance.subject)) grant(host);
  } else if (task.empty()) {
    add_rule(tx, approval.agent, allowance, approval.decided_by);
  }
}

/// Finishes a result that a tool left to its transaction.
agent::ToolResult committed(store::Transaction& tx, const agent::ToolResult& result) {
  if (!result.commit) return result;
  agent::ToolResult real;
  tx.attempt([&] {
    real = result.commit(tx);
    return !real.is_error;
  });
  return real;
}

}  // namespace

ApprovalService::ApprovalService(store::Writer& writer, queue::Inbox& inbox, const agent::Toolbox& tools,
                                 queue::Timers& timers, ApprovalCards& cards, const Audit& audit)
    : writer_(writer), inbox_(inbox), tools_(tools), timers_(timers), cards_(cards), audit_(audit) {
  timers.on(expiry_timer, [this](store::Transaction& tx, const queue::Timer& timer) { expire(tx, timer); });
}

Task<std::optional<agent::ToolResult>> ApprovalService::clear(const agent::Call& call, Request request) {
  const agent::Turn& turn = call.turn;
  request.action = mask_secrets(std::move(request.action));
  request.step = mask_secrets(std::move(request.step));
  request.reason = mask_secrets(std::move(request.reason));
  // What the call would do may have changed since the card was shown. It is then asked for anew.
  if (const auto run = running_.find(call.key); run != running_.end()) {
    if (run->second->is_for(request) || (!request.step.empty() && request.step == run->second->request.step))
      co_return std::nullopt;
  }
  if (has_standing_rule(writer_.db(), turn, request.always)) {
    const Action action{call.key, 2, request.tool, request.action, "rule: " + request.always->subject};
    co_await writer_.commit([&](store::Transaction& tx) { audit_.record(tx, turn, action); });
    co_return std::nullopt;
  }
  if (const int level = autonomy_of(turn).level; level < 3) {
    co_return agent::ToolResult::error(
        fmt::format("You may not {}: that is level L3, and crewd.json limits you to L{}.", request.summary, level));
  }
  if (request.action.size() > longest_action) {
    co_return agent::ToolResult::error(
        fmt::format("This needs approval, and at over {} bytes it is too long for a person to review. Shorten it.",
                    longest_action));
  }
  Approval approval{.key = call.key,
                    .agent = turn.session.agent,
                    .session = turn.session.key,
                    .wake = turn.first().key,
                    .request = std::move(request),
                    .arguments = to_text(call.arguments)};
  co_return agent::ToolResult{.commit = [this, &turn, approval = std::move(approval)](store::Transaction& tx) {
    return ask(tx, turn, approval);
  }};
}

const Request* ApprovalService::approved(const agent::Call& call) const {
  const auto run = running_.find(call.key);
  return run == running_.end() ? nullptr : &run->second->request;
}

agent::ToolResult ApprovalService::ask(store::Transaction& tx, const agent::Turn& turn, Approval approval) {
  const std::vector<Approval> open = undecided_approvals(tx.db(), approval.session);
  const auto same = std::ranges::find_if(open, [&](const Approval& one) { return one.is_for(approval.request); });
  if (same != open.end()) return waiting_for(same->id);
  if (open.size() >= most_open_approvals) {
    return agent::ToolResult::error(
        fmt::format("{} requests of yours are still undecided. Wait for those.", open.size()));
  }
  cards_.place(approval, turn);
  const std::optional<std::int64_t> id = insert_approval(tx, approval);
  if (!id) return agent::ToolResult::error("Approval for this call has been asked for already.");
  approval.id = *id;
  cards_.post(tx, approval, turn);
  timers_.set(
      tx, {.kind = expiry_timer, .key = std::to_string(*id), .due = tx.now() + approval_lifetime, .deadline = true});
  tx.after_commit([approval] {
    log::info("{} waits for approval to {} (request {})", approval.agent, approval.request.summary, approval.id);
  });
  return waiting_for(*id);
}

Result<> ApprovalService::decide(store::Transaction& tx, std::int64_t id, Answer answer, std::string_view owner) {
  std::optional<Approval> approval = find_approval(tx.db(), id);
  if (!approval) return phrases::no_such_request.error(id);
  if (approval->stage != Stage::pending) return phrases::request_closed.error(id);
  const bool always = answer == Answer::always;
  if (always && !approval->request.always) return phrases::only_once.error(id);
  approval->stage = answer == Answer::deny ? Stage::denied : Stage::approved;
  approval->decided_by = owner;
  if (answer != Answer::deny && approval->request.always) {
    std::string task = work::task_of(tx.db(), inbox_.find(approval->wake).value_or(queue::Item{}).work);
    task = always ? "" : task.empty() ? approval->session : task;
    keep_allowance(tx, *approval, *approval->request.always, task);
    for (const Allowance& more : approval->request.also) keep_allowance(tx, *approval, more, task);
  }
  close(tx, *approval, always);
  wake_agent(tx, *approval);
  return {};
}

void ApprovalService::expire(store::Transaction& tx, const queue::Timer& timer) {
  std::optional<Approval> approval = find_approval(tx.db(), to_integer(timer.key).value_or(0));
  if (!approval || approval->stage != Stage::pending) return;
  approval->stage = Stage::expired;
  close(tx, *approval, false);
  wake_agent(tx, *approval);
}

void ApprovalService::withdraw(store::Transaction& tx, const std::string& session, std::optional<work::Id> only) {
  for (Approval& approval : undecided_approvals(tx.db(), session)) {
    if (only && inbox_.find(approval.wake).value_or(queue::Item{}).work != *only) continue;
    approval.stage = Stage::withdrawn;
    close(tx, approval, false);
  }
}

/// The card is left as it is, since it may show who decided it.
void ApprovalService::close_overtaken(store::Transaction& tx, const queue::LostPost& post) {
  // The buttons of a lost card must never decide a new request.
  if (const auto id = approval_of_card(post.key)) reserve_approval_id(tx, *id);
  if (post.to.conversation.empty()) skip_approval_ids(tx);
  for (Approval& approval : undecided_approvals(tx.db())) {
    if (approval.asked_at >= post.reopened_at || !cards_.is_beside(approval, post.to)) continue;
    approval.stage = Stage::withdrawn;
    update_approval(tx, approval);
    timers_.cancel(tx, expiry_timer, std::to_string(approval.id));
    cards_.say_outcome_is_unknown(tx, approval);
  }
}

void ApprovalService::close(store::Transaction& tx, const Approval& approval, bool always) {
  update_approval(tx, approval);
  timers_.cancel(tx, expiry_timer, std::to_string(approval.id));
  cards_.close(tx, approval, always);
}

/// The work goes on as it began: for the same sender, in the same place, with the same model.
void ApprovalService::wake_agent(store::Transaction& tx, const Approval& approval) {
  const queue::Item asked = inbox_.find(approval.wake).value_or(queue::Item{{.reply_to = approval.thread}});
  const queue::Wake wake{.key = decision_wake_key(approval.id),
                         .agent = approval.agent,
                         .session = approval.session,
                         .reply_to = asked.reply_to,
                         .sender = asked.sender,
                         .hops = asked.hops,
                         .work = asked.work,
                         .text = news_of(approval),
                         .from_owner = asked.from_owner,
                         .kind = queue::WakeKind::approval,
                         .data = std::to_string(approval.id),
                         .quiet = asked.quiet,
                         .model = asked.model,
                         .timeout = asked.timeout};
  if (const auto added = inbox_.add(tx, wake); !added) {
    log::warn("Request {} was decided, but nothing follows: {}", approval.id, added.error().message);
  }
}

Task<> ApprovalService::prepare(const agent::Turn& turn, const queue::Item& wake, model::Entry& input) {
  if (wake.kind != queue::WakeKind::approval) co_return;
  std::optional<Approval> approval = find_approval(writer_.db(), to_integer(wake.data).value_or(0));
  if (!approval) co_return;
  if (approval->stage == Stage::approved || approval->stage == Stage::started) {
    agent::ToolResult result = co_await run_approved(turn, *approval);
    std::ranges::move(result.media, std::back_inserter(input.media));
  }
  if (approval->stage == Stage::done) input.text += "\n" + approval->result;
}

Task<agent::ToolResult> ApprovalService::run_approved(const agent::Turn& turn, Approval& approval) {
  const Request& request = approval.request;
  const Json arguments = parse_json_or_null(approval.arguments);
  const agent::Call call{turn, arguments, fmt::format("approval:{}", approval.id)};
  const agent::Tools offered = co_await tools_.for_turn(turn);
  const auto tool = std::ranges::find_if(offered, [&](const auto& one) { return one->spec().name == request.tool; });

  agent::ToolResult result;
  if (approval.stage == Stage::started && (tool == offered.end() || !(*tool)->repeatable(arguments))) {
    result = agent::ToolResult::error(
        "The gateway stopped while it ran, so its outcome is unknown. Check what happened before you ask again.");
  } else if (tool == offered.end() || autonomy_of(turn).level < 3) {
    result = agent::ToolResult::error("It was not run: the configuration no longer lets you use this tool that way.");
  } else {
    approval.stage = Stage::started;
    const Action action{call.key, 3, request.tool, fmt::format("{}: {}", request.summary, request.action),
                        "approved by " + approval.decided_by};
    co_await writer_.commit([&](store::Transaction& tx) {
      update_approval(tx, approval);
      audit_.record(tx, turn, action);
    });
    running_[call.key] = &approval;
    const Finally forget([&] { running_.erase(call.key); });
    result = co_await (*tool)->run(call);
  }

  agent::ToolResult real;
  co_await writer_.commit([&](store::Transaction& tx) {
    real = committed(tx, result);
    approval.stage = Stage::done;
    approval.result = result_note(real.is_error, mask_secrets(real.text));
    update_approval(tx, approval);
  });
  co_return real;
}

}  // namespace crewd::permissions
