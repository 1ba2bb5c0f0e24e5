// What follows when catching up finds a post of ours that the database has no record of: work that the database still
// has under way in that thread is ended, and an owner is told what is missing. What a platform cannot show to be still
// open after `crewd restore` is ended in the same way.
#include <algorithm>
#include <set>

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/restores.hpp"
#include "crewd/permissions/approvals.hpp"
#include "crewd/phrases/stopping.hpp"
#include "crewd/phrases/upkeep.hpp"
#include "crewd/queue/owners.hpp"
#include "crewd/queue/renames.hpp"

#include "gateway/core.hpp"

namespace crewd::app {
namespace {

constexpr const char* report_kind = "report_losses";
constexpr std::size_t most_threads_linked = 10;
/// Each takes a call before any turn can start. Catching up finds the rest.
constexpr std::size_t most_threads_checked = 20;

/// The highest piece that waits for this one. Jobs and board tasks outlive a run, and stay.
work::Work top_of(store::Database& db, work::Work piece) {
  for (auto above = work::find(db, piece.parent); above; above = work::find(db, piece.parent)) {
    if (above->kind == work::Kind::job || above->kind == work::Kind::board_task) break;
    piece = std::move(*above);
  }
  return piece;
}

void end_overtaken_turns(Core& core, store::Transaction& tx, const queue::LostPost& post) {
  const chat::Address& thread = post.to;
  if (thread.conversation.empty()) return;
  std::vector<work::Work> tops;
  for (const std::string& session : core.inbox.open_sessions(thread)) {
    for (const queue::Item& wake : core.inbox.open(session)) {
      const bool is_here = wake.reply_to.conversation == thread.conversation && wake.reply_to.thread == thread.thread;
      const auto piece = work::find(tx.db(), wake.work);
      if (piece && is_here && wake.added_at < post.reopened_at) tops.push_back(top_of(tx.db(), *piece));
    }
  }
  core.tree.cancel(tx, std::move(tops), phrases::ended_by_restore());
}

std::string list_threads(const chat::Channels& channels, const std::vector<queue::LostPost>& posts, chat::Language in) {
  std::set<std::pair<std::string, std::string>> seen;
  std::string list;
  for (const queue::LostPost& post : posts) {
    const bool is_new =
        seen.emplace(post.to.conversation, post.to.thread.empty() ? post.message : post.to.thread).second;
    if (!is_new || seen.size() > most_threads_linked) continue;
    const auto channel = channels.find(post.to.account);
    const std::string link = channel ? channel->link(post.to, post.message) : "";
    const std::string when = iso_time(post.at);
    list +=
        fmt::format("\n- <#{}>, {}", post.to.conversation, link.empty() ? when : fmt::format("[{}]({})", when, link));
  }
  if (seen.size() > most_threads_linked) list += "\n- " + phrases::and_more(in, seen.size() - most_threads_linked);
  return list;
}

void report_losses(Core& core, store::Transaction& tx) {
  const auto posts = core.outbox.take_untold_losses(tx);
  if (posts.empty()) return;
  const std::string text =
      phrases::database_restored(posts.size(), iso_time(posts.front().at), iso_time(posts.back().at));
  tx.after_commit([text] { log::warn("{}", text); });
  // Only an owner is shown where the posts are.
  const auto owner = queue::owners_dm(tx.db(), *core.config.get());
  const chat::Address to = owner.value_or(posts.back().to);
  const chat::Language in = chat::language_for(tx.db(), to);
  core.outbox.add(tx, {.key = "restored:" + random_id(),
                       .to = to,
                       .text = phrases::retell(in, text) + (owner ? list_threads(core.channels, posts, in) : ""),
                       .notice = true});
}

bool shows_history(const std::string& account) {
  return account == config::local_account || config::platform_of(account).can.history;
}

/// With the keys of its posts, which tell which card is which, and whether it has been closed.
bool shows_keys(const std::string& account) {
  return account == config::local_account || (shows_history(account) && config::platform_of(account).can.reads_back);
}

void say_nothing_can_be_read(Core& core, store::Transaction& tx, const config::Account& account) {
  const std::string_view platform = account.platform->title;
  log::warn("[{}] {}", account.id, phrases::restored_unseen(chat::Language::english, platform));
  const auto owners = queue::owners_to_call(tx.db(), *core.config.get(), {account.id});
  if (owners.empty()) return;
  const chat::Address to{account.id, owners.front(), ""};
  core.outbox.add(tx, {.key = "restored:" + random_id(),
                       .to = to,
                       .text = phrases::restored_unseen(chat::language_for(tx.db(), to), platform),
                       .notice = true});
}

void end_what_cannot_be_checked(Core& core, store::Transaction& tx, const chat::Restore& restore) {
  const auto config = core.config.get();
  std::set<chat::Address> doubtful;
  // Without history, a job may have run at any time until the restore.
  Time ran_until = restore.last_post;
  for (const config::Account& account : config->accounts) {
    if (!account.unusable.empty() || shows_keys(account.id)) continue;
    doubtful.emplace();
    if (shows_history(account.id)) continue;
    ran_until = restore.at;
    if (account.id == config->default_account_on(*account.platform)) say_nothing_can_be_read(core, tx, account);
  }
  for (const auto& approval : permissions::pending_approvals(tx.db())) {
    if (!shows_keys(approval.thread.account)) doubtful.insert(approval.thread);
  }
  for (const std::string& session : core.inbox.open_sessions()) {
    for (const queue::Item& wake : core.inbox.open(session)) {
      if (!shows_history(wake.reply_to.account)) doubtful.insert(wake.reply_to);
    }
  }
  for (const chat::Address& place : doubtful) {
    core.outbox.record_lost(tx, {.to = place, .at = ran_until, .reopened_at = restore.at});
  }
}

Task<> follow_restore(Core& core) {
  if (chat::latest_restore(*core.db).at == Time()) co_return;
  co_await core.writer.commit([&](store::Transaction& tx) {
    if (const auto restore = chat::take_new_restore(tx)) end_what_cannot_be_checked(core, tx, *restore);
  });
}

}  // namespace

std::vector<chat::Address> unfinished_threads(Core& core) {
  std::vector<chat::Address> threads;
  const auto add = [&](chat::Address thread) {
    thread.account = queue::current_name(*core.db, *core.config.get(), thread.account);
    if (thread.account == config::local_account || thread.conversation.empty() || !core.channels.find(thread.account))
      return;
    if (threads.size() < most_threads_checked && std::ranges::count(threads, thread) == 0)
      threads.push_back(std::move(thread));
  };
  for (const auto& approval : permissions::pending_approvals(*core.db)) add(approval.thread);
  for (const std::string& session : core.inbox.open_sessions()) {
    if (threads.size() < most_threads_checked) add(core.inbox.open(session).front().reply_to);
  }
  return threads;
}

void wire_restoring(Core& core) {
  core.on_start.emplace_back([&core] { core.scope.spawn("after a restore", follow_restore(core)); });
  core.timers.on(report_kind, [&core](store::Transaction& tx, const queue::Timer&) { report_losses(core, tx); });
  core.outbox.on_lost([&core](store::Transaction& tx, const queue::LostPost& post) {
    end_overtaken_turns(core, tx, post);
    // Timers wait for catch-up, so one report covers all that it finds.
    core.timers.set(tx, {.kind = report_kind, .due = tx.now()});
  });
}

}  // namespace crewd::app
