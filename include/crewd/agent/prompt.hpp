// The system prompt: the same bytes for every thread and turn of an agent, so that it caches.
#pragma once

#include <span>
#include <string>

#include "crewd/agent/role_files.hpp"
#include "crewd/agent/runner.hpp"

namespace crewd::agent {

/// Those that this turn is shown.
[[nodiscard]] Result<RoleFiles> role_files_for(const Turn& turn, const LinkCheck& check);

/// Posts the files' warnings where a person is waiting: once a day for each file.
Task<> post_role_warnings(TurnServices& services, const Turn& turn, const RoleFiles& files);

/// The workspace files, SOUL.md first; then what observers add; then MEMORY.md and the channel's own prompt.
/// `known` is what is on record of the session's conversation.
[[nodiscard]] std::string system_prompt(const Turn& turn, const chat::Conversation& known, const RoleFiles& files,
                                        std::span<TurnObserver* const> observers);

}  // namespace crewd::agent
