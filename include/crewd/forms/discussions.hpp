// The forms of a discussion: its spec, an orchestrator's marks and its close. Pure functions, in linear time.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/forms/tasks.hpp"

namespace crewd::forms {

/// Whether a message speaks of a discussion or a debate.
[[nodiscard]] bool mentions_discussion(std::string_view text);

/// A limit on rounds, in passing: "at most 5 rounds", "最多五轮", "Round 1/5".
[[nodiscard]] std::optional<int> read_round_limit(std::string_view text);
/// The same in a role file, where only the lines on discussions and threads count.
[[nodiscard]] std::optional<int> read_standing_round_limit(std::string_view rules);

struct Spec {
  std::string text;
  std::string topic;
  std::vector<std::string> criteria;
  std::optional<int> max_rounds;
};
[[nodiscard]] std::optional<Spec> read_spec(std::string_view text);

/// The card's `done_when` holds the criteria.
[[nodiscard]] std::string write_spec(const Card& card, int max_rounds);

/// An orchestrator's ticks and crosses.
struct Marks {
  int met = 0;
  int unmet = 0;
  bool operator==(const Marks&) const = default;
};
/// Those under `Criteria Status`; else those in the text, if there is one for each of this many criteria.
[[nodiscard]] std::optional<Marks> read_marks(std::string_view text, std::size_t criteria);

struct Close {
  std::string text;
  std::string topic;
  std::string consensus;
  std::string actions;
  bool agreed = true;  ///< It neither denies a consensus nor marks a criterion as unmet.
  std::optional<int> signal;
};
[[nodiscard]] std::optional<Close> read_close(std::string_view text);
[[nodiscard]] std::string write_close(const Close& close, int rounds, int max_rounds);

}  // namespace crewd::forms
