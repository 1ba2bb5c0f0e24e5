// The parts of an import. Each can be repeated, and reports what it leaves out.
#pragma once

#include <memory>

#include "crewd/schedules/destination.hpp"
#include "crewd/terminal/call.hpp"
#include "crewd/workbench/proposals.hpp"

#include "destination.hpp"

namespace crewd::importer {

/// A takeover's last pass comes once OpenClaw has stopped, and has no summary or question.
enum class Pass { first, last };

struct TranscriptTally {
  Tally sessions;
  Tally messages;
};

/// Each transcript is one commit.
Task<TranscriptTally> import_transcripts(const config::Snapshot& config, Destination& to, workbench::Needs& needs);
Task<Tally> import_jobs(std::shared_ptr<const config::Snapshot> config, Destination& to, workbench::Needs& needs,
                        Pass pass);
/// What is damaged is left for import_pairings() to report.
[[nodiscard]] schedules::Paired source_pairings(const config::Snapshot& config, Destination& to);
Task<Tally> import_pairings(const config::Snapshot& config, Destination& to);

// What an import offers, and does only on a yes or a flag: it widens what agents may do.
Task<> offer_permissions(const terminal::Call& call, Destination& to, const workbench::Needs& needs);
void offer_skills(const terminal::Call& call, const config::Snapshot& config);
Result<> offer_unrestricted_exec(const terminal::Call& call, const config::Snapshot& config);

}  // namespace crewd::importer
