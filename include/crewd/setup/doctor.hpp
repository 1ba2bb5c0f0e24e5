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

[[nodiscard]] Findings check_settings(const config::Snapshot& config);
[[nodiscard]] Findings check_unused_settings(const config::Snapshot& config);
[[nodiscard]] Findings check_bindings(const config::Snapshot& config);
[[nodiscard]] Findings check_unrestricted_exec(const config::Snapshot& config);
[[nodiscard]] Findings check_role_files(const config::Snapshot& config, std::span<const store::Schema> schemas);
[[nodiscard]] Findings check_document_readers(const config::Snapshot& config);
[[nodiscard]] Findings check_certificates(const config::Snapshot& config);

Task<Findings> check_accounts(const config::Snapshot& config, const config::Platform& platform, net::Client& http);
Task<Findings> check_models(const config::Snapshot& config, net::Client& http);

/// Has each model in use call a tool, which costs a few hundred tokens each.
Task<Findings> check_models_live(const config::Snapshot& config, net::Client& http);
/// Has a sandboxed command read a file in each workspace.
Task<Findings> check_workspaces_live(const config::Snapshot& config);

/// `files` are those that the configuration is read from. With `repair`, those that can be made private are.
[[nodiscard]] Findings check_file_modes(const config::Paths& paths, std::vector<std::filesystem::path> files,
                                        bool repair);
[[nodiscard]] Findings check_database(const config::Paths& paths, std::span<const store::Schema> schemas);
Task<Findings> check_git(const config::Environment& environment);
Task<Findings> check_sandbox(const config::Environment& environment);
/// `status` is the running gateway's, or null.
[[nodiscard]] Findings check_gateway(const Result<Json>& status);
Task<Findings> check_port(const config::Snapshot& config, const Json& status);
Task<Findings> check_openclaw(const config::Snapshot& config);

}  // namespace crewd::setup
