#include "number_format.hpp"

#include <chrono>
#include <cmath>
#include <cstdlib>

#include <fmt/format.h>

#include "crewd/base/text.hpp"

namespace crewd::tools {
namespace {

constexpr std::int64_t seconds_in_day = 86'400;
/// 1 January 10000.
constexpr double first_day_beyond_excel = 2'958'466;

/// The first section of a format, without its literal text, colours, conditions and locale. Elapsed time leaves a '['.
std::string placeholders_of(std::string_view format) {
  const std::string code = replace_all(lower(format), "general", "");
  std::string kept;
  for (std::size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    const char c = code[at];
    if (c == '\\' || c == '_' || c == '*') {
      ++at;
    } else if (c == '"' || c == '[') {
      const std::size_t end = std::min(code.find(c == '"' ? '"' : ']', at + 1), code.size());
      if (c == '[' && code.find_first_not_of("hms", at + 1) == end) kept += '[';
      at = end;
    } else {
      kept += c;
    }
  }
  return kept;
}

std::string clock_text(std::int64_t seconds) {
  const std::string text = fmt::format("{:02}:{:02}", seconds / 3600, seconds / 60 % 60);
  return seconds % 60 == 0 ? text : fmt::format("{}:{:02}", text, seconds % 60);
}

std::string calendar_text(std::int64_t serial, bool counts_from_1904) {
  using namespace std::chrono;
  // Day 60 is 29 February 1900, which never was.
  const sys_days start = counts_from_1904 ? 1904y / 1 / 1 : 1899y / 12 / (serial < 60 ? 31 : 30);
  const year_month_day date = start + days(serial);
  return fmt::format("{}-{:02}-{:02}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
}

}  // namespace

std::string_view built_in_number_format(std::int64_t id) {
  if (id == 9 || id == 10) return "0%";
  if (id == 46) return "[h]:mm";
  if ((id >= 18 && id <= 21) || id == 32 || id == 33 || id == 45 || id == 47) return "h:mm";
  // From 27 on, those of the Chinese, Japanese and Korean editions.
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? "y-m-d" : "";
}

std::string format_cell_number(const std::string& stored, std::string_view format, bool counts_from_1904) {
  char* end = nullptr;
  const double number = std::strtod(stored.c_str(), &end);
  if (stored.empty() || *end != '\0') return stored;
  const std::string code = placeholders_of(format);
  if (code.find_first_of("ymdhs[") != std::string::npos && number >= 0 && number < first_day_beyond_excel) {
    const std::int64_t seconds = std::llround(number * seconds_in_day);
    const std::int64_t day = seconds / seconds_in_day;
    if (code.contains('[') || (day == 0 && !(counts_from_1904 && code.contains('y')))) return clock_text(seconds);
    const std::string date = calendar_text(day, counts_from_1904);
    return seconds % seconds_in_day == 0 ? date : date + ' ' + clock_text(seconds % seconds_in_day);
  }
  // Excel keeps 15 digits; what a file has beyond them is an artefact of binary fractions.
  if (code.contains('%')) return fmt::format("{:.15g}%", number * 100);
  if (!to_integer(stored)) return fmt::format("{:.15g}", number);
  const bool keeps_leading_zeros = number >= 0 && code.find_first_not_of('0') == std::string::npos;
  return fmt::format("{:0>{}}", stored, keeps_leading_zeros ? code.size() : 0);
}

}  // namespace crewd::tools
