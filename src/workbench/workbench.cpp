#include "crewd/workbench/workbench.hpp"

#include "tools.hpp"

namespace crewd::workbench {

struct Workbench::Parts {
  const config::Live& config;
  Shell shell;
  CommandJobs jobs;
};

Workbench::Workbench(Scope& scope, const config::Live& config, agent::Workshop& workshop, agent::Runner& runner,
                     permissions::Ladder& ladder)
    : parts_(new Parts{
          config, {workshop.clock, native_sandbox()}, {scope, workshop.clock, workshop.writer, workshop.inbox}}) {
  CommandJobs& jobs = parts_->jobs;
  workshop.tools.add(
      make_exec_tool(ladder.boundaries(), ladder.approvals(), ladder.audit(), workshop.writer, parts_->shell, jobs));
  workshop.tools.add(make_process_tool(jobs));
  runner.on_stop([&jobs](store::Transaction& tx, const std::string& session) {
    tx.after_commit([&jobs, session] { jobs.stop_session(session); });
  });
  workshop.tree.on_cancelled([&jobs](store::Transaction& tx, const work::Work& cancelled, std::string_view /*why*/) {
    if (cancelled.owns_session || work::latest_in(tx.db(), cancelled.session) == cancelled.id) {
      tx.after_commit([&jobs, session = cancelled.session] { jobs.stop_session(session); });
    }
  });
}

Workbench::~Workbench() = default;

bool Workbench::runs_commands(std::string_view agent) const { return parts_->jobs.any_running(agent); }

Task<std::string> Workbench::sandbox_trouble() { return parts_->shell.sandbox_trouble(parts_->config.get()); }

}  // namespace crewd::workbench
