#include "word_outline.hpp"

#include "crewd/base/text.hpp"

namespace crewd::tools {
namespace {

/// Styles may be based on each other in a circle.
constexpr int longest_style_chain = 20;
constexpr std::int64_t largest_list_start = 1'000'000'000;

std::string roman_numeral(std::int64_t number) {
  static constexpr std::array<std::int64_t, 13> values{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1};
  static constexpr std::array signs{"m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"};
  std::string text;
  for (std::size_t at = 0; at < values.size(); ++at) {
    for (; number >= values.at(at); number -= values.at(at)) text += signs.at(at);
  }
  return text;
}

/// From 1 to 99.
std::string chinese_numeral(std::size_t number) {
  static constexpr std::array digits{"", "一", "二", "三", "四", "五", "六", "七", "八", "九"};
  return fmt::format("{}{}{}", number < 20 ? "" : digits.at(number / 10), number < 10 ? "" : "十",
                     digits.at(number % 10));
}

/// In digits, where the format is a rare one or the number is beyond it.
std::string list_numeral(std::int64_t number, std::string_view format) {
  if (format == "none") return "";
  if (number < 1 || number > 99) return std::to_string(number);
  const auto count = static_cast<std::size_t>(number);
  if (format.contains("Counting")) return chinese_numeral(count);
  if (format == "decimalZero") return fmt::format("{:02}", number);
  const std::string text = format.ends_with("erRoman") ? roman_numeral(number)
                           : format.ends_with("erLetter")
                               ? std::string((count + 25) / 26, static_cast<char>('a' + (count - 1) % 26))
                               : std::to_string(number);
  return format.starts_with("upper") ? upper(text) : text;
}

}  // namespace

void OutlinePlace::read(const XmlElement& property) {
  if (property.name == "pStyle" || property.name == "basedOn") style = property["val"];
  if (property.name == "outlineLvl") heading_level = property.number("val", 9);
  if (property.name == "numId") list = property["val"];
  if (property.name == "ilvl") list_level = property.number("val", 8);
}

Result<WordOutline> WordOutline::read(OfficePackage& package, const Relationships& links) {
  WordOutline outline;
  Result<> read;
  if (const std::string part = target_of_type(links, "styles"); package.has(part))
    read = outline.read_styles(package, part);
  if (const std::string part = target_of_type(links, "numbering"); read && package.has(part))
    read = outline.read_lists(package, part);
  if (!read) return std::unexpected(read.error());
  return outline;
}

Result<> WordOutline::read_styles(OfficePackage& package, const std::string& part) {
  OutlinePlace* style = nullptr;
  const auto open = [&](const XmlElement& element) {
    if (element.name == "style") style = &styles_[std::string(element["styleId"])];
    if (style != nullptr) style->read(element);
  };
  return package.read(part, {.open = open, .skips = [](std::string_view name) { return name.ends_with("Change"); }});
}

Result<> WordOutline::read_lists(OfficePackage& package, const std::string& part) {
  std::map<std::string, List> definitions;
  List* list = nullptr;
  std::size_t at = 0;
  const auto open = [&](const XmlElement& element) {
    const std::string_view name = element.name;
    const std::string value(element["val"]);
    if (name == "abstractNum") list = &definitions[std::string(element["abstractNumId"])];
    if (name == "num") list = &lists_[std::string(element["numId"])];
    if (list == nullptr) return;
    if (name == "abstractNumId") *list = {value, definitions[value].levels};
    if (name == "lvl" || name == "lvlOverride") at = element.number("ilvl", depth - 1);
    Level& level = list->levels.at(at);
    if (name == "lvl") level.format = "decimal";
    if (name == "numFmt") level.format = value;
    if (name == "lvlText") level.pattern = value;
    if (name == "lvlRestart") level.restarted_above = element.number("val", depth);
    if (name == "isLgl") level.all_decimal = value != "0" && value != "false";
    if (name == "start" || name == "startOverride")
      level.start = static_cast<std::int64_t>(element.number("val", largest_list_start));
    if (name == "startOverride") level.starts_anew = true;
  };
  return package.read(part, {.open = open});
}

std::string WordOutline::next_number(List& list, std::size_t at) {
  auto& counts = counts_[list.definition];
  Level& level = list.levels.at(at);
  if (std::exchange(level.starts_anew, false)) counts.at(at).reset();
  counts.at(at) = counts.at(at).value_or(level.start - 1) + 1;
  for (std::size_t deeper = at + 1; deeper < depth; ++deeper) {
    if (at < list.levels.at(deeper).restarted_above) counts.at(deeper).reset();
  }
  if (level.format == "bullet") return "-";
  std::string text = level.pattern;
  for (std::size_t above = 0; above <= at; ++above) {
    const Level& shown = list.levels.at(above);
    // A level that is passed over counts as begun.
    counts.at(above) = counts.at(above).value_or(shown.start);
    text = replace_all(text, fmt::format("%{}", above + 1),
                       list_numeral(counts.at(above).value_or(0), level.all_decimal ? "decimal" : shown.format));
  }
  return text;
}

std::string WordOutline::next_mark(OutlinePlace place) {
  for (int step = 0; step < longest_style_chain && styles_.contains(place.style); ++step) {
    const OutlinePlace& base = styles_.at(place.style);
    if (!place.heading_level) place.heading_level = base.heading_level;
    if (!place.list) place.list = base.list;
    if (!place.list_level) place.list_level = base.list_level;
    place.style = base.style;
  }
  const std::size_t heading = place.heading_level.value_or(depth);
  std::string hashes = heading < depth ? std::string(heading + 1, '#') + ' ' : "";
  const auto list = lists_.find(place.list.value_or(""));
  if (list == lists_.end()) return hashes;
  const std::size_t at = place.list_level.value_or(0);
  const std::string number = next_number(list->second, at);
  return number.empty() ? hashes : fmt::format("{}{} ", hashes.empty() ? std::string(2 * at, ' ') : hashes, number);
}

}  // namespace crewd::tools
