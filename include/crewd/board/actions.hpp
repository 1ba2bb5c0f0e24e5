// The one set of operations behind the tool, the command line, the chat command and the REST API. An action takes a
// JSON object with OpenMOSS's field names, and gives the entity that it made or changed.
#pragma once

#include <vector>

#include "crewd/base/json.hpp"
#include "crewd/board/entities.hpp"
#include "crewd/store/database.hpp"
#include "crewd/work/work.hpp"

namespace crewd::board {

struct Actor {
  /// Empty for a person, who may do anything but an executor's work.
  std::optional<Member> member;
  /// For one of the crew's agents: its turn's session, and the hop count of the wakes that it causes.
  std::string session;
  int hops = 0;
  chat::Address near;  ///< A new task's thread is opened on this platform.
  /// What the actor is doing. A task that it makes is part of that, and the tool limits behind it hold in all later
  /// work on a task to which it adds words.
  work::Id work = 0;

  [[nodiscard]] std::string id() const { return member ? member->id : "owner"; }
};

/// Whether agents will be shown anything that the action was given.
[[nodiscard]] bool adds_words(std::string_view action, const Json& arguments);

/// Whether there is such an action, and the actor's role may take it.
[[nodiscard]] Result<> permits(const Actor& actor, std::string_view action);

struct BadField {
  std::string name;
  bool missing = false;  ///< Otherwise it is of the wrong type.
  std::string message;
};

/// Null counts as absent, and fields that the action does not take are ignored.
[[nodiscard]] std::vector<BadField> bad_fields(std::string_view action, const Json& arguments);

/// "sub_task_id" or "task_id", for a caller that has an id of either kind.
[[nodiscard]] const char* id_field(store::Database& db, std::string_view id);

}  // namespace crewd::board
