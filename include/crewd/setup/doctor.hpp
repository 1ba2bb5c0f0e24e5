// The checks of `crewd doctor`. None changes anything, unless it is told to repair. Use from the event loop only.
#pragma once

#include <vector>

#include "crewd/base/json.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/net/http.hpp"
#include "crewd/store/database.hpp"
#include "crewd/terminal/finding.hpp"

namespace crewd::setup {

using terminal::Finding;
using terminal::Findings;

[[nodiscard]] Findings check_bindings(const config::Snapshot& config);
[[nodiscard]] Findings check_unrestricted_exec(const config::Snapshot& config);
[[nodiscard]] Findings check_document_readers(const config::Snapshot& config);
[[nodiscard]] Findings check_browser(const config::Snapshot& config);
[[nodiscard]] Findings check_certificates(const config::Snapshot& config);

/// Has each model in use call a tool, which costs a few hundred tokens each.
Task<Findings> check_models_live(const config::Snapshot& config, net::Client& http);
/// The same for one model of each of these agents: its primary, or else a fallback. An error means that an agent has
/// none that answers.
Task<Findings> prove_models(const config::Snapshot& config, std::span<const std::string> agents, net::Client& http);
/// Has a sandboxed command read a file in each workspace.
Task<Findings> check_workspaces_live(const config::Snapshot& config);
/// Has the browser show a page, in a sandbox.
Task<Findings> check_browser_live(const config::Snapshot& config);

/// `files` are those that the configuration is read from. With `repair`, those that can be made private are.
[[nodiscard]] Findings check_file_modes(const config::Paths& paths, std::vector<std::filesystem::path> files,
                                        bool repair);
[[nodiscard]] Findings check_database(const config::Paths& paths, std::span<const store::Schema> schemas);
Task<Findings> check_git(const config::Environment& environment);
Task<Findings> check_sandbox(const config::Environment& environment);
/// Starts a workbench on each other machine that an agent uses.
Task<Findings> check_backends(const config::Snapshot& config);
/// `status` is the running gateway's, or null.
[[nodiscard]] Findings check_gateway(const Result<Json>& status);
Task<Findings> check_port(const config::Snapshot& config, const Json& status);
Task<Findings> check_openclaw(const config::Snapshot& config);

}  // namespace crewd::setup
