#include "crewd/tools/askers.hpp"

#include <algorithm>
#include <iterator>

namespace crewd::tools {
namespace {

bool is_own_request(const queue::Wake& wake) {
  return wake.origin == queue::Origin::person || wake.origin == queue::Origin::outside_bot;
}

/// An owner's approved call must not depend on who has spoken since.
bool carries_work_on(const queue::Wake& wake) { return !is_own_request(wake) && !wake.from_owner; }

/// Those behind the turn's wakes that are not their own messages.
std::vector<Asker> askers_behind(store::Database& db, const agent::Turn& turn) {
  if (std::ranges::none_of(turn.wakes, carries_work_on)) return {};
  std::vector<Asker> askers = stored_askers(db, turn.session.key);
  for (const queue::Item& wake : turn.wakes) {
    if (!carries_work_on(wake) || wake.message.empty()) continue;
    // A colleague's post, such as a mention, speaks for the session that wrote it.
    if (const auto post = chat::History(db).find(wake.reply_to.conversation, wake.message))
      std::ranges::move(stored_askers(db, post->session), std::back_inserter(askers));
  }
  return askers;
}

}  // namespace

store::Schema askers_schema() {
  return {"tools.askers", {R"(
    CREATE TABLE askers(
      session TEXT, agent TEXT, sender TEXT, sender_name TEXT, account TEXT, conversation TEXT, name TEXT,
      kind INTEGER, PRIMARY KEY(session, agent, sender, sender_name, account, conversation)) WITHOUT ROWID;
  )"}};
}

bool may_use(store::Database& db, const agent::Turn& turn, std::string_view tool) {
  const auto allows = [&](const Asker& asker) { return asker_allows(asker, turn, tool); };
  return policy_allows(turn, tool) && std::ranges::all_of(askers_behind(db, turn), allows);
}

std::vector<Asker> askers_of(store::Database& db, const agent::Turn& turn) {
  std::vector<Asker> askers = askers_behind(db, turn);
  for (const queue::Item& wake : turn.wakes) {
    if (carries_work_on(wake)) continue;
    Asker asker{turn.session.agent,
                wake.sender,
                wake.sender_name,
                wake.reply_to.account,
                {wake.reply_to.conversation, turn.session.conversation_name, turn.session.conversation_kind}};
    if (may_be_limited(*turn.config, asker)) askers.push_back(std::move(asker));
  }
  return askers;
}

std::vector<Asker> stored_askers(store::Database& db, std::string_view holder) {
  return db
      .query("SELECT agent, sender, sender_name, account, conversation, name, kind FROM askers WHERE session = ?",
             {holder})
      .all([](const store::Rows& row) {
        return Asker{
            row.text(0), row.text(1), row.text(2), row.text(3), {row.text(4), row.text(5), row.as<chat::Kind>(6)}};
      });
}

void add_askers(store::Transaction& tx, std::string_view holder, const std::vector<Asker>& askers) {
  for (const Asker& one : askers) {
    tx.run("INSERT OR IGNORE INTO askers VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
           {holder, one.agent, one.sender, one.sender_name, one.account, one.conversation.id, one.conversation.name,
            one.conversation.kind});
  }
}

void copy_askers(store::Transaction& tx, std::string_view from, std::string_view to) {
  add_askers(tx, to, stored_askers(tx.db(), from));
}

void forget_askers(store::Transaction& tx, std::string_view holder) {
  tx.run("DELETE FROM askers WHERE session = ?", {holder});
}

void pass_on_askers(store::Transaction& tx, std::string_view holder, const agent::Turn& turn) {
  add_askers(tx, holder, askers_of(tx.db(), turn));
}

void AskerKeeper::before_tools(store::Transaction& tx, const agent::Turn& turn,
                               std::span<const model::ToolCall> /*calls*/) {
  keep(tx, turn);
}

void AskerKeeper::review(store::Transaction& tx, const agent::Turn& turn, agent::Outcome& /*outcome*/) {
  keep(tx, turn);
}

void AskerKeeper::keep(store::Transaction& tx, const agent::Turn& turn) const {
  const std::string& session = turn.session.key;
  const std::vector<Asker> askers = askers_of(tx.db(), turn);
  // Work that waits behind this turn has brought askers of its own.
  if (!stored_askers(tx.db(), session).empty() && inbox_.open(session, turn.wakes.back().id).empty())
    forget_askers(tx, session);
  add_askers(tx, session, askers);
}

}  // namespace crewd::tools
