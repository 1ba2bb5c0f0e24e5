#include "distilling.hpp"

#include <algorithm>

#include "crewd/agent/places.hpp"
#include "crewd/base/text.hpp"
#include "crewd/forms/tasks.hpp"
#include "crewd/phrases/reviews.hpp"
#include "crewd/queue/renames.hpp"
#include "crewd/routing/session_key.hpp"
#include "crewd/work/language.hpp"

#include "knowledge_tool.hpp"

namespace crewd::knowledge {
namespace {

constexpr std::string_view copy_prefix = "closeout-copy:";
constexpr int least_signal = 2;
constexpr int most_relatives = 200;
constexpr std::string_view stays_with_author =
    "A closeout of signal 0 or 1 stays with its author, so nothing more is needed.";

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

bool has_lesson(const crew::Closeout& closeout) { return closeout.signal.value_or(0) >= least_signal; }

/// The latest closeouts of the task, and of those that it has delegated.
std::vector<crew::Closeout> closeouts_around(store::Database& db, std::int64_t task) {
  std::vector<crew::Closeout> found = crew::list_closeouts(db, {.task = task});
  for (const crew::TaskRecord& relative : crew::family_of(db, task, most_relatives)) {
    if (auto closeout = relative.parent == task ? crew::find_closeout(db, relative.closeout) : std::nullopt)
      found.push_back(std::move(*closeout));
  }
  return found;
}

/// A revised closeout retells the one before it, and that of a small task retells its delegate's.
bool is_retold(store::Database& db, const crew::TaskRecord& task, const crew::Closeout& closeout) {
  return std::ranges::any_of(closeouts_around(db, task.id), [&](const crew::Closeout& other) {
    const bool same_work = other.task == task.id || task.type <= crew::TaskType::artifact;
    return other.id != closeout.id && same_work && other.signal >= closeout.signal;
  });
}

/// The closeout that a message gives, or speaks of.
std::optional<crew::Closeout> closeout_meant(store::Database& db, const agent::Turn& turn, const std::string& text) {
  const auto task = crew::latest_task(db, turn.session.key);
  std::vector<crew::Closeout> near = task ? closeouts_around(db, task->id) : std::vector<crew::Closeout>();
  const bool says_closeout = lower(text).contains("closeout") || text.contains("沉淀");
  std::erase_if(near, [&](const crew::Closeout& each) {
    // A person who asks for it afterwards has their way.
    if (turn.attended() && each.at < turn.first().added_at) return true;
    return !says_closeout && !text.contains(each.title) && !text.contains(each.tid);
  });
  if (!near.empty()) return std::ranges::max(near, {}, &crew::Closeout::signal);
  const auto written = forms::read_closeout(text);
  return written ? std::optional(written->form) : std::nullopt;
}

queue::Wake distilling_wake(store::Database& db, const config::Snapshot& config, const std::string& officer,
                            const WaitingCloseout& waiting, const crew::Closeout& closeout) {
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
      "It writes the files for you. Beside those calls, say in a line what you keep: that ends your turn.\n\n{}",
      closeout.agent, closeout.signal.value_or(0), closeout.text);
  if (auto known = lessons_for_task(db, closeout.text, officer); !known.empty())
    wake.text += "\n\nThese are stored already, so do not store them again:\n" + lessons_text(std::move(known));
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
  if (officer == nullptr || !has_lesson(closeout) || is_retold(tx.db(), task, closeout)) return;
  const auto channel = agent::channel_of(*config, officer->id, closeout.thread);
  const bool is_there = channel && closeout.posted_to.conversation == channel->conversation;
  const bool posts = channel && !is_there;
  // A session that outlives its tasks may have begun this one elsewhere.
  const auto for_its_work = [&](const auto& check) {
    const Result<> passes = check(task.work);
    return passes ? check(work::current_in(tx.db(), closeout.session)) : passes;
  };
  const auto say_kept = [&](const std::string& why) {
    if (closeout.thread.conversation.empty()) return;
    outbox_.add(
        tx, {.key = fmt::format("closeout-kept:{}", closeout.id), .to = closeout.thread, .text = why, .notice = true});
  };
  const chat::Language language = work::language_of(tx.db(), task.work);
  const chat::Address where = channel.value_or(chat::Address{});
  if (const auto passes = for_its_work([&](work::Id id) { return audiences_.may_show(tx, id, where); }); !passes) {
    return say_kept(phrases::closeout_not_copied(language, closeout.title, officer->id, passes.error().message));
  }
  if (posts) {
    // As a notice it wakes nobody whom it mentions, and the officer is not shown it a second time as the thread's root.
    outbox_.add(tx, {.key = copy_key(closeout.id),
                     .to = agent::seat_of(*config, closeout.agent, *channel),
                     .text = closeout.text,
                     .agent = closeout.agent,
                     .notice = true});
  }
  if (closeout.agent == officer->id) return;
  if (const auto passes = for_its_work([&](work::Id id) { return audiences_.may_keep(tx, id); }); !passes) {
    return say_kept(phrases::closeout_not_distilled(language, closeout.title, passes.error().message));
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
    const queue::Wake wake =
        closeout ? distilling_wake(tx.db(), *config, officer->id, *next, *closeout) : queue::Wake{};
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
    const config::Agent* officer = agent::agent_with_role(*turn.config, "ko");
    const auto channel = officer != nullptr ? agent::channel_of(*turn.config, officer->id, post.to) : std::nullopt;
    const std::string& there = post.to.conversation;
    if (!has_lesson(stored) && channel && channel->conversation == there && stored.posted_to.conversation != there &&
        turn.reply_to().conversation != there) {
      posting.refusal = fmt::format("Not posted. {}", stays_with_author);
    }
    return;
  }
}

void Distilling::handing_off(store::Transaction& tx, const agent::Turn& turn, tools::Handoff& handoff) {
  const config::Agent* target = turn.config->find_agent(handoff.wake.agent);
  if (!handoff.wakes_target || turn.session.is_subagent() || target == nullptr || target->role != "ko") return;
  // It is an anchor's packet, or the officer has been given a task there.
  if (crew::current_task(tx.db(), handoff.wake.session)) return;
  const auto closeout = closeout_meant(tx.db(), turn, handoff.wake.text);
  if (!closeout) return;
  handoff.wakes_target = false;
  handoff.note += has_lesson(*closeout)
                      ? fmt::format(" Not sent: the gateway gives {} this closeout by itself, once.", target->id)
                      : fmt::format(" Not sent. {}", stays_with_author);
}

}  // namespace crewd::knowledge
