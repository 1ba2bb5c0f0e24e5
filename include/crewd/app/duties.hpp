// What an agent's removal ends, or hands to another.
#pragma once

#include <string>
#include <vector>

#include "crewd/crew/tasks.hpp"
#include "crewd/schedules/jobs.hpp"

namespace crewd::app {

struct Duties {
  std::vector<crew::TaskRecord> tasks;   ///< Those under way.
  std::vector<schedules::CronJob> jobs;  ///< Not its heartbeat.
};

[[nodiscard]] Duties duties_of(store::Database& db, const std::string& agent);

}  // namespace crewd::app
