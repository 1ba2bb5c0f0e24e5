#include "crewd/workbench/workbench.hpp"

#include "crewd/workbench/browser_host.hpp"

#include "checkouts.hpp"
#include "rules.hpp"
#include "tools.hpp"

namespace crewd::workbench {

bool can_be_rule(const std::string& text) {
  const std::vector<config::CommandRule> rules{{text}};
  return !text.contains('*') && !coverage_of(parse_command_line(text), rules).value_or(Coverage{}).rules.empty();
}

struct Workbench::Parts : Needs {
  void stop(store::Transaction& tx, const std::string& session) {
    tx.after_commit([this, session] {
      jobs.stop_session(session);
      benches.stop_session(session);
    });
  }

  Egress egress{config, clock, writer, ladder.audit()};
  Reserve reserve{config.get()->paths.own()};
  Benches benches{scope, clock, egress, reserve};
  Shell shell{clock, native_sandbox(), benches, egress, worker};
  CommandJobs jobs{scope, clock, writer, inbox};
  Checkouts checkouts{clock, writer, inbox, egress, shell};
  BrowserHost browser_host{egress, shell};
};

Workbench::Workbench(const Needs& needs) : parts_(std::make_unique<Parts>(needs)) {
  Parts& parts = *parts_;
  needs.tools.add(
      make_exec_tool(needs.ladder, needs.writer.db(), {parts.egress, parts.benches, parts.shell, parts.jobs}));
  needs.tools.add(make_process_tool(needs.ladder.approvals(), parts.jobs));
  needs.ladder.boundaries().guard = std::bind_front(&Checkouts::enter, &parts.checkouts);
  needs.runner.on_stop(std::bind_front(&Parts::stop, &parts));
  needs.tree.on_cancelled([&parts](store::Transaction& tx, const work::Work& cancelled, std::string_view /*why*/) {
    if (cancelled.owns_session || work::latest_in(tx.db(), cancelled.session) == cancelled.id)
      parts.stop(tx, cancelled.session);
  });
}

Workbench::~Workbench() = default;

void Workbench::start() {
  parts_->reserve.release();
  if (auto rows = stored_jobs(parts_->writer.db()); !rows.empty())
    parts_->scope.spawn("lost commands", report_lost_jobs(parts_->writer, parts_->inbox, std::move(rows)));
}

void Workbench::set_gateway_port(std::uint16_t port) { parts_->egress.gateway_port = port; }

bool Workbench::runs_commands(std::string_view agent) const { return parts_->benches.occupied(agent); }

Task<std::string> Workbench::sandbox_trouble() { return parts_->shell.sandbox_trouble(parts_->config.get()); }

BrowserHost& Workbench::browser_host() { return parts_->browser_host; }

}  // namespace crewd::workbench
