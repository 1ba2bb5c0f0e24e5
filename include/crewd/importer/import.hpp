// Bringing OpenClaw's state into crewd's, which is beside it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "crewd/config/snapshot.hpp"
#include "crewd/schedules/jobs.hpp"
#include "crewd/store/database.hpp"
#include "crewd/terminal/call.hpp"

namespace crewd::importer {

store::Schema import_schema();

[[nodiscard]] std::vector<Option> import_options();
/// Except for a dry run, it needs the state's lock, and so a stopped gateway.
Task<terminal::Outcome> import_openclaw(const terminal::Call& call, std::span<const store::Schema> schemas);
/// The same for what has come since, once OpenClaw has stopped, without a summary or a question. The next start
/// answers what OpenClaw has left unanswered.
Task<terminal::Outcome> import_latest(const terminal::Call& call, std::span<const store::Schema> schemas,
                                      Time swap_began);

/// OpenClaw's enabled jobs that have not been brought, as they would be here. One that cannot come is disabled, and its
/// note says why. Changes nothing.
Task<std::vector<schedules::CronJob>> jobs_to_come(std::shared_ptr<const config::Snapshot> config,
                                                   store::Database& known, std::span<const store::Schema> schemas);

/// One line for each job that has been added, changed or removed here since it was imported.
[[nodiscard]] std::vector<std::string> job_changes(store::Database& db);

}  // namespace crewd::importer
