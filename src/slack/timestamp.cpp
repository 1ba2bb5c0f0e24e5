#include "timestamp.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "crewd/base/text.hpp"

namespace crewd::slack {

bool is_ts(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  constexpr std::size_t max_seconds_digits = 12;
  const auto point = text.find_first_not_of(digits);
  return point > 0 && point <= max_seconds_digits && text.size() == point + 1 + ts_decimals && text[point] == '.' &&
         text.find_last_not_of(digits) == point;
}

Time time_of(std::string_view ts) {
  if (!is_ts(ts)) return {};
  const auto point = ts.find('.');
  return Time(std::chrono::seconds(to_integer(ts.substr(0, point)).value_or(0)) +
              Duration(to_integer(ts.substr(point + 1, 3)).value_or(0)));
}

std::optional<std::int64_t> ordinal_of(std::string_view ts) {
  return is_ts(ts) ? to_integer(replace_all(ts, ".", "")) : std::nullopt;
}

std::string ts_of(Time time) {
  const auto milliseconds = std::max(time.time_since_epoch(), Duration::zero()).count();
  return fmt::format("{}.{:03}000", milliseconds / 1000, milliseconds % 1000);
}

}  // namespace crewd::slack
