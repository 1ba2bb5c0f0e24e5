// A tool that works inside the turn's boundary. Any call of one can first ask for a folder, with `folder`
// and `readOnly`.
#pragma once

#include "crewd/permissions/approvals.hpp"
#include "crewd/permissions/boundary.hpp"

namespace crewd::permissions {

class BoundedTool : public agent::Tool {
 public:
  BoundedTool(model::ToolSpec spec, const Boundaries& boundaries, Approvals& approvals)
      : spec_(std::move(spec)), boundaries_(boundaries), approvals_(approvals) {}

  [[nodiscard]] const model::ToolSpec& spec() const final { return spec_; }
  Task<agent::ToolResult> run(const agent::Call& call) final;

 protected:
  [[nodiscard]] Approvals& approvals() const { return approvals_; }
  virtual Task<agent::ToolResult> run_within(const agent::Call& call, const Boundary& boundary) = 0;
  /// Asks for a folder, which is inside `granted` already. A tool adds whatever else the call will need to that card.
  virtual Task<agent::ToolResult> ask_for(const agent::Call& call, const Boundary& granted, Request folder);
  /// The one path that a call can change, as the model wrote it; empty when that is not known.
  [[nodiscard]] virtual std::string path_changed_by(const Json& /*arguments*/) const { return {}; }

 private:
  Task<agent::ToolResult> act(const agent::Call& call, const Boundary& boundary);
  Task<agent::ToolResult> run_watched(const agent::Call& call, const Boundary& boundary);

  model::ToolSpec spec_;
  const Boundaries& boundaries_;
  Approvals& approvals_;
};

/// The real path of a folder that can be granted; empty when no grant would add to the boundary. One to write in need
/// not exist yet.
[[nodiscard]] Result<fs::path> folder_to_grant(const Boundary& boundary, std::string_view written, Access access);

}  // namespace crewd::permissions
