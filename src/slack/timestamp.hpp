// Slack's `ts`: a message's id and its time, as text such as "1700000000.000100". It never passes through a double.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "crewd/base/clock.hpp"

namespace crewd::slack {

inline constexpr std::size_t ts_decimals = 6;

[[nodiscard]] bool is_ts(std::string_view text);
/// The epoch for anything but a ts.
[[nodiscard]] Time time_of(std::string_view ts);
/// Its microseconds. Empty for anything but a ts.
[[nodiscard]] std::optional<std::int64_t> ordinal_of(std::string_view ts);
[[nodiscard]] std::string ts_of(Time time);

}  // namespace crewd::slack
