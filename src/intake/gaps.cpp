#include "gaps.hpp"

#include <algorithm>

namespace crewd::intake {
namespace {

/// Covers events that were still on their way, and a clock that differs from the platform's.
constexpr Duration margin = 2min;
constexpr Duration save_every = 5min;

}  // namespace

Task<> Gaps::begin(std::string account) {
  if (writer_.db().integer("SELECT 1 FROM listeners WHERE account = ?", {account}) == 0) {
    const Time now = clock_.now();
    co_await writer_.commit([&](store::Transaction& tx) {
      tx.run("INSERT OR IGNORE INTO listeners VALUES (?1, '', '', ?2, ?2)", {account, now});
    });
  }
  open(account, clock_.now());
}

void Gaps::open(const std::string& account, Time since) {
  const auto from = writer_.db().first<Time>(
      "SELECT max(first_at, min(heard_until, ?) - ?) FROM listeners WHERE account = ?", {since, margin, account});
  if (!from) return;
  const auto earlier = find(account);
  open_[account] = {{earlier ? std::min(earlier->from, *from) : *from, ++rounds_}};
}

void Gaps::mark_read(const chat::Address& where, int round) {
  const auto gap = open_.find(where.account);
  if (gap != open_.end() && gap->second.round == round) gap->second.read.insert(where);
}

Task<> Gaps::close(std::string account, int round, Time scanned_at) {
  co_await writer_.commit([&](store::Transaction& tx) { heard_until(tx, account, scanned_at); });
  if (const auto gap = find(account); gap && gap->round == round) open_.erase(account);
}

std::optional<Gaps::Gap> Gaps::find(std::string_view account) const {
  const auto gap = open_.find(account);
  return gap == open_.end() ? std::nullopt : std::optional(Gap{gap->second.from, gap->second.round});
}

bool Gaps::covers(const chat::Address& thread) const {
  const auto gap = open_.find(thread.account);
  return gap != open_.end() && !gap->second.read.contains(thread) &&
         !gap->second.read.contains({thread.account, thread.conversation, ""});
}

Task<> Gaps::keep_time() {
  for (;;) {
    co_await clock_.sleep(save_every);
    co_await writer_.commit([&](store::Transaction& tx) {
      for (const auto& [account, channel] : channels_.all) {
        if (!find(account)) heard_until(tx, account, channel->status().alive_at);
      }
    });
  }
}

void Gaps::heard_until(store::Transaction& tx, const std::string& account, Time time) const {
  const auto channel = channels_.find(account);
  if (!channel) return;
  const chat::Identity identity = channel->identity();
  tx.run("UPDATE listeners SET heard_until = ?, user_id = ?, bot_id = ? WHERE account = ?",
         {time, identity.user_id, identity.bot_id, account});
}

}  // namespace crewd::intake
