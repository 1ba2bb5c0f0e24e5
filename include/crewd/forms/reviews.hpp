// The written forms of a review and of a self-update, in English and Chinese. Pure functions.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/enum_names.hpp"

namespace crewd::forms {

/// Stored as numbers. A withdrawn review has lost its subject.
enum class Verdict {
  pending = 0,
  approved = 1,
  approved_with_notes = 2,
  needs_revision = 3,
  rejected = 4,
  withdrawn = 5
};
BOOST_DESCRIBE_ENUM(Verdict, pending, approved, approved_with_notes, needs_revision, rejected, withdrawn)
using crewd::name;
[[nodiscard]] constexpr bool accepts(Verdict verdict) {
  return verdict == Verdict::approved || verdict == Verdict::approved_with_notes;
}

inline constexpr std::array review_dimensions{"consistency", "impact", "rollback", "cost", "security"};

struct Assessment {
  Verdict verdict = Verdict::pending;
  /// One for each of review_dimensions.
  std::array<std::string, review_dimensions.size()> findings;
  std::string notes;
};

/// The verdict that the text starts with; `pending` for none, and for a list of the choices.
[[nodiscard]] Verdict read_verdict(std::string_view text);
/// As much of an assessment as the text gives: as labelled lines, as sections or as a table.
[[nodiscard]] Assessment read_assessment(std::string_view text);
[[nodiscard]] std::string write_assessment(const Assessment& assessment);
/// Lays what `more` says over the assessment.
void extend(Assessment& assessment, const Assessment& more);
/// The dimensions that it leaves out, and "verdict" if it has none.
[[nodiscard]] std::vector<std::string> missing(const Assessment& assessment);

struct SelfUpdate {
  std::string text;  ///< The whole form.
  std::string why;
};
[[nodiscard]] std::optional<SelfUpdate> read_self_update(std::string_view text);

}  // namespace crewd::forms
