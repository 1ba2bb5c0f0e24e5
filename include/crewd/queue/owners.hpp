// Whom to mention when an owner is needed, and whose answer counts.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crewd/chat/message.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/queue/inbox.hpp"
#include "crewd/store/database.hpp"

namespace crewd::queue {

/// The owners that the config names for the place's account. Where it names none, the workspace's admins are the
/// owners: then the one who last gave the crew work, or else whoever began the thread, who knows how to reach one.
[[nodiscard]] std::vector<std::string> owners_to_call(store::Database& db, const config::Snapshot& config,
                                                      const chat::Address& place);
/// The same as mentions, each followed by a space. The local chat has one reader, who needs none.
[[nodiscard]] std::string mention_owners(store::Database& db, const config::Snapshot& config,
                                         const chat::Address& place);

/// Where to tell an owner of something that concerns the whole gateway: the DM of the first that is known. Empty when
/// none is. A database that cannot be read is no obstacle where the config names one.
[[nodiscard]] std::optional<chat::Address> owners_dm(store::Database& db, const config::Snapshot& config);

/// Whether the last person to wake an agent in this DM was an owner. It searches from the latest wake back, so it is
/// for rare use.
[[nodiscard]] bool is_owners_dm(store::Database& db, std::string_view conversation);

/// Whether the sender of a message may decide a request whose card is on the account `card_account`.
[[nodiscard]] bool may_decide(const config::Snapshot& config, std::string_view card_account, const Wake& message);

}  // namespace crewd::queue
