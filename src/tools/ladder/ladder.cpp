#include "crewd/tools/ladder.hpp"

#include "../exec/tools.hpp"
#include "../files/tools.hpp"
#include "answers.hpp"
#include "permissions.hpp"

namespace crewd::tools {

struct Ladder::Parts {
  Parts(Scope& scope, const config::Live& live, agent::Workshop& workshop, queue::Timers& timers)
      : config(live),
        boundaries(workshop.writer.db()),
        cards(workshop),
        approvals(workshop, timers, cards, audit),
        shell(workshop.clock, native_sandbox()),
        jobs(scope, workshop.clock, workshop.writer, workshop.inbox) {}

  const config::Live& config;
  Boundaries boundaries;
  Audit audit;
  ApprovalCards cards;
  ApprovalService approvals;
  Shell shell;
  CommandJobs jobs;
};

Ladder::Ladder(Scope& scope, const config::Live& config, agent::Workshop& workshop, agent::Runner& runner,
               queue::Timers& timers, intake::Commands& commands)
    : parts_(std::make_unique<Parts>(scope, config, workshop, timers)) {
  Parts& parts = *parts_;
  workshop.tools.add(make_read_tool(parts.boundaries, parts.approvals));
  for (auto& tool : make_writing_tools(parts.boundaries, parts.approvals)) workshop.tools.add(std::move(tool));
  workshop.tools.add(
      make_exec_tool(parts.boundaries, parts.approvals, parts.audit, workshop.writer, parts.shell, parts.jobs));
  workshop.tools.add(make_process_tool(parts.jobs));
  workshop.observers.push_back(&parts.approvals);
  add_approval_commands(commands, config, workshop.writer.db(), parts.approvals, parts.cards);
  runner.on_stop([&parts](store::Transaction& tx, const std::string& session) {
    parts.approvals.withdraw(tx, session);
    tx.after_commit([&parts, session] { parts.jobs.stop_session(session); });
  });
  workshop.tree.on_cancelled([&parts](store::Transaction& tx, const work::Work& cancelled, std::string_view /*why*/) {
    parts.approvals.withdraw(tx, cancelled.session, cancelled.id);
    if (cancelled.owns_session || work::latest_in(tx.db(), cancelled.session) == cancelled.id) {
      tx.after_commit([&parts, session = cancelled.session] { parts.jobs.stop_session(session); });
    }
  });
}

Ladder::~Ladder() = default;

Boundaries& Ladder::boundaries() { return parts_->boundaries; }

Approvals& Ladder::approvals() { return parts_->approvals; }

Audit& Ladder::audit() { return parts_->audit; }

Result<> Ladder::decide(store::Transaction& tx, std::int64_t id, Answer answer, std::string_view owner) {
  return parts_->approvals.decide(tx, id, answer, owner);
}

bool Ladder::runs_commands(std::string_view agent) const { return parts_->jobs.any_running(agent); }

Task<std::string> Ladder::sandbox_trouble() { return parts_->shell.sandbox_trouble(parts_->config.get()); }

}  // namespace crewd::tools
