// Jobs in OpenClaw's JSON form, which the `cron` tool and the routes both take.
#pragma once

#include "crewd/schedules/scheduler.hpp"

namespace crewd::schedules {

/// `job` with what `written` says laid over it, checked against the config. A job with no id is new.
[[nodiscard]] Result<CronJob> read_job(CronJob job, const Json& written, const JobAuthor& author,
                                       const config::Snapshot& config, Time now);

}  // namespace crewd::schedules
