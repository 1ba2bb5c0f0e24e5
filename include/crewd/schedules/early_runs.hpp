// Reminders that a fast clock has used up. Use from the event loop only.
#pragma once

#include "crewd/config/snapshot.hpp"
#include "crewd/queue/outbox.hpp"

namespace crewd::schedules {

/// For each job that has had its last run before its time, says so once: where it posted, or else to an owner.
Task<> report_early_runs(Clock& clock, store::Writer& writer, const config::Live& config, queue::Outbox& outbox);

}  // namespace crewd::schedules
