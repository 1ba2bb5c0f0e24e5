// The SQL of discussions that only this module needs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crewd/crew/discussions.hpp"

namespace crewd::crew {

[[nodiscard]] std::optional<Discussion> find_discussion(store::Database& db, std::int64_t id);
/// The thread's latest, in any state.
[[nodiscard]] std::optional<Discussion> discussion_in(store::Database& db, const chat::Address& thread);
/// Gives a new one its id.
void save_discussion(store::Transaction& tx, Discussion& discussion);

/// A speaker to wake once a post has been delivered.
struct PendingWake {
  std::int64_t discussion = 0;
  std::string agent;
};
void add_cue(store::Transaction& tx, std::string_view post, const PendingWake& cue);
/// Removes them too.
[[nodiscard]] std::vector<PendingWake> take_cues(store::Transaction& tx, std::string_view post);
[[nodiscard]] bool is_cued(store::Database& db, const PendingWake& cue);

[[nodiscard]] std::vector<Discussion> running_discussions(store::Database& db);

}  // namespace crewd::crew
