#include "approval.hpp"

#include <algorithm>
#include <span>

#include "crewd/chat/restores.hpp"

namespace crewd::permissions {

BOOST_DESCRIBE_STRUCT(Allowance, (), (kind, subject))
BOOST_DESCRIBE_STRUCT(Request, (), (tool, summary, action, reason, also, step))
BOOST_DESCRIBE_STRUCT(Approval, (),
                      (id, key, asked_at, stage, agent, session, wake, request, arguments, thread, origin, decided_by,
                       result))

namespace {

struct ApprovalRow : Approval {
  Allowance always;  ///< Empty for none.
};
BOOST_DESCRIBE_STRUCT(ApprovalRow, (Approval), (always))

std::vector<Approval> select_approvals(store::Database& db, std::string_view clauses, store::Values values = {}) {
  std::vector<Approval> found;
  for (ApprovalRow& row : db.all<ApprovalRow>(fmt::format("SELECT * FROM approvals {}", clauses), values)) {
    if (!row.always.kind.empty()) row.request.always = row.always;
    found.push_back(std::move(row));
  }
  return found;
}

}  // namespace

Request together(std::vector<Request> requests) {
  Request all = std::move(requests.front());
  for (Request& one : std::span(requests).subspan(1)) {
    all.summary += ", and to " + one.summary;
    all.action += "\n\n" + one.action;
    all.step = std::move(one.step);
    if (all.step.empty() && one.always) all.also.push_back(std::move(*one.always));
  }
  return all;
}

std::optional<Approval> find_approval(store::Database& db, std::int64_t id) {
  auto found = select_approvals(db, "WHERE id = ?", {id});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<Approval> undecided_approvals(store::Database& db, std::string_view session) {
  auto found = session.empty() ? select_approvals(db, "INDEXED BY approvals_pending WHERE stage = 0")
                               : select_approvals(db, "WHERE stage = 0 AND session = ?", {session});
  std::ranges::sort(found, {}, &Approval::id);
  return found;
}

std::vector<PendingApproval> pending_approvals(store::Database& db, std::string_view session) {
  std::vector<PendingApproval> pending;
  for (const Approval& one : undecided_approvals(db, session)) {
    pending.push_back({one.id, one.asked_at, one.agent, one.session, one.thread, one.request.summary,
                       one.request.action, one.request.reason, one.wake});
  }
  return pending;
}

std::optional<std::int64_t> insert_approval(store::Transaction& tx, const Approval& approval) {
  const ApprovalRow row{approval, approval.request.always.value_or(Allowance{})};
  return tx.insert("approvals", row, {{"asked_at", tx.now()}}, "DO NOTHING");
}

void reserve_approval_id(store::Transaction& tx, std::int64_t id) {
  if (tx.run("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'approvals'", {id}) == 0) {
    tx.run("INSERT INTO sqlite_sequence VALUES ('approvals', ?)", {id});
  }
}

void skip_approval_ids(store::Transaction& tx) {
  reserve_approval_id(
      tx, tx.db().integer("SELECT seq FROM sqlite_sequence WHERE name = 'approvals'") + chat::most_cards_lost);
}

bool prune_approvals(store::Transaction& tx, Time before) {
  return tx.run(
             "DELETE FROM approvals WHERE id IN (SELECT id FROM approvals WHERE stage >= ? AND asked_at < ? LIMIT 500)",
             {Approval::Stage::done, before}) > 0;
}

void update_approval(store::Transaction& tx, const Approval& approval) {
  tx.run("UPDATE approvals SET stage = ?, decided_by = ?, result = ? WHERE id = ?",
         {approval.stage, approval.decided_by, approval.result, approval.id});
}

}  // namespace crewd::permissions
