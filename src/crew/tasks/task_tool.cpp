#include "task_tool.hpp"

#include "crewd/base/text.hpp"
#include "crewd/crew/arguments.hpp"

#include "../discussion/terms.hpp"

namespace crewd::crew {
namespace {

std::string standing_of(const TaskRecord& task) {
  const std::string owed = task.state == TaskState::open ? join(missing(task), " and ") : "";
  return fmt::format("{} task TID:{} is {}.{}", name(task.type), task.tid, replace_all(name(task.state), "_", " "),
                     owed.empty() ? "" : fmt::format(" To close, it needs {}.", owed));
}

std::string receipt(const agent::Turn& turn, const TaskRecord& task) {
  return (thread_of(turn).conversation.empty() ? "Stored; there is no thread to post it in. " : "Stored and posted. ") +
         standing_of(task);
}

/// Text that the action has no place for is refused, so that nothing is lost in silence.
Result<> refuse_unused(const Json& arguments, std::string_view action, std::initializer_list<std::string_view> unused,
                       std::string_view remedy) {
  for (const std::string_view key : unused) {
    if (!prose_at(arguments, key).empty()) return fail("Nothing was stored: a {} has no {}. {}", action, key, remedy);
  }
  return {};
}

struct TaskActions {
  Tasks& tasks;
  Steps& steps;
  Moderator& moderator;
  queue::Outbox& outbox;
  const Overview& overview;

  Result<agent::Step> act(store::Transaction& tx, const agent::Call& call) {
    CREWD_TRY(const auto& card, card_at(call.arguments));
    const std::string& action = text_at(call.arguments, "action");
    if (action == "list") return overview.list(tx, call.turn);
    if (action == "search") return overview.search(tx, call.turn, text_at(call.arguments, "query"));
    if (action == "card") return write_card(tx, call, card);
    if (action == "checkpoint") return write_checkpoint(tx, call, card);
    if (action == "closeout") return write_closeout(tx, call, card);
    if (action == "discuss") return discuss(tx, call, card);
    if (action == "conclude") return conclude_discussion(tx, call);
    return fail("action must be list, search, card, checkpoint, closeout, discuss or conclude.");
  }

  Result<std::string> write_card(store::Transaction& tx, const agent::Call& call, const forms::Card& card) {
    CREWD_TRY(refuse_unused(call.arguments, "card", {"done", "blocked", "decisions", "pitfalls"},
                            "Put that in a checkpoint."));
    TaskRecord task = task_of(tx, call.turn);
    const bool completes_closeout = task.closeout != 0 && card.objective.empty();
    fill_in(task, card);
    if (!completes_closeout && (task.objective.empty() || task.done_when.empty())) {
      return fail("A task card needs an objective and doneWhen, something that can be checked.");
    }
    tasks.save(tx, task);
    steps.post(tx, call.turn, task,
               forms::write_card({static_cast<const Brief&>(task), task.type, task.title, task.tid, task.agent}),
               call.key);
    return receipt(call.turn, task);
  }

  Result<std::string> write_checkpoint(store::Transaction& tx, const agent::Call& call, const forms::Card& card) {
    CREWD_TRY(const auto& progress, figure_at(call.arguments, "progress", 0, 100));
    const forms::Checkpoint checkpoint{{.type = card.type.value_or(forms::TaskType::artifact), .title = card.title},
                                       progress,
                                       prose_at(call.arguments, "done"),
                                       prose_at(call.arguments, "doing"),
                                       prose_at(call.arguments, "blocked"),
                                       card.next_action,
                                       prose_at(call.arguments, "decisions"),
                                       prose_at(call.arguments, "pitfalls")};
    if (checkpoint.completed.empty() && checkpoint.next_actions.empty() && checkpoint.blocked.empty()) {
      return fail("A checkpoint needs at least one of done, next and blocked.");
    }
    TaskRecord task = task_of(tx, call.turn);
    fill_in(task, card);
    if (!steps.submit(tx, call.turn, task, checkpoint, call.key)) return "That checkpoint is already stored.";
    return receipt(call.turn, task);
  }

  Result<agent::Step> write_closeout(store::Transaction& tx, const agent::Call& call, const forms::Card& card) {
    CREWD_TRY(
        refuse_unused(call.arguments, "closeout", {"blocked"}, "Put what is left in next, or write a checkpoint."));
    CREWD_TRY(const auto& signal, figure_at(call.arguments, "signal", 0, 3));
    TaskRecord task = task_of(tx, call.turn);
    fill_in(task, card);
    const forms::Closeout closeout{{.title = card.title},
                                   signal,
                                   prose_at(call.arguments, "done"),
                                   prose_at(call.arguments, "decisions"),
                                   card.next_action,
                                   prose_at(call.arguments, "pitfalls"),
                                   task.rollback};
    std::vector<std::string> owed = missing(task);
    std::erase(owed, "a closeout");
    if (closeout.result.empty()) owed.emplace_back("done (what was done)");
    if (!closeout.signal) owed.emplace_back("signal (0-3)");
    if (!owed.empty()) return fail("This {} task cannot close without {}.", name(task.type), join(owed, " and "));
    if (!steps.submit(tx, call.turn, task, closeout, call.key)) {
      return agent::Step("Not posted again: that closeout is already stored. Say in your reply what is new.");
    }
    // A caller over HTTP and a discussion wait for the reply itself.
    const bool says_it_all = !thread_of(call.turn).conversation.empty() &&
                             call.turn.first().kind != queue::WakeKind::http &&
                             !moderator.going_on(call.turn.reply_to());
    return agent::Step(receipt(call.turn, task), says_it_all ? agent::Finishes::yes : agent::Finishes::once_said);
  }

  Result<agent::Step> discuss(store::Transaction& tx, const agent::Call& call, const forms::Card& card) {
    const std::string question = prose_at(call.arguments, "message");
    CREWD_TRY(const auto& rounds, figure_at(call.arguments, "rounds", 1, most_rounds));
    if (card.objective.empty() || card.done_when.empty()) {
      return fail(
          "A discussion needs an objective, doneWhen (one criterion a line) and a message that mentions a colleague.");
    }
    CREWD_TRY(moderator.check_question(call.turn, question));
    return say(tx, call, forms::write_spec(card, round_limit(call.turn, rounds)) + "\n\n" + question,
               "The discussion has begun. The answer will wake you.");
  }

  Result<agent::Step> conclude_discussion(store::Transaction& tx, const agent::Call& call) {
    const auto discussion = moderator.going_on(call.turn.reply_to());
    if (!discussion) return fail("No discussion is going on in this thread.");
    CREWD_TRY(const auto& signal, figure_at(call.arguments, "signal", 0, 3));
    const forms::Close close{.topic = discussion->topic,
                             .consensus = prose_at(call.arguments, "done"),
                             .actions = prose_at(call.arguments, "next"),
                             .signal = signal};
    if (close.consensus.empty()) return fail(R"(Give the consensus as done, or "No consensus" and why.)");
    return say(tx, call, forms::write_close(close, discussion->round, discussion->max_rounds),
               "The discussion is closed and posted. That is its closeout too.");
  }

  /// Posts a discussion's form, exactly as if the agent had written it.
  Result<agent::Step> say(store::Transaction& tx, const agent::Call& call, std::string text, std::string told) {
    const agent::Turn& turn = call.turn;
    if (thread_of(turn).conversation.empty())
      return fail("A discussion needs a chat thread, and this session has none.");
    if (const auto discussion = moderator.going_on(turn.reply_to());
        discussion && discussion->orchestrator != turn.session.agent) {
      return fail("Only {}, which orchestrates the discussion here, can do that.", discussion->orchestrator);
    }
    queue::Outgoing post{.key = call.key,
                         .to = turn.reply_to(),
                         .text = std::move(text),
                         .agent = turn.session.agent,
                         .session = turn.session.key,
                         .hops = turn.next_hop(),
                         .work = turn.first().work};
    const auto notice = moderator.hear(tx, turn, post, std::nullopt);
    outbox.add(tx, post);
    if (notice) outbox.add(tx, *notice);
    if (notice && moderator.going_on(turn.reply_to())) told = "Nobody is woken. " + notice->text;
    return agent::Step(std::move(told), agent::Finishes::yes);
  }
};

}  // namespace

agent::StoreTool make_task_tool(Tasks& tasks, Steps& steps, Moderator& moderator, queue::Outbox& outbox,
                                const Overview& overview) {
  model::ToolSpec spec{
      "task",
      "list or search (query) the crew's work and waiting cards. Or post this thread's task; a question needs none. "
      "A=deliverable, P=project, S=system change. card: objective, doneWhen. checkpoint: progress, done, next, "
      "blocked. closeout (A/P/S owe one; it is passed on): title, done, pitfalls, signal (0-3, worth reusing). "
      "discuss: "
      "objective, doneWhen, message naming @colleagues. conclude: done, next. The last three end your turn, unless "
      "more.",
      R"({"type":"object","properties":{"action":{"type":"string","enum":["list","search","card","checkpoint","closeout","discuss","conclude"]},)"
      R"("query":{"type":"string"},"type":{"type":"string","enum":["A","P","S"]},"title":{"type":"string"},"objective":{"type":"string"},)"
      R"("doneWhen":{"type":"string"},"rollback":{"type":"string"},"progress":{"type":"integer"},)"
      R"("done":{"type":"string"},"next":{"type":"string"},"blocked":{"type":"string"},"decisions":{"type":"string"},)"
      R"("pitfalls":{"type":"string"},"signal":{"type":"integer"},"rounds":{"type":"integer"},"message":{"type":"string"},"more":{"type":"boolean"}},"required":["action"]})"};
  return {.spec = std::move(spec),
          .offered = [](const agent::Turn& turn) { return !turn.session.is_subagent(); },
          .act = std::bind_front(&TaskActions::act, TaskActions{tasks, steps, moderator, outbox, overview})};
}

}  // namespace crewd::crew
