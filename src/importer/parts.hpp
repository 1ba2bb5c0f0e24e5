// The parts of an import. Each can be repeated, and reports what it leaves out.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "crewd/workbench/proposals.hpp"

#include "destination.hpp"

namespace crewd::importer {

struct TranscriptTally {
  Tally sessions;
  Tally messages;
};

/// Each transcript is one commit.
Task<TranscriptTally> import_transcripts(const config::Snapshot& config, Destination& to, workbench::Needs& needs);
Task<Tally> import_jobs(std::shared_ptr<const config::Snapshot> config, Destination& to, workbench::Needs& needs);
Task<Tally> import_pairings(const config::Snapshot& config, Destination& to);

}  // namespace crewd::importer
