// Why a job can no longer run, though nobody has changed it.
#pragma once

#include <optional>
#include <string>

#include "crewd/config/snapshot.hpp"
#include "crewd/schedules/jobs.hpp"
#include "crewd/work/audience.hpp"

namespace crewd::schedules {

struct Lapse {
  std::string why;  ///< Continues "Paused, because", and ends with what to do.
  /// Whether an owner can be told where the job posts.
  bool can_post = false;
};

/// Its agent, its channel or whoever asked for it has left the config. Empty for a job that is not active.
[[nodiscard]] std::optional<Lapse> lapse_of(store::Database& db, const config::Snapshot& config, const CronJob& job);

/// People asked for it in a chat, and none of them is an owner any longer.
[[nodiscard]] bool has_lost_its_owners(store::Database& db, const config::Snapshot& config, const CronJob& job);

/// The same where the config names no owners, so that they are the workspace's admins. It may ask the platform.
[[nodiscard]] bool has_lost_its_admins(store::Transaction& tx, const config::Snapshot& config,
                                       work::Audiences& audiences, const CronJob& job);

inline constexpr const char* no_longer_an_owner =
    "whoever asked for it is no longer an owner. Check what it does and where it posts.";

}  // namespace crewd::schedules
