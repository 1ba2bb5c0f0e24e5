#include "reports.hpp"

#include "crewd/agent/places.hpp"
#include "crewd/base/text.hpp"
#include "crewd/phrases/tasks.hpp"
#include "crewd/work/language.hpp"
#include "crewd/work/status.hpp"

#include "../tasks/steps.hpp"

namespace crewd::crew {
namespace {

constexpr const char* deadline_kind = "task.deadline";
constexpr std::size_t longest_report = 16'000;

std::string closing_headline(const TaskRecord& task) {
  if (task.state == TaskState::in_review) return "has written its closeout, which now goes to review";
  if (task.state != TaskState::open) return "has finished";
  return fmt::format("has written its closeout, and still owes {}", join(missing(task), " and "));
}

/// What a turn with no new closeout has to tell the delegator; empty for nothing.
std::string_view headline_for(store::Database& db, const agent::Turn& turn, std::string_view words,
                              const TaskRecord& task) {
  if (forms::read_report(words) != forms::Report::none) return "reports";
  // A question that a person's message prompted is put to that person.
  if (forms::asks(words)) return turn.attended() ? "" : "asks";
  if (task.type != TaskType::query || expects_wake(db, task.session)) return {};
  return words.empty() ? "gave no answer" : "answers";
}

bool went_wrong(queue::Ending ending) {
  return ending != queue::Ending::answered && ending != queue::Ending::silent && ending != queue::Ending::waiting;
}

}  // namespace

bool concerns_delegator(std::string_view words) {
  return forms::read_report(words) != forms::Report::none || forms::asks(words);
}

std::string with_unreported(const Link& link, std::string_view words) {
  if (words.contains(link.unreported)) return std::string(words);
  return link.unreported.contains(words) ? link.unreported : fmt::format("{}\n\n{}", words, link.unreported);
}

Reports::Reports(const config::Live& config, Tasks& tasks, queue::Inbox& inbox, queue::Outbox& outbox, work::Tree& tree,
                 work::Audiences& audiences, queue::Timers& timers)
    : config_(config),
      tasks_(tasks),
      inbox_(inbox),
      outbox_(outbox),
      tree_(tree),
      audiences_(audiences),
      timers_(timers) {
  tasks.on_checkpoint([this](auto& tx, const TaskRecord& task, const Checkpoint& entry) { mirror(tx, task, entry); });
  tasks.on_saved([this](store::Transaction& tx, const TaskRecord& task) { saved(tx, task); });
  tasks.on_stalled([this](store::Transaction& tx, const TaskRecord& task) {
    wake_delegator(tx, task, {.key = "stalled:" + iso_time(tx.now()), .headline = "has stalled", .text = task.note});
  });
  timers.on(deadline_kind, [this](store::Transaction& tx, const queue::Timer& timer) {
    if (auto task = find_task(tx.db(), to_integer(timer.key).value_or(0))) overdue(tx, std::move(*task));
  });
}

void Reports::turn_ended(store::Transaction& tx, const agent::Turn& turn, const TaskRecord& task, const Ended& ended) {
  const auto& [outcome, words, returned] = ended;
  auto link = task.parent != 0 ? find_link(tx.db(), task.id) : std::nullopt;
  if (!link || task.state == TaskState::cancelled) return;
  News news{.key = turn.key(), .text = std::string(words), .hops = turn.next_hop()};
  if (task.closeout != 0 && task.closeout != link->reported) {
    link->reported = task.closeout;
    news.key = fmt::format("closeout:{}", task.closeout);
    news.headline = closing_headline(task);
    if (!forms::read_closeout(words))
      news.text = fmt::format("{}\n\n{}", find_closeout(tx.db(), task.closeout).value().text, words);
  } else if (task.under_way() && went_wrong(outcome.ending)) {
    news.headline = outcome.ending == queue::Ending::stopped ? "was stopped" : "failed";
    news.key += ":failure";
    news.text = outcome.text;
  } else if (task.under_way() && !link->told) {
    news.headline = outcome.calls_delegator ? "says" : headline_for(tx.db(), turn, words, task);
  }
  link->unreported.clear();
  link->told = false;
  save_link(tx, *link);
  if (!news.headline.empty() && !returned) wake_delegator(tx, task, news);
}

void Reports::hold(store::Transaction& tx, Link link, std::string_view text) {
  if (link.unreported.contains(trim(text))) return;
  link.unreported = abridge(trim(fmt::format("{}\n\n{}", link.unreported, text)), longest_report);
  save_link(tx, link);
}

void Reports::cancelled(store::Transaction& tx, const TaskRecord& task) {
  wake_delegator(tx, task, {.key = iso_time(tx.now()), .headline = "will not finish", .text = task.note});
}

void Reports::wake_delegator(store::Transaction& tx, const TaskRecord& task, const News& news) {
  const auto delegation = task.parent != 0 ? work::find(tx.db(), task.work) : std::nullopt;
  if (!delegation) return;
  const Result<> passes = task.session.empty() ? Result<>() : audiences_.may_read(tx, delegation->parent, task.work);
  const std::string text =
      passes ? abridge(trim(news.text), longest_report)
             : fmt::format("Its words stay in its own thread, which {}. Say so.", passes.error().message);
  const std::string advice = task.state == TaskState::cancelled
                                 ? "Do not hand it out again unless a person asks"
                                 : fmt::format("To answer {}, call delegate with this tid and a message", task.agent);
  tree_.report(
      tx, *delegation,
      {.key = fmt::format("task:{}:report:{}", task.id, news.key),
       .hops = news.hops,
       .text = fmt::format("[{} {}, on the task that you delegated: \"{}\", TID:{}. Your reply is posted in your "
                           "own thread. {}.]\n{}",
                           task.agent, news.headline, passes ? task.title : delegation->title, task.tid, advice, text),
       .kind = queue::WakeKind::task_report});
}

void Reports::mirror(store::Transaction& tx, const TaskRecord& task, const Checkpoint& checkpoint) {
  const auto link = task.parent != 0 ? find_link(tx.db(), task.id) : std::nullopt;
  if (!link || link->thread.conversation.empty() || same_place(link->thread, checkpoint.posted_to)) return;
  const Result<> passes = audiences_.may_read(tx, work::find(tx.db(), task.work).value().parent, task.work);
  // Each takes the place of the last, so that a long task does not fill its delegator's thread.
  const std::string first = fmt::format("checkpoints:{}", task.work);
  const bool is_first = !outbox_.find(first);
  // A status message shows it, and saves the thread a message.
  const work::Work root = work::find(tx.db(), work::payer_of(tx.db(), task.work)).value_or(work::Work{});
  if (is_first && same_place(root.thread, link->thread) && work::has_status(root)) return;
  const chat::Language in = work::language_of(tx.db(), task.work);
  outbox_.add(tx, {.key = is_first ? first : fmt::format("checkpoint:{}:mirror", checkpoint.id),
                   .to = agent::seat_of(*config_.get(), task.agent, link->thread),
                   .text = passes ? checkpoint.text
                                  : phrases::checkpoint_is_private(in, phrases::retell(in, passes.error().message)),
                   .agent = task.agent,
                   .session = task.session,
                   .hands_over = false,
                   .replaces = is_first ? "" : first});
}

void Reports::saved(store::Transaction& tx, const TaskRecord& task) {
  if (task.parent == 0) return;
  work::set_state(tx, task.work,
                  !task.under_way()                  ? work::State::done
                  : task.state == TaskState::stalled ? work::State::stalled
                                                     : work::State::open);
  const std::string key = std::to_string(task.id);
  if (task.state == TaskState::open && task.deadline) {
    timers_.set(tx, {.kind = deadline_kind, .key = key, .due = *task.deadline});
  } else {
    timers_.cancel(tx, deadline_kind, key);
  }
}

void Reports::overdue(store::Transaction& tx, TaskRecord task) {
  if (task.state != TaskState::open) return;
  task.deadline.reset();
  tasks_.stall(tx, task,
               phrases::missed_deadline(describe(tx.now() - task.created_at)) +
                   (inbox_.has_open(task.session) ? phrases::still_working() : "."));
}

}  // namespace crewd::crew
