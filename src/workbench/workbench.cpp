#include "crewd/workbench/workbench.hpp"

#include "tools.hpp"

namespace crewd::workbench {

struct Workbench::Parts : Needs {
  Shell shell{clock, native_sandbox()};
  CommandJobs jobs{scope, clock, writer, inbox};
};

Workbench::Workbench(const Needs& needs) : parts_(std::make_unique<Parts>(needs)) {
  CommandJobs& jobs = parts_->jobs;
  needs.tools.add(make_exec_tool(needs.ladder.boundaries(), needs.ladder.approvals(), needs.ladder.audit(),
                                 needs.writer, parts_->shell, jobs));
  needs.tools.add(make_process_tool(jobs));
  needs.runner.on_stop([&jobs](store::Transaction& tx, const std::string& session) {
    tx.after_commit([&jobs, session] { jobs.stop_session(session); });
  });
  needs.tree.on_cancelled([&jobs](store::Transaction& tx, const work::Work& cancelled, std::string_view /*why*/) {
    if (cancelled.owns_session || work::latest_in(tx.db(), cancelled.session) == cancelled.id) {
      tx.after_commit([&jobs, session = cancelled.session] { jobs.stop_session(session); });
    }
  });
}

Workbench::~Workbench() = default;

bool Workbench::runs_commands(std::string_view agent) const { return parts_->jobs.any_running(agent); }

Task<std::string> Workbench::sandbox_trouble() { return parts_->shell.sandbox_trouble(parts_->config.get()); }

}  // namespace crewd::workbench
