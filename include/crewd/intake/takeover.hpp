// Carrying on from another gateway that had the same bots.
#pragma once

#include "crewd/config/snapshot.hpp"
#include "crewd/store/writer.hpp"

namespace crewd::intake {

/// The other was told to stop at `began`, and now has. Each account's next catch-up reaches back over its last minutes,
/// and takes what the bot has posted until now for its answers.
void take_over_accounts(store::Transaction& tx, const config::Snapshot& config, Time began);

}  // namespace crewd::intake
