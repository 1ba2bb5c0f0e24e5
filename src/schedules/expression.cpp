#include "expression.hpp"

#include <algorithm>
#include <vector>

#include "crewd/base/text.hpp"

namespace crewd::schedules {
namespace {

/// Leap days can lie eight years apart, and 29 February on a given weekday forty.
constexpr int years_searched = 41;
constexpr std::size_t longest_expression = 1000;

struct CronField {
  std::string_view title;
  int least;
  int most;
  std::string_view names;  ///< Of the values from `least` up.
};

constexpr CronField weekday_field{"weekday", 0, 7, "sun mon tue wed thu fri sat"};

std::string_view without_nickname(std::string_view text) {
  constexpr std::pair<std::string_view, std::string_view> nicknames[] = {
      {"@hourly", "0 * * * *"},  {"@daily", "0 0 * * *"},  {"@midnight", "0 0 * * *"}, {"@weekly", "0 0 * * 0"},
      {"@monthly", "0 0 1 * *"}, {"@yearly", "0 0 1 1 *"}, {"@annually", "0 0 1 1 *"}};
  for (const auto& [nickname, meaning] : nicknames) {
    if (text == nickname) return meaning;
  }
  return text;
}

std::optional<int> read_cron_value(std::string_view text, const CronField& field) {
  const auto names = split(field.names, ' ');
  const auto named = text.empty() ? names.end() : std::ranges::find(names, text);
  const auto value = named != names.end() ? field.least + (named - names.begin()) : to_integer(text);
  if (!value || *value < field.least || *value > field.most) return std::nullopt;
  return static_cast<int>(*value);
}

/// `*`, `5`, `1-5`, and any of them with `/step`.
bool add_cron_range(std::string_view text, const CronField& field, CronExpression::Values& values) {
  const auto stepped = split(text, '/');
  if (stepped.empty() || stepped.size() > 2) return false;
  const std::int64_t step = stepped.size() == 2 ? to_integer(stepped[1]).value_or(0) : 1;
  const auto ends = split(stepped[0], '-');
  if (step < 1 || step > field.most + 1 || ends.empty() || ends.size() > 2) return false;

  const bool any = stepped[0] == "*" || stepped[0] == "?";
  const bool open_ended = any || (ends.size() == 1 && stepped.size() == 2);
  const auto first = any ? field.least : read_cron_value(ends.front(), field);
  auto last = open_ended ? field.most : read_cron_value(ends.back(), field);
  // Sunday is both 0 and 7, which lets "fri-sun" count upwards.
  if (field.title == weekday_field.title && first > 0 && last == 0) last = 7;
  if (!first || !last || *first > *last) return false;
  for (std::int64_t value = *first; value <= *last; value += step) values.set(static_cast<std::size_t>(value));
  return true;
}

Result<CronExpression::Values> read_cron_field(std::string_view text, const CronField& field) {
  CronExpression::Values values;
  for (const std::string_view range : split(text, ',')) {
    if (add_cron_range(range, field, values)) continue;
    return fail(R"("{}" is not a cron {}. Use {} to {}, a range, a list or "*".)", text, field.title, field.least,
                field.most);
  }
  return values;
}

bool allows(const CronExpression::Values& values, int value) { return values.test(static_cast<std::size_t>(value)); }

}  // namespace

Result<CronExpression> CronExpression::parse(std::string_view text) {
  if (text.size() > longest_expression) return fail("The cron expression is over {} bytes.", longest_expression);
  const std::string folded = replace_all(lower(trim(text)), "\t", " ");
  std::vector<std::string_view> words = split(without_nickname(folded), ' ');
  std::erase(words, "");
  if (words.size() == 5) words.insert(words.begin(), "0");
  if (words.size() != 6) {
    return fail(R"("{}" is not a cron expression. Write minute, hour, day, month and weekday: "0 9 * * 1-5".)", text);
  }

  CronExpression parsed;
  parsed.last_day_ = words[3] == "l";
  parsed.either_day_ = words[3].find_first_of("*?") != 0 && words[5].find_first_of("*?") != 0;
  const std::pair<Values*, CronField> fields[] = {
      {&parsed.seconds_, {"second", 0, 59}},
      {&parsed.minutes_, {"minute", 0, 59}},
      {&parsed.hours_, {"hour", 0, 23}},
      {&parsed.days_, {"day", 1, 31}},
      {&parsed.months_, {"month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"}},
      {&parsed.weekdays_, weekday_field}};
  for (std::size_t index = 0; index < words.size(); ++index) {
    const auto& [target, field] = fields[index];
    if (target == &parsed.days_ && parsed.last_day_) continue;
    CREWD_TRY(const auto& values, read_cron_field(words[index], field));
    *target = values;
  }
  if (parsed.weekdays_.test(7)) parsed.weekdays_.set(0);
  return parsed;
}

bool CronExpression::matches(absl::CivilDay day) const {
  const bool by_date = allows(days_, day.day()) || (last_day_ && (day + 1).day() == 1);
  // Abseil counts from Monday.
  const bool by_weekday = allows(weekdays_, (static_cast<int>(absl::GetWeekday(day)) + 1) % 7);
  return either_day_ ? by_date || by_weekday : by_date && by_weekday;
}

std::optional<absl::CivilSecond> CronExpression::first_from(absl::CivilSecond from) const {
  for (absl::CivilSecond time = from; time.year() <= from.year() + years_searched;) {
    if (!allows(months_, time.month())) {
      time = absl::CivilMonth(time) + 1;
    } else if (!matches(absl::CivilDay(time))) {
      time = absl::CivilDay(time) + 1;
    } else if (!allows(hours_, time.hour())) {
      time = absl::CivilHour(time) + 1;
    } else if (!allows(minutes_, time.minute())) {
      time = absl::CivilMinute(time) + 1;
    } else if (!allows(seconds_, time.second())) {
      ++time;
    } else {
      return time;
    }
  }
  return std::nullopt;
}

}  // namespace crewd::schedules
