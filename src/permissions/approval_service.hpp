// The life of an approval: asked, decided or expired, and then run. Use from the event loop only.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "crewd/permissions/ladder.hpp"

#include "cards.hpp"

namespace crewd::permissions {

class ApprovalService final : public Approvals, public agent::TurnObserver {
 public:
  ApprovalService(store::Writer& writer, queue::Inbox& inbox, const agent::Toolbox& tools, queue::Timers& timers,
                  ApprovalCards& cards, const Audit& audit);

  Task<std::optional<agent::ToolResult>> clear(const agent::Call& call, Request request) override;
  [[nodiscard]] const Request* approved(const agent::Call& call) const override;
  Result<> decide(store::Transaction& tx, std::int64_t id, Answer answer, std::string_view owner);
  /// Closes a session's open requests, or only those of one piece of work, and wakes nobody.
  void withdraw(store::Transaction& tx, const std::string& session, std::optional<work::Id> only = {});
  /// Closes the requests beside a lost post, which may have been decided and run.
  void close_overtaken(store::Transaction& tx, const queue::LostPost& post);

  /// Runs the approved call, as the first thing in the turn that its decision starts.
  Task<> prepare(const agent::Turn& turn, const queue::Item& wake, model::Entry& input) override;

 private:
  agent::ToolResult ask(store::Transaction& tx, const agent::Turn& turn, Approval approval);
  void close(store::Transaction& tx, const Approval& approval, bool always);
  void wake_agent(store::Transaction& tx, const Approval& approval);
  void expire(store::Transaction& tx, const queue::Timer& timer);
  Task<agent::ToolResult> run_approved(const agent::Turn& turn, Approval& approval);

  store::Writer& writer_;
  queue::Inbox& inbox_;
  const agent::Toolbox& tools_;
  queue::Timers& timers_;
  ApprovalCards& cards_;
  const Audit& audit_;
  /// By the key of the call.
  std::map<std::string, const Approval*, std::less<>> running_;
};

}  // namespace crewd::permissions
