// How much of a page the model is shown.
#include <map>

#include "crewd/base/text.hpp"

#include "actions.hpp"

namespace crewd::browser {
namespace {

constexpr std::int64_t usual_chars = 8000;
constexpr std::int64_t most_chars = 40'000;
constexpr std::int64_t largest_offset = 2'000'000;
/// Changes are looked for this far into a page.
constexpr std::size_t compared_chars = 50'000;
constexpr std::size_t gone_chars = 600;

/// The lines of `text` that `other` does not have, in their order.
std::string lines_only_in(std::string_view text, std::string_view other) {
  std::map<std::string_view, int> known;
  for (const std::string_view line : lines(other)) ++known[trim(line)];
  std::string found;
  for (const std::string_view line : lines(text)) {
    if (known[trim(line)]-- <= 0 && !line.empty()) found.append(line).push_back('\n');
  }
  return found;
}

/// Those that name no element which the page still has: of the others, the model is shown the new state.
std::string gone_from(std::string_view before, std::string_view now) {
  const std::string missing = lines_only_in(before, now);
  std::string gone;
  for (const std::string_view line : lines(missing)) {
    const std::size_t ref = line.find("[ref=");
    if (ref == std::string_view::npos || !now.contains(line.substr(ref, line.find(']', ref) - ref + 1)))
      gone.append(trim(line)).push_back('\n');
    if (gone.size() > gone_chars) return fmt::format("{}…\n", head(gone, gone_chars));
  }
  return gone;
}

}  // namespace

Part::Part(const Json& arguments)
    : offset(static_cast<std::size_t>(std::clamp<std::int64_t>(integer_at(arguments, "offset"), 0, largest_offset))),
      size(static_cast<std::size_t>(
          std::clamp<std::int64_t>(integer_at(arguments, "maxChars", usual_chars), 100, most_chars))) {}

std::string Part::of(std::string_view text) const {
  const std::size_t start = head(text, offset).size();
  std::string_view shown = head(text.substr(start), size);
  if (trim(shown).empty()) return "(nothing)";
  if (start + shown.size() == text.size()) return std::string(trim(shown));
  if (const std::size_t end = shown.rfind('\n'); end != std::string_view::npos && end > size / 2)
    shown = shown.substr(0, end + 1);
  return fmt::format("{}(There is more, from offset={}. A snapshot's `query` finds lines anywhere.)", shown,
                     start + shown.size());
}

Told what_changed(Page& page) {
  CREWD_CO_TRY(std::string now, co_await page.outline({.limit = compared_chars}));
  const std::optional<std::string> before = std::exchange(page.tab->outline, now);
  const Part usual{Json()};
  if (!before) co_return usual.of(now);
  const std::string come = lines_only_in(now, *before);
  const std::string gone = gone_from(*before, now);
  if (come.size() > usual.size) co_return usual.of(now);
  if (come.empty() && gone.empty())
    co_return now.size() < compared_chars ? "Nothing has changed."
                                          : "Nothing has changed near the top of this long page.";
  const std::string changes = (come.empty() ? "" : "New or changed:\n" + come) + (gone.empty() ? "" : "Gone:\n" + gone);
  co_return std::string(trim(changes));
}

Task<std::string> heading_of(Page& page) {
  const Json about = (co_await page.run("about")).value_or(Json());
  const Tab& tab = *page.tab;
  co_return fmt::format("{}: {} <{}>{}", tab.name, excerpt(text_at(about, "title"), 150),
                        excerpt(text_at(about, "url"), 300),
                        tab.status >= 400 ? fmt::format(" HTTP {}", tab.status) : "");
}

}  // namespace crewd::browser
