#include "protocol_observer.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/agent/places.hpp"
#include "crewd/base/json.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/tokens.hpp"
#include "crewd/forms/discussions.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/permissions/policy.hpp"
#include "crewd/phrases/tasks.hpp"
#include "crewd/tools/small_files.hpp"
#include "crewd/work/language.hpp"

namespace crewd::crew {
namespace {

constexpr int posts_compared = 10;

/// Whether the turn has just posted these words in its delegate's thread, with a mention that woke the delegate.
bool mention_said_it(store::Database& db, const chat::History& history, const queue::Inbox& inbox,
                     const agent::Turn& turn, const queue::Wake& wake) {
  const auto task = current_task(db, wake.session);
  const auto link = task ? find_link(db, task->id) : std::nullopt;
  if (!link || link->session != turn.session.key) return false;
  const auto posts = history.between(wake.reply_to, 0, history.latest_sequence(), posts_compared);
  return std::ranges::any_of(posts, [&](const chat::HistoryRow& row) {
    return row.session == turn.session.key && row.at >= turn.first().added_at && row.text.contains(trim(wake.text)) &&
           inbox.find(intake::wake_key(row.conversation, row.id, wake.agent)).has_value();
  });
}

queue::Outgoing notice_after(const agent::Turn& turn, const std::string& key, std::string text) {
  return {.key = key + ":notice", .to = thread_of(turn), .text = std::move(text), .notice = true};
}

/// What to do in place of sending this form to a wider conversation; empty when the text holds no form.
std::string_view advice_for_form(const std::string& text) {
  if (forms::read_anchor(text)) return "Use `delegate`: your colleague will work in a new thread here.";
  if (forms::read_closeout(text) || forms::read_checkpoint(text) || forms::read_card(text) || forms::read_spec(text) ||
      forms::read_close(text)) {
    return "Write it in your reply, or use `task`, and it is stored and posted here.";
  }
  return {};
}

/// Every string in a file tool's arguments that is new text, however its edits are nested.
void collect_written(const Json& arguments, std::string& text) {
  for (const char* key : {"content", "newText", "new_string"}) text += text_at(arguments, key) + "\n";
  for (const Json& edit : array_at(arguments, "edits")) collect_written(edit, text);
}

}  // namespace

Task<> Protocol::Parts::prepare(const agent::Turn& turn, const queue::Item& wake, model::Entry& input) {
  if (wake.id != turn.wakes.back().id || turn.session.is_subagent()) co_return;
  const auto task = current_task(db, turn.session.key);
  for (const std::string& note : {task ? task_note(*task, clock.now()) : "", moderator.note(turn)}) {
    if (!note.empty()) input.text += "\n\n" + note;
  }
  const bool is_handed_work = task && task->parent != 0 && turn.session.id == 0;
  if (is_handed_work || wake.kind == queue::WakeKind::task_report || wake.kind == queue::WakeKind::answer) {
    input.text += co_await tools::small_files(db, turn, {agent::task_folder(turn.config->paths, turn.task)},
                                              turn.session.updated_at);
  }
}

std::string Protocol::Parts::briefing(const agent::Turn& turn) {
  const auto task = current_task(db, turn.session.key);
  const auto checkpoint = task ? find_checkpoint(db, task->checkpoint) : std::nullopt;
  return checkpoint ? checkpoint->text : "";
}

void Protocol::Parts::after_tool(store::Transaction& tx, const agent::Turn& turn, const model::ToolCall& call,
                                 const model::Entry& result) {
  if ((call.name != "write" && call.name != "edit") || result.is_error || !call.arguments.contains("TASKS.md")) return;
  const Json arguments = parse_json_or_null(call.arguments);
  if (fs::path(text_at(arguments, "path") + text_at(arguments, "file_path")).filename() != "TASKS.md") return;
  tx.after_commit([this, agent = turn.session.agent] { lists.refresh(agent); });
  // A heartbeat that tidies the file starts no task.
  if (turn.session.is_subagent() || turn.first().origin == queue::Origin::daemon) return;
  std::string written;
  collect_written(arguments, written);
  steps.read_ledger_edit(tx, turn, written);
}

std::optional<TaskRecord> Protocol::Parts::reporting_task(const agent::Turn& turn) const {
  auto latest = latest_task(db, turn.session.key);
  if (!latest || latest->parent != 0) return latest;
  auto delegated = last_delegated(db, turn.session.key);
  const auto closeout = delegated ? find_closeout(db, delegated->closeout) : std::nullopt;
  return closeout && closeout->turn == turn.key() ? delegated : latest;
}

std::optional<Link> Protocol::Parts::delegator_of(const agent::Turn& turn) const {
  const auto task = reporting_task(turn);
  return task && task->parent != 0 ? find_link(db, task->id) : std::nullopt;
}

const config::Agent* Protocol::Parts::target_of(const agent::Turn& turn, const forms::Card& anchor) const {
  // An agent also repeats the anchor of its own task, and of one that it has handed over.
  const config::Agent* target = agent::agent_called(*turn.config, anchor.owner);
  if (target == nullptr || target->id == turn.session.agent || Delegations::handed_over(db, turn, anchor))
    return nullptr;
  const auto link = delegator_of(turn);
  return link && link->agent == target->id ? nullptr : target;
}

Result<> Protocol::Parts::delegate_in_writing(store::Transaction& tx, const agent::Turn& turn, queue::Outgoing& reply) {
  auto card = forms::read_anchor(reply.text);
  if (!card) return {};
  reply.hands_over = false;
  if (target_of(turn, *card) == nullptr) return {};
  if (card->objective.empty()) card->objective = card->title;
  const auto task = permissions::may_use(db, turn, "delegate")
                        ? delegations.start(tx, turn, {.card = std::move(*card), .anchor = reply.text})
                        : phrases::may_not_delegate.error(turn.session.agent);
  if (!task) return phrases::nothing_delegated.error(task.error().message);
  return {};
}

agent::Outcome Protocol::Parts::review(store::Transaction& tx, const agent::Turn& turn, agent::Outcome outcome) {
  if (turn.session.is_subagent()) return outcome;
  queue::Outgoing& reply = outcome.reply;
  if (turn.agent() == nullptr) orphans.turn_failed(tx, turn, reply);
  const auto add_notice = [&](queue::Outgoing notice) {
    if (!notice.to.conversation.empty()) outcome.follow_ups.push_back(std::move(notice));
  };
  if (outcome.ending == queue::Ending::answered) {
    // A reply that is posted nowhere can hold forms all the same.
    std::string unposted = reply.text.empty() ? chat::visible_text(outcome.text) : "";
    std::string told =
        reply.text.empty() ? steps.read(tx, turn, {}, unposted) : steps.read(tx, turn, reply.to, reply.text);
    if (!told.empty()) add_notice(notice_after(turn, reply.key, std::move(told)));
    if (const auto done = delegate_in_writing(tx, turn, reply); !done) {
      add_notice(notice_after(turn, reply.key, done.error().message));
    }
  }
  if (turn.first().quiet) return outcome;
  if (auto notice = moderator.hear(tx, turn, reply, outcome.ending)) add_notice(std::move(*notice));

  // The delegator is woken in its own thread, by the report, and not here as well.
  const auto link =
      reply.hands_over && reply.text.contains('@') && !turn.attended() ? delegator_of(turn) : std::nullopt;
  outcome.calls_delegator = link && contains_ignoring_case(names.addressees(reply), link->agent);
  if (outcome.calls_delegator) reply.hands_over = false;
  return outcome;
}

void Protocol::Parts::answering(const agent::Turn& turn, tools::HandoffAnswer& answer) {
  if (const auto link = delegator_of(turn)) answer.text = with_unreported(*link, answer.text);
  const auto task = reporting_task(turn);
  const auto closeout = task ? find_closeout(db, task->closeout) : std::nullopt;
  if (closeout && closeout->turn == turn.key() && !forms::read_closeout(answer.text)) {
    answer.text = fmt::format("{}\n\n{}", closeout->text, answer.text);
  }
}

void Protocol::Parts::finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) {
  if (turn.agent() == nullptr) return;
  const auto task = latest_task(db, turn.session.key);
  if (!task) return;
  const auto link = delegator_of(turn);
  const bool has_spoken = outcome.ending == queue::Ending::answered && !turn.session.is_subagent();
  std::string words = has_spoken ? chat::visible_text(outcome.text) : "";
  if (outcome.ending == queue::Ending::silent) {
    words = last_post(history, turn).value_or(chat::HistoryRow{}).text;
    // This turn's own reports are held in the link, so any other was the last turn's, and has been heard.
    if (link && concerns_delegator(words)) words.clear();
  }
  if (link) {
    words = with_unreported(*link, words);
    reports.turn_ended(tx, turn, find_task(db, link->task).value(),
                       {.outcome = outcome,
                        .words = words,
                        .returned = std::ranges::count(outcome.answered_sessions, link->session) > 0});
  }
  if (task->under_way()) reminders.turn_ended(tx, turn, outcome.ending, words, *task);
}

void Protocol::Parts::posting(store::Transaction& tx, const agent::Turn& turn, tools::Posting& posting) {
  queue::Outgoing& post = posting.outgoing;
  if (const std::string_view advice = advice_for_form(post.text); !advice.empty()) {
    if (const auto passes = audiences.may_show(tx, turn.first().work, post.to); !passes) {
      posting.refusal = fmt::format("Not posted: this conversation {}, and more people can read that one. {}",
                                    passes.error().message, advice);
      return;
    }
  }
  if (turn.session.is_subagent() || post.text.empty() || !post.replaces.empty()) return;
  const auto anchor = forms::read_anchor(post.text);
  if (const config::Agent* target = anchor ? target_of(turn, *anchor) : nullptr) {
    const auto allowed = delegations.permit(db, turn, target->id);
    if (!allowed) {
      posting.refusal = "The anchor was not posted. " + allowed.error().message;
      return;
    }
  }
  // An anchor's target starts with the `sessions_send` that follows, and a closeout's reader with the closeout's
  // signal.
  if (anchor || (post.to.thread.empty() && forms::read_closeout(post.text))) post.hands_over = false;
  std::string text = post.text;
  const std::string told = steps.read(tx, turn, post.to, text);
  if (!told.empty() && !thread_of(turn).conversation.empty())
    outbox.add(tx, notice_after(turn, post.key, phrases::retell(work::language_of(db, turn.first().work), told)));
  if (text.size() < post.text.size() && without_entries(post.text) == text && post.file.empty()) {
    posting.said_already = true;
    return;
  }
  post.text = std::move(text);
  if (auto link = concerns_delegator(post.text) ? delegator_of(turn) : std::nullopt;
      link && (same_place(post.to, turn.reply_to()) || same_place(post.to, link->thread))) {
    Reports::hold(tx, std::move(*link), post.text);
  }
  const auto notice = moderator.hear(tx, turn, post, std::nullopt);
  if (notice) outbox.add(tx, *notice);
  posting.warning = [this, said = told + " " + (notice ? notice->text : "")](const queue::OutboxRow& row) {
    return std::string(trim(said + refused_calls(row)));
  };
}

std::string Protocol::Parts::refused_calls(const queue::OutboxRow& post) const {
  if (!post.hands_over || forms::read_closeout(post.text) || forms::read_checkpoint(post.text)) return {};
  std::string text;
  for (const std::string& agent : names.addressees(post)) {
    if (inbox.find(intake::wake_key(post.to.conversation, post.message, agent))) continue;
    const auto admitted =
        inbox.admits({.agent = agent, .origin = queue::Origin::agent, .sender = post.agent, .hops = post.hops});
    if (!admitted) text += fmt::format(" {} was not woken: {}", agent, admitted.error().message);
  }
  return text;
}

void Protocol::Parts::handing_off(store::Transaction& tx, const agent::Turn& turn, tools::Handoff& handoff) {
  if (turn.session.is_subagent()) return;
  const queue::Wake& wake = handoff.wake;
  if (mention_said_it(db, history, inbox, turn, wake)) {
    handoff.wakes_target = false;
    handoff.note = fmt::format("Your post has woken {} already. Its report or closeout will wake you.", wake.agent);
    return;
  }
  const auto root = history.find(wake.reply_to.conversation, wake.reply_to.thread);
  if (auto card =
          root && root->agent == turn.session.agent && !wake.quiet ? forms::read_anchor(root->text) : std::nullopt) {
    const forms::Card packet = forms::read_packet(wake.text);
    if (card->objective.empty()) card->objective = packet.objective.empty() ? wake.text : packet.objective;
    if (card->done_when.empty()) card->done_when = packet.done_when;
    if (const auto linked = delegations.adopt(tx, turn, wake, *card); !linked) handoff.refusal = linked.error().message;
  } else if (passes_on(tx, turn, handoff)) {
    handoff.wakes_target = false;
    handoff.note += fmt::format(" The gateway passes this on to {} by itself.", wake.agent);
  }
}

bool Protocol::Parts::passes_on(store::Transaction& tx, const agent::Turn& turn, tools::Handoff& handoff) {
  std::string text = handoff.wake.text;
  const bool closes = forms::read_closeout(text).has_value();
  const bool has_entry = closes || forms::read_checkpoint(text);
  if (has_entry) handoff.note = steps.read(tx, turn, {}, text);
  const auto task = reporting_task(turn);
  if (auto link = delegator_of(turn); link && link->agent == handoff.wake.agent) {
    if (has_entry) return true;
    const bool has_closed = task->closeout != 0 && task->closeout != link->reported;
    if (has_closed || (task->under_way() && forms::read_report(text) != forms::Report::none)) {
      Reports::hold(tx, std::move(*link), text);
      return true;
    }
    link->told = concerns_delegator(text) || link->told;
    save_link(tx, *link);
    return false;
  }
  const config::Agent* target = turn.config->find_agent(handoff.wake.agent);
  return closes && target != nullptr && target->role == "ops" && task && task->type == TaskType::system;
}

}  // namespace crewd::crew
