// The `delegate` tool: hand a task over, answer its agent, or take it back.
#include "crewd/base/text.hpp"
#include "crewd/crew/arguments.hpp"

#include "delegations.hpp"

namespace crewd::crew {
namespace {

constexpr int most_deadline_minutes = 60 * 24 * 90;

Result<agent::Step> hand_over(Delegations& delegations, store::Transaction& tx, const agent::Call& call) {
  CREWD_TRY(auto&& card, card_at(call.arguments));
  card.owner = text_at(call.arguments, "to");
  CREWD_TRY(delegations.permit(tx.db(), call.turn, card.owner));
  std::vector<std::string> absent;
  for (const char* key : {"title", "objective", "doneWhen"}) {
    if (prose_at(call.arguments, key).empty()) absent.emplace_back(key);
  }
  if (!absent.empty()) return fail("The packet lacks {}. Nothing was delegated.", join(absent, " and "));
  CREWD_TRY(const auto& minutes, figure_at(call.arguments, "deadlineMinutes", 1, most_deadline_minutes));
  if (const auto same = Delegations::handed_over(tx.db(), call.turn, card)) {
    return fail(
        "{} already has a task of this title, as TID:{}. To add to it, give that tid and a message. For a "
        "different task, choose another title.",
        same->agent, same->tid);
  }

  Packet packet{.card = std::move(card)};
  if (minutes) packet.time_allowed = std::chrono::minutes(*minutes);
  for (const char* key : {"context", "inputs", "constraints", "message"}) {
    packet.context = trim(packet.context + "\n" + prose_at(call.arguments, key));
  }
  CREWD_TRY(const auto& task, delegations.start(tx, call.turn, std::move(packet)));
  return agent::Step(
      fmt::format("Queued for {} as TID:{}. The outcome will wake you, so do not wait for it.", task.agent, task.tid),
      agent::Finishes::once_said);
}

Result<agent::Step> steer(Delegations& delegations, store::Transaction& tx, const agent::Call& call) {
  const std::string tid(trim(replace_all(text_at(call.arguments, "tid"), "TID:", "")));
  const auto task = Delegations::handed_over(tx.db(), call.turn, {.tid = tid});
  if (!task) return fail("You have delegated no task with TID:{}.", tid);
  if (flag_at(call.arguments, "cancel")) {
    if (!task->under_way()) return fail("TID:{} is already {}.", tid, name(task->state));
    delegations.cancel(tx, *task, fmt::format("Cancelled by {}.", call.turn.session.agent));
    return fmt::format("TID:{} is cancelled.", tid);
  }
  const std::string message = prose_at(call.arguments, "message");
  if (message.empty()) {
    const auto passes = delegations.may_read(tx, call.turn, *task);
    return fmt::format("TID:{} is {}. {}", tid, name(task->state),
                       passes ? task->note : fmt::format("Its thread {}.", passes.error().message));
  }
  CREWD_TRY(delegations.follow_up(tx, call.turn, *task, call.key, message));
  return agent::Step(fmt::format("Queued for {}. You will be woken with the outcome.", task->agent),
                     agent::Finishes::once_said);
}

}  // namespace

agent::StoreTool make_delegate_tool(Delegations& delegations) {
  model::ToolSpec spec{
      "delegate",
      "Give a colleague a task (Q: a question): to, title, objective, doneWhen. They see only that and $TASK_DIR. The "
      "outcome wakes you; answer with tid, message. Words beside the call are your reply and end your turn, unless "
      "more.",
      R"({"type":"object","properties":{"to":{"type":"string"},"title":{"type":"string"},"objective":{"type":"string"},)"
      R"("doneWhen":{"type":"string"},"context":{"type":"string"},"type":{"type":"string","enum":["Q","A","P","S"]},)"
      R"("deadlineMinutes":{"type":"integer"},"tid":{"type":"string"},"message":{"type":"string"},"cancel":{"type":"boolean"},"more":{"type":"boolean"}}})"};
  return {
      .spec = std::move(spec),
      // An agent that may delegate to nobody still has it, so that trying earns the reason and not a missing tool.
      .offered = [](const agent::Turn& turn) { return !turn.session.is_subagent() && turn.config->agents.size() > 1; },
      .on_demand = [&delegations](const agent::Turn& turn) { return !delegations.has_anyone_to_ask(turn); },
      .act =
          [&delegations](store::Transaction& tx, const agent::Call& call) {
            const bool is_new = text_at(call.arguments, "tid").empty() || !text_at(call.arguments, "objective").empty();
            return is_new ? hand_over(delegations, tx, call) : steer(delegations, tx, call);
          }};
}

}  // namespace crewd::crew
