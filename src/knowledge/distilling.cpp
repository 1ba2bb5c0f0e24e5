#include "distilling.hpp"

#include "crewd/agent/places.hpp"
#include "crewd/base/text.hpp"
#include "crewd/forms/tasks.hpp"
#include "crewd/queue/renames.hpp"
#include "crewd/routing/session_key.hpp"

namespace crewd::knowledge {
namespace {

constexpr std::string_view copy_prefix = "closeout-copy:";
constexpr int least_signal = 2;

enum class DistilStage { posting = 0, ready = 1, with_officer = 2 };

struct WaitingCloseout {
  std::int64_t id = 0;
  DistilStage stage = DistilStage::posting;
  chat::Address thread;
};
BOOST_DESCRIBE_STRUCT(WaitingCloseout, (), (id, stage, thread))

std::optional<WaitingCloseout> first_waiting(store::Database& db) {
  return db.first<WaitingCloseout>(
      "SELECT closeout AS id, * FROM crew_distilling ORDER BY stage DESC, signal DESC, closeout");
}

void stop_waiting(store::Transaction& tx, std::int64_t closeout) {
  tx.run("DELETE FROM crew_distilling WHERE closeout = ?", {closeout});
}

std::string copy_key(std::int64_t closeout) { return fmt::format("{}{}", copy_prefix, closeout); }

queue::Wake distilling_wake(const config::Snapshot& config, const std::string& officer, const WaitingCloseout& waiting,
                            const crew::Closeout& closeout) {
  queue::Wake wake = waiting.thread.thread.empty()
                         ? queue::Wake{.agent = officer,
                                       .session = routing::SessionKey::for_use(
                                           officer, routing::SessionKey::Use::closeout, std::to_string(closeout.id)),
                                       .reply_to = waiting.thread}
                         : agent::wake_in(config, officer, waiting.thread);
  wake.key = copy_key(closeout.id);
  wake.kind = queue::WakeKind::knowledge;
  wake.data = std::to_string(closeout.id);
  wake.text = fmt::format(
      "{} closed a task with signal {}. Store what others can reuse with `knowledge`: two entries at most, or none. "
      "Then say in a line what you kept.\n\n{}",
      closeout.agent, closeout.signal.value_or(0), closeout.text);
  return wake;
}

}  // namespace

Distilling::Distilling(const config::Live& config, queue::Inbox& inbox, queue::Outbox& outbox,
                       work::Audiences& audiences, crew::Tasks& tasks)
    : config_(config), inbox_(inbox), outbox_(outbox), audiences_(audiences) {
  tasks.on_closeout(
      [this](auto& tx, const crew::TaskRecord& task, const crew::Closeout& closeout) { pass_on(tx, task, closeout); });
  outbox.on_settled([this](store::Transaction& tx, const queue::OutboxRow& row) {
    if (row.key.starts_with(copy_prefix)) posted(tx, row);
  });
}

void Distilling::pass_on(store::Transaction& tx, const crew::TaskRecord& task, const crew::Closeout& closeout) {
  const auto config = config_.get();
  const config::Agent* officer = agent::agent_with_role(*config, "ko");
  if (officer == nullptr) return;
  const auto channel = agent::channel_of(*config, officer->id, closeout.thread);
  const bool is_there = channel && closeout.posted_to.conversation == channel->conversation;
  const bool posts = channel && !is_there;
  const bool has_lesson = closeout.signal.value_or(0) >= least_signal && closeout.agent != officer->id;
  // A session that outlives its tasks may have begun this one elsewhere.
  const auto for_its_work = [&](const auto& check) {
    const Result<> passes = check(task.work);
    return passes ? check(work::current_in(tx.db(), closeout.session)) : passes;
  };
  const auto say_kept = [&](const std::string& what, const Error& why) {
    if (closeout.thread.conversation.empty()) return;
    outbox_.add(tx, {.key = fmt::format("closeout-kept:{}", closeout.id),
                     .to = closeout.thread,
                     .text = fmt::format("{}, because this conversation {}.", what, why.message),
                     .notice = true});
  };
  const chat::Address where = channel.value_or(chat::Address{});
  if (const auto passes = for_its_work([&](work::Id id) { return audiences_.may_show(tx, id, where); }); !passes) {
    return say_kept(fmt::format(R"(The closeout "{}" is not copied to {}'s channel)", closeout.title, officer->id),
                    passes.error());
  }
  if (posts) {
    // As a notice it wakes nobody whom it mentions, and the officer is not shown it a second time as the thread's root.
    outbox_.add(tx, {.key = copy_key(closeout.id),
                     .to = agent::seat_of(*config, closeout.agent, *channel),
                     .text = closeout.text,
                     .agent = closeout.agent,
                     .notice = true});
  }
  if (!has_lesson) return;
  if (const auto passes = for_its_work([&](work::Id id) { return audiences_.may_keep(tx, id); }); !passes) {
    return say_kept(fmt::format(R"(No lesson is drawn from the closeout "{}")", closeout.title), passes.error());
  }
  tx.run("INSERT INTO crew_distilling VALUES (?, ?, ?, ?, ?, '')",
         {closeout.id, closeout.signal, posts ? DistilStage::posting : DistilStage::ready, where.account,
          where.conversation});
  wake_for_next(tx);
}

void Distilling::posted(store::Transaction& tx, const queue::OutboxRow& row) {
  // A channel that would not take the closeout will not take the officer's answer either.
  const int waiting = tx.run("UPDATE crew_distilling SET stage = ?, thread = ?, conversation = ? WHERE closeout = ?",
                             {DistilStage::ready, row.message, row.message.empty() ? "" : row.to.conversation,
                              to_integer(row.key.substr(copy_prefix.size()))});
  if (waiting > 0) wake_for_next(tx);
}

void Distilling::wake_for_next(store::Transaction& tx) {
  const auto config = config_.get();
  const config::Agent* officer = agent::agent_with_role(*config, "ko");
  for (auto next = first_waiting(tx.db()); officer != nullptr && next && next->stage == DistilStage::ready;
       next = first_waiting(tx.db())) {
    next->thread.account = queue::current_name(tx.db(), *config, next->thread.account);
    const auto closeout = crew::find_closeout(tx.db(), next->id);
    const queue::Wake wake = closeout ? distilling_wake(*config, officer->id, *next, *closeout) : queue::Wake{};
    if (closeout && inbox_.add(tx, wake).value_or(false)) {
      work::share(tx, work::latest_in(tx.db(), wake.session), work::latest_in(tx.db(), closeout->session));
      tx.run("UPDATE crew_distilling SET stage = ? WHERE closeout = ?", {DistilStage::with_officer, next->id});
    } else {
      stop_waiting(tx, next->id);
    }
  }
}

void Distilling::distilled(store::Transaction& tx, const queue::Wake& wake) {
  stop_waiting(tx, to_integer(wake.data).value_or(0));
  wake_for_next(tx);
}

void Distilling::posting(store::Transaction& tx, const agent::Turn& turn, tools::Posting& posting) const {
  const queue::Outgoing& post = posting.outgoing;
  const auto written = post.file.empty() && post.replaces.empty() ? forms::read_closeout(post.text) : std::nullopt;
  if (!written) return;
  for (const crew::Closeout& stored : crew::namesakes(tx.db(), written->form)) {
    if (stored.agent != turn.session.agent && stored.result != written->form.result) continue;
    const auto copy = outbox_.find(copy_key(stored.id));
    if (copy && copy->to.conversation == post.to.conversation) posting.same_as = copy->key;
    return;
  }
}

}  // namespace crewd::knowledge
