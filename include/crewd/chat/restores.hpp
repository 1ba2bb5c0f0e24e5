// The latest `crewd restore`. Where a platform cannot show which post had which key, this is all that tells a restored
// database from one that has been through a crash.
#pragma once

#include <optional>

#include "crewd/store/writer.hpp"

namespace crewd::chat {

/// Where lost cards cannot be read, this many numbers are left out, so that their buttons decide nothing new.
inline constexpr std::int64_t most_cards_lost = 1000;

struct Restore {
  Time last_post;  ///< The latest that the database has a record of.
  Time at;
};

/// For a database that has just been put back, before any gateway opens it.
void note_restore(store::Database& db, Time now);
/// Both times are zero if there has been none.
[[nodiscard]] Restore latest_restore(store::Database& db);
/// Gives each restore once.
[[nodiscard]] std::optional<Restore> take_new_restore(store::Transaction& tx);

}  // namespace crewd::chat
