// A spreadsheet stores dates, times and percentages as plain numbers. Only a cell's format says which it is.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace crewd::tools {

/// The code of a format that files name by number alone, or one that means the same. Empty for a plain number's.
[[nodiscard]] std::string_view built_in_number_format(std::int64_t id);

/// Dates and times are spelled as in ISO 8601, whatever their format. Numbers are never rounded to what a cell shows.
[[nodiscard]] std::string format_cell_number(const std::string& stored, std::string_view format, bool counts_from_1904);

}  // namespace crewd::tools
