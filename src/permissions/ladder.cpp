#include "crewd/permissions/ladder.hpp"

#include "crewd/permissions/grants.hpp"

#include "answers.hpp"

namespace crewd::permissions {

struct Ladder::Parts {
  Parts(agent::Workshop& workshop, queue::Timers& timers)
      : boundaries(workshop.writer.db()), cards(workshop), approvals(workshop, timers, cards, audit) {}

  Boundaries boundaries;
  Audit audit;
  ApprovalCards cards;
  ApprovalService approvals;
};

Ladder::Ladder(const config::Live& config, agent::Workshop& workshop, agent::Runner& runner, queue::Timers& timers,
               intake::Commands& commands)
    : parts_(std::make_unique<Parts>(workshop, timers)) {
  Parts& parts = *parts_;
  add_approval_commands(commands, config, workshop.writer.db(), parts.approvals, parts.cards);
  runner.on_stop(
      [&parts](store::Transaction& tx, const std::string& session) { parts.approvals.withdraw(tx, session); });
  workshop.tree.on_cancelled([&parts](store::Transaction& tx, const work::Work& cancelled, std::string_view /*why*/) {
    parts.approvals.withdraw(tx, cancelled.session, cancelled.id);
  });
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
