// What the model is told of its wakes: the time, the place, the speaker, and what it missed. All of that goes in the
// user turn, which is stored as sent, so that the system prompt stays the same.
#pragma once

#include <span>

#include "crewd/agent/runner.hpp"

#include "context.hpp"

namespace crewd::agent {

/// Whether the session lives in the chat that its reply goes to, rather than only reporting there.
[[nodiscard]] bool follows_chat(const Turn& turn, const queue::Wake& wake);

/// The session that this wake is for, as stored or new, and moved to where the wake is.
[[nodiscard]] Session session_for(store::Database& db, const queue::Wake& wake);

/// Leaves the old context behind where the wake or the session's reset policy asks for that, and gives a new thread
/// its channel's context where inheritParent does.
Task<> begin_context(TurnServices& services, Turn& turn, Context& context);

/// Also moves the session's `heard` on.
Task<model::Entry> compose_input(TurnServices& services, Turn& turn, std::span<const queue::Item> wakes);

}  // namespace crewd::agent
