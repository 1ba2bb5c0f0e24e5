// Whose turn it is in a discussion, and when it ends. Pure functions.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crewd/crew/discussions.hpp"
#include "crewd/forms/discussions.hpp"

namespace crewd::crew {

inline constexpr int usual_rounds = 8;
inline constexpr int most_rounds = 50;

/// A participant's post in the thread, or the end of its turn.
struct Contribution {
  std::string agent;
  std::vector<std::string> addressees;
  std::optional<forms::Marks> marks;
  std::optional<forms::Close> close;
  bool attended = false;  ///< A person's message prompted the turn.
  /// The turn ends with it, and nothing else is going to wake the agent.
  bool final = false;
  bool silent = false;  ///< The agent has said nothing in the whole turn.
  /// It has asked nothing of a person either, and has not been reminded in this round.
  bool may_be_reminded = false;
};

struct Move {
  std::vector<std::string> wake;
  bool call_person = false;
  bool remind = false;  ///< The orchestrator still has the floor, and does not seem to know.
  bool operator==(const Move&) const = default;
};

/// Takes the topic, the criteria and, unless it is running on, the round limit from a spec.
void adopt_spec(Discussion& discussion, const forms::Spec& spec);
[[nodiscard]] bool takes_part(const Discussion& discussion, std::string_view agent);
[[nodiscard]] bool has_floor(const Discussion& discussion, std::string_view agent);
[[nodiscard]] Move advance(Discussion& discussion, const Contribution& said);
/// Returns whether the person should be called, which is once for each pause.
bool pause(Discussion& discussion, Halt why);

}  // namespace crewd::crew
