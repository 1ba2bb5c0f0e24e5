#include "steps.hpp"

#include <algorithm>
#include <cctype>

#include "crewd/agent/places.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/forms/markdown.hpp"
#include "crewd/phrases/tasks.hpp"
#include "crewd/routing/session_key.hpp"

#include "../delegation/links.hpp"
#include "records.hpp"

namespace crewd::crew {
namespace {

constexpr std::size_t longest_title = 160;
/// How far back in a thread an earlier copy of a closeout is looked for.
constexpr int copies_searched = 30;

/// The letters alone, since a copy is often formatted anew.
std::string letters_of(std::string text) {
  std::erase_if(text, [](unsigned char row) { return row < 0x80 && std::isalnum(row) == 0; });
  return text;
}

/// A form's last section runs on into whatever the agent adds after it, so one paragraph more makes no difference.
bool same_section(const std::string& left, const std::string& right) {
  const auto shortened = [](const std::string& text) { return letters_of(text.substr(0, text.rfind("\n\n"))); };
  const std::string one = letters_of(left);
  const std::string other = letters_of(right);
  return one == other || shortened(left) == other || one == shortened(right);
}

bool says_the_same(const Closeout& left, const Closeout& right) {
  return left.title == right.title && same_section(left.result, right.result) &&
         same_section(left.decisions, right.decisions) && same_section(left.rollback, right.rollback);
}

bool says_the_same(const Checkpoint& left, const Checkpoint& right) {
  return left.title == right.title && left.progress == right.progress &&
         same_section(left.completed, right.completed) && same_section(left.in_progress, right.in_progress) &&
         same_section(left.blocked, right.blocked) && left.decisions == right.decisions &&
         left.pitfalls == right.pitfalls;
}

std::optional<Closeout> last_entry(store::Database& db, const TaskRecord& task, const Closeout& /*like*/) {
  return find_closeout(db, task.closeout);
}

std::optional<Checkpoint> last_entry(store::Database& db, const TaskRecord& task, const Checkpoint& /*like*/) {
  return find_checkpoint(db, task.checkpoint);
}

bool delegated_by(store::Database& db, std::int64_t task, const agent::Turn& turn) {
  const auto link = find_link(db, task);
  return link && link->session == turn.session.key;
}

/// The stored entry that this one repeats. Prompts have agents post their own forms in several places, and pass on
/// those of others. `to` is where this one is going.
template <class T>
std::optional<T> original_of(store::Database& db, const agent::Turn& turn, const T& entry, const chat::Address& to) {
  const auto own = latest_task(db, turn.session.key);
  if (auto last = own ? last_entry(db, *own, entry) : std::nullopt) {
    const bool closed_just_now = std::same_as<T, Closeout> && last->turn == turn.key() && own->state != TaskState::open;
    if (closed_just_now || says_the_same(*last, entry)) return last;
  }
  // Someone who was asked for the work writes its own, however like another's it reads.
  const bool asked = turn.attended() || (own && own->under_way() && own->parent != 0);
  // A delegator that owes none itself passes its delegate's closeout on in words of its own.
  const bool passes_on = std::same_as<T, Closeout> && !same_place(to, turn.reply_to()) &&
                         !(own && own->under_way() && (own->type != TaskType::query || own->parent != 0));
  for (T& other : namesakes(db, entry)) {
    if (passes_on && delegated_by(db, other.task, turn)) return other;
    if (other.agent == turn.session.agent || !says_the_same(other, entry)) continue;
    if (!asked || same_place(other.thread, turn.reply_to()) || delegated_by(db, other.task, turn)) return other;
  }
  if (std::same_as<T, Closeout> || entry.tid.empty() || (own && own->tid == entry.tid)) return std::nullopt;
  for (const TaskRecord& task : tasks_with_tid(db, entry.tid)) {
    if (delegated_by(db, task.id, turn)) return last_entry(db, task, entry);
  }
  return std::nullopt;
}

bool is_channel_of(const config::Snapshot& config, const config::Agent* agent, const chat::Address& near,
                   const chat::Address& where) {
  const auto channel = agent != nullptr ? agent::channel_of(config, agent->id, near) : std::nullopt;
  return channel && same_place(*channel, where);
}

/// Whether the request for the task's review, which quotes its closeout, is posted there.
bool is_review_channel(const config::Snapshot& config, const TaskRecord& task, const chat::Address& where) {
  if (task.state != TaskState::in_review && !task.approved) return false;
  const config::Agent* ops = agent::agent_with_role(config, "ops");
  return is_channel_of(config, ops, task.thread, where) && ops->id != task.agent;
}

bool has_appeared(store::Database& db, const chat::History& history, const config::Snapshot& config,
                  const Closeout& entry, const chat::Address& where) {
  if (where.conversation.empty()) return false;
  const auto is_copy = [&](const chat::HistoryRow& said) {
    const auto copy = said.author == chat::Author::agent ? forms::read_closeout(said.text) : std::nullopt;
    return copy && says_the_same(copy->form, entry);
  };
  const auto task = find_task(db, entry.task);
  return same_place(entry.posted_to, where) ||
         is_channel_of(config, agent::agent_with_role(config, "ko"), entry.thread, where) ||
         (task && is_review_channel(config, *task, where)) ||
         std::ranges::any_of(history.between(where, 0, history.latest_sequence(), copies_searched), is_copy);
}

bool has_appeared(store::Database& db, const chat::History& /*history*/, const config::Snapshot& /*config*/,
                  const Checkpoint& entry, const chat::Address& where) {
  const auto link = find_link(db, entry.task);
  return same_place(entry.posted_to, where) || (link && same_place(link->thread, where));
}

std::string title_for(const Entry& entry, const TaskRecord& task, std::string_view content) {
  if (!entry.title.empty()) return excerpt(entry.title, longest_title);
  if (task.id != 0 && (task.parent != 0 || !task.objective.empty())) return task.title;
  const auto listed = forms::items(content);
  return listed.empty() ? "Untitled" : excerpt(listed.front(), longest_title);
}

void complete(Closeout& entry, const TaskRecord& task) { entry.title = title_for(entry, task, entry.result); }
void complete(Checkpoint& entry, const TaskRecord& task) { entry.title = title_for(entry, task, entry.in_progress); }

}  // namespace

bool same_place(const chat::Address& left, const chat::Address& right) {
  return !left.conversation.empty() && left.conversation == right.conversation && left.thread == right.thread;
}

chat::Address thread_of(const agent::Turn& turn) { return turn.first().quiet ? chat::Address{} : turn.reply_to(); }

TaskRecord new_task(Time now, std::string agent, std::string session, chat::Address thread) {
  return {.tid = fmt::format("{}-{}", local_time(now, "%Y%m%d-%H%M"), random_id(4)),
          .agent = std::move(agent),
          .session = std::move(session),
          .thread = std::move(thread),
          .working_since = now,
          .created_at = now};
}

TaskRecord task_of(store::Transaction& tx, const agent::Turn& turn) {
  if (auto task = current_task(tx.db(), turn.session.key)) return std::move(*task);
  TaskRecord task = new_task(tx.now(), turn.session.agent, turn.session.key, thread_of(turn));
  task.work = turn.first().work;
  task.title = work::title_of(tx.db(), task.work);
  if (task.title.empty()) task.title = "Untitled";
  return task;
}

void fill_in(TaskRecord& task, const forms::Card& card) {
  const auto take = [](std::string& field, std::string_view given) {
    if (!given.empty()) field = mask_secrets(std::string(given));
  };
  task.type = std::max(task.type, card.type.value_or(TaskType::artifact));
  if (task.id == 0) take(task.tid, excerpt(card.tid, longest_title));
  const bool untitled = task.id == 0 || (task.objective.empty() && task.parent == 0);
  take(task.title, excerpt(card.title.empty() && untitled ? card.objective : card.title, longest_title));
  take(task.objective, card.objective);
  take(task.done_when, card.done_when);
  take(task.risks, card.risks);
  take(task.next_action, card.next_action);
  take(task.rollback, card.rollback);
}

std::string without_entries(std::string text) {
  if (auto closeout = forms::read_closeout(text)) text = std::move(closeout->rest);
  if (auto checkpoint = forms::read_checkpoint(text)) text = std::move(checkpoint->rest);
  return text;
}

template <class T>
std::optional<TaskRecord> Steps::take(store::Transaction& tx, const agent::Turn& turn, const chat::Address& to,
                                      std::optional<forms::Written<T>> written, std::string& text) {
  if (!written) return std::nullopt;
  T& entry = written->form;
  TaskRecord task = task_of(tx, turn);
  complete(entry, task);
  if (const auto original = original_of(tx.db(), turn, entry, to)) {
    const bool asked_for = turn.attended() && same_place(to, turn.reply_to()) && original->at < turn.first().added_at;
    if (!asked_for && has_appeared(tx.db(), history_, *turn.config, *original, to)) text = std::move(written->rest);
    return std::nullopt;
  }
  // Whoever was woken to digest or judge a closeout is retelling that one.
  if (turn.first().kind == queue::WakeKind::knowledge || turn.first().kind == queue::WakeKind::review)
    return std::nullopt;
  entry.turn = turn.key();
  entry.posted_to = to;
  tasks_.record(tx, task, std::move(entry));
  if (std::same_as<T, Closeout> && is_review_channel(*turn.config, task, to)) text = std::move(written->rest);
  return task;
}

std::string Steps::read(store::Transaction& tx, const agent::Turn& turn, const chat::Address& to, std::string& text) {
  const std::string said = mask_secrets(text);
  const auto card = forms::read_card(said);
  const config::Agent* owner = card ? agent::agent_called(*turn.config, card->owner) : nullptr;
  if (card && (owner == nullptr || owner->id == turn.session.agent)) {
    TaskRecord task = task_of(tx, turn);
    fill_in(task, *card);
    tasks_.save(tx, task);
  }
  text = said;
  take(tx, turn, to, forms::read_checkpoint(text), text);
  const auto task = take(tx, turn, to, forms::read_closeout(text), text);
  if (task && task->state == TaskState::open) {
    return phrases::closeout_not_enough(name(task->type), join(missing(*task), " and "));
  }
  // The rollback plan that a refusal asked for needs no form around it.
  if (auto open = task ? std::nullopt : current_task(tx.db(), turn.session.key);
      open && open->type == TaskType::system && open->rollback.empty()) {
    open->rollback = forms::read_packet(said).rollback;
    if (!open->rollback.empty()) tasks_.save(tx, *open);
  }
  return {};
}

template <class T>
bool Steps::submit(store::Transaction& tx, const agent::Turn& turn, TaskRecord& task, T entry, const std::string& key) {
  if (entry.title.empty() && task.id != 0) entry.title = task.title;
  complete(entry, task);
  if (original_of(tx.db(), turn, entry, turn.reply_to())) return false;
  entry.type = std::max(entry.type, task.type);
  entry.tid = task.tid;
  entry.text = forms::write_form(entry);
  entry.turn = turn.key();
  entry.posted_to = thread_of(turn);
  post(tx, turn, task, entry.text, key);
  tasks_.record(tx, task, std::move(entry));
  return true;
}

template bool Steps::submit(store::Transaction&, const agent::Turn&, TaskRecord&, Closeout, const std::string&);
template bool Steps::submit(store::Transaction&, const agent::Turn&, TaskRecord&, Checkpoint, const std::string&);

void Steps::post(store::Transaction& tx, const agent::Turn& turn, const TaskRecord& task, std::string text,
                 std::string key) {
  if (thread_of(turn).conversation.empty()) return;
  outbox_.add(tx, {.key = std::move(key),
                   .to = thread_of(turn),
                   .text = std::move(text),
                   .agent = task.agent,
                   .session = task.session,
                   .hands_over = false});
}

void Steps::read_ledger_edit(store::Transaction& tx, const agent::Turn& turn, std::string_view written) {
  TaskRecord task = task_of(tx, turn);
  if (!task.objective.empty()) return;
  // A rewrite of the file holds old rows and other agents' too. Ids start with the day on which the row was made.
  const auto is_new = [&](const forms::Card& row) {
    const config::Agent* owner = agent::agent_called(*turn.config, row.owner);
    const auto known = tasks_with_tid(tx.db(), row.tid);
    const auto anothers = [&](const TaskRecord& each) { return each.agent == task.agent && each.id != task.id; };
    return (owner == nullptr || owner->id == task.agent) && row.type != TaskType::query &&
           (row.tid == task.tid || row.tid.starts_with(local_time(tx.now(), "%Y%m%d"))) &&
           std::ranges::none_of(known, anothers);
  };
  const auto rows = forms::read_ledger(written);
  const auto row = std::find_if(rows.rbegin(), rows.rend(), is_new);
  if (row == rows.rend()) return;
  fill_in(task, *row);
  if (task.parent == 0) task.tid = row->tid;
  tasks_.save(tx, task);
}

void Steps::owe_closeout(store::Transaction& tx, TaskRecord task) {
  // The board has its own record of what was done.
  if (task.type != TaskType::query || routing::SessionKey(task.session).is_for(routing::SessionKey::Use::board)) return;
  task.type = TaskType::artifact;
  tasks_.save(tx, task);
}

}  // namespace crewd::crew
