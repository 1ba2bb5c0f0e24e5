// What the daemon says about a discussion, to its agents and to the person.
#pragma once

#include <functional>
#include <string>

#include "crewd/chat/language.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/crew/discussions.hpp"

namespace crewd::crew {

/// How to call an agent in the thread.
using Handles = std::function<std::string(const std::string& agent)>;

inline constexpr std::string_view floor_reminder =
    "Nobody is working on an answer: your last message mentioned no colleague. Mention one with a question, close the "
    "discussion, or ask the person.";

/// How to call each of the others.
[[nodiscard]] std::string colleagues_of(const config::Snapshot& config, std::string_view agent, const Handles& handle);
/// For an agent that may be about to start one.
[[nodiscard]] std::string invitation_note(std::string_view colleagues, int rounds);
/// For a participant's user turn.
[[nodiscard]] std::string discussion_note(const Discussion& discussion, const std::string& agent,
                                          const Handles& handle);
/// Why the person is called, and what they can do.
[[nodiscard]] std::string call_for_person(const Discussion& discussion, chat::Language language);

}  // namespace crewd::crew
