// Where a `message` call is aimed, and whether that is inside the crew. Use from the event loop only.
#pragma once

#include "crewd/agent/runner.hpp"

namespace crewd::tools {

struct Target {
  chat::Address address;  ///< On the account through which the agent speaks there.
  chat::Conversation conversation;
  bool is_person = false;  ///< The conversation's id is a user's.
  bool inside = false;     ///< One of the crew's channels, an owner, or where the turn takes place.
};

/// Whether the config lists or binds this channel on the platform.
[[nodiscard]] bool is_crew_channel(const config::Snapshot& config, const config::Platform* platform,
                                   const chat::Conversation& conversation);

/// The account from which a turn looks at a platform: its own if that is on it. Null when the platform has none.
[[nodiscard]] const config::Account* account_on(const agent::Turn& turn, const config::Platform* platform);

struct TargetSources {
  Clock& clock;
  store::Database& db;
  const chat::Channels& channels;
  const chat::History& history;
};

/// From the arguments `target`, `channel`, `accountId`, `threadId`, `replyTo` and `topLevel`.
Task<Result<Target>> find_target(TargetSources sources, const agent::Turn& turn, const Json& arguments);

}  // namespace crewd::tools
