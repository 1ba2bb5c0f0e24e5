#include "crewd/permissions/ladder.hpp"

#include "crewd/permissions/grants.hpp"

#include "answers.hpp"
#include "task_folders.hpp"

namespace crewd::permissions {

struct Ladder::Parts : Needs {
  Boundaries boundaries{writer.db()};
  Audit audit;
  ApprovalCards cards{writer.db(), outbox, audiences};
  ApprovalService approvals{writer, inbox, tools, timers, cards, audit};
};

Ladder::Ladder(const Needs& needs) : parts_(std::make_unique<Parts>(needs)) {
  Parts& parts = *parts_;
  add_approval_commands(needs.commands, needs.config, needs.writer.db(), parts.approvals, parts.cards);
  needs.commands.add(folder_command(needs.config));
  needs.runner.on_stop(
      [&parts](store::Transaction& tx, const std::string& session) { parts.approvals.withdraw(tx, session); });
  needs.tree.on_cancelled([&parts](store::Transaction& tx, const work::Work& cancelled, std::string_view /*why*/) {
    parts.approvals.withdraw(tx, cancelled.session, cancelled.id);
  });
  needs.outbox.on_lost(
      [&parts](store::Transaction& tx, const queue::LostPost& post) { parts.approvals.close_overtaken(tx, post); });
}

Ladder::~Ladder() = default;

agent::TurnObserver& Ladder::observer() { return parts_->approvals; }

Boundaries& Ladder::boundaries() { return parts_->boundaries; }

Approvals& Ladder::approvals() { return parts_->approvals; }

Audit& Ladder::audit() { return parts_->audit; }

Result<> Ladder::decide(store::Transaction& tx, std::int64_t id, Answer answer, std::string_view owner) {
  return parts_->approvals.decide(tx, id, answer, owner);
}

}  // namespace crewd::permissions
