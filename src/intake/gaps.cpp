#include "gaps.hpp"

#include <algorithm>

#include "crewd/intake/takeover.hpp"

namespace crewd::intake {
namespace {

/// Covers events that were still on their way, and a clock that differs from the platform's.
constexpr Duration margin = 2min;
constexpr Duration save_every = 5min;
/// How far back to read when the row was written under a clock that was fast, and so tells nothing.
constexpr Duration unknown_gap = 24h;
/// Covers the turns that another gateway gave up as it stopped.
constexpr Duration left_unanswered_for = 10min;

}  // namespace

void take_over_accounts(store::Transaction& tx, const config::Snapshot& config, Time began) {
  for (const config::Account& account : config.accounts) {
    if (account.id == config::local_account) continue;
    tx.run(R"(INSERT INTO listeners VALUES (?1, '', '', ?2, ?2, NULL)
              ON CONFLICT DO UPDATE SET first_at = min(first_at, ?2), heard_until = min(heard_until, ?2))",
           {account.id, began - left_unanswered_for});
    tx.run("REPLACE INTO takeovers VALUES (?, ?, ?)", {account.id, began, tx.now()});
  }
}

Task<> Gaps::begin(std::string account) {
  const Time now = clock_.now();
  if (writer_.db().integer("SELECT 1 FROM listeners WHERE account = ? AND first_at <= ?", {account, now}) == 0) {
    co_await writer_.commit([&](store::Transaction& tx) {
      tx.run("INSERT INTO listeners VALUES (?1, '', '', ?2, ?2, NULL) ON CONFLICT DO UPDATE SET first_at = ?2",
             {account, now});
    });
  }
  open(account, clock_.now());
}

void Gaps::open(const std::string& account, Time since) {
  const auto row = writer_.db().first<std::tuple<Time, Time, std::optional<Time>>>(
      "SELECT first_at, heard_until, older_from FROM listeners WHERE account = ?", {account});
  if (!row) return;
  const auto [first_at, heard_until, older_from] = *row;
  const Time now = clock_.now();
  const Time heard = heard_until > now + margin ? now - unknown_gap : std::min(heard_until, since);
  Time from = std::max(std::min(first_at, now), heard - margin);
  if (const auto earlier = find(account); earlier && !earlier->recent_read) from = std::min(from, earlier->from);
  open_[account] = {{.from = from, .round = ++rounds_, .older_from = std::min(from, older_from.value_or(from))}};
}

void Gaps::mark_read(const chat::Address& where, int round) {
  const auto gap = open_.find(where.account);
  if (gap != open_.end() && gap->second.round == round) gap->second.read.insert(where);
}

Task<> Gaps::close_recent(std::string account, Gap gap, Time scanned_at) {
  co_await writer_.commit([&](store::Transaction& tx) {
    heard_until(tx, account, scanned_at);
    tx.run("UPDATE listeners SET older_from = ? WHERE account = ?", {gap.older_from, account});
  });
  if (const auto now = open_.find(account); now != open_.end() && now->second.round == gap.round) {
    now->second.recent_read = true;
  }
}

Task<> Gaps::close(std::string account, int round, Time scanned_at) {
  co_await writer_.commit([&](store::Transaction& tx) {
    heard_until(tx, account, scanned_at);
    tx.run("UPDATE listeners SET older_from = NULL WHERE account = ?", {account});
  });
  if (const auto gap = find(account); gap && gap->round == round) open_.erase(account);
}

std::optional<Gaps::Gap> Gaps::find(std::string_view account) const {
  const auto gap = open_.find(account);
  return gap == open_.end() ? std::nullopt : std::optional<Gap>(static_cast<const Gap&>(gap->second));
}

bool Gaps::is_before_takeover(std::string_view account, Time time) const {
  return writer_.db().integer("SELECT 1 FROM takeovers WHERE account = ? AND ? < ended", {account, time}) != 0;
}

bool Gaps::is_during_takeover(std::string_view account, Time time) const {
  return writer_.db().integer("SELECT 1 FROM takeovers WHERE account = ? AND ? BETWEEN began AND ended",
                              {account, time}) != 0;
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
        if (const auto gap = find(account); !gap || gap->recent_read)
          heard_until(tx, account, channel->status().alive_at);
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
