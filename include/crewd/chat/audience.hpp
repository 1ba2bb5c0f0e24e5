// Who can read a conversation, free of any platform.
#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>

#include "crewd/base/clock.hpp"

namespace crewd::chat {

/// People only: bots are left out.
struct Audience {
  std::string workspace;
  bool open = false;     ///< Every member of the workspace can read it.
  bool partial = false;  ///< `members` names only some.
  bool unseen = false;   ///< It does not exist, or is hidden from the bot. It is then `partial` too.
  bool archived = false;
  std::set<std::string> members;
  /// Those who can read only what they have been invited to: guests, and people of other workspaces.
  std::set<std::string> guests;
  std::set<std::string> admins;  ///< Those of `members` who run the workspace.
  /// When the platform listed all of its admins. Without that, `admins` may lack some.
  std::optional<Time> admins_listed_at;
  /// Where each bot knows people by ids of its own: the members and guests again, by ids that all bots share.
  std::set<std::string> shared_ids;

  [[nodiscard]] bool names(const std::string& person) const {
    return members.contains(person) || guests.contains(person);
  }

  /// Whether everyone who can read `other` can read this.
  [[nodiscard]] bool includes(const Audience& other) const {
    if (!other.partial && !other.shared_ids.empty() && std::ranges::includes(shared_ids, other.shared_ids)) return true;
    const auto all_named = [this](const std::set<std::string>& people) {
      return std::ranges::all_of(people, [this](const std::string& person) { return names(person); });
    };
    const bool has_members = (open && workspace == other.workspace) || (!other.partial && all_named(other.members));
    return has_members && all_named(other.guests);
  }
};

}  // namespace crewd::chat
