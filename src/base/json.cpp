#include "crewd/base/json.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include <nlohmann/json.hpp>

namespace crewd {
namespace {

/// Checked before anything is built: copying and printing a value recurse, and a value of two bytes can take a hundred.
Result<> check_bounds(std::string_view text) {
  constexpr int deepest = 128;
  const std::size_t most_values = std::max<std::size_t>(500'000, text.size() / 16);
  std::size_t values = 0;
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (c == '\\') ++at;
    } else if (c == '[' || c == '{') {
      if (++depth > deepest) return fail("JSON is nested more than {} levels deep", deepest);
      ++values;
    } else if (c == ',') {
      ++values;
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  if (values > most_values) return fail("JSON holds more than {} values", most_values);
  return {};
}

/// The code unit of a \uXXXX escape at this place; 0 when there is none.
unsigned escaped_unit(std::string_view text, std::size_t at) {
  const std::string_view escape = text.substr(std::min(at, text.size()), 6);
  if (escape.size() < 6 || !escape.starts_with("\\u")) return 0;
  unsigned unit = 0;
  std::from_chars(escape.data() + 2, escape.data() + escape.size(), unit, 16);
  return unit;
}

/// JavaScript and Python write half of a surrogate pair when they cut a string inside an emoji. JSON's grammar allows
/// that, and the parser does not. Each such half becomes U+FFFD. Empty when there is none.
std::optional<std::string> without_lone_surrogates(std::string_view text) {
  const auto is_high = [](unsigned unit) { return (unit & 0xFC00U) == 0xD800U; };
  const auto is_low = [](unsigned unit) { return (unit & 0xFC00U) == 0xDC00U; };
  std::optional<std::string> mended;
  for (std::size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 2)) {
    const unsigned unit = escaped_unit(text, at);
    if (is_high(unit) && is_low(escaped_unit(text, at + 6))) {
      at += 6;
    } else if (is_high(unit) || is_low(unit)) {
      if (!mended) mended.emplace(text);
      mended->replace(at + 2, 4, "fffd");
    }
  }
  return mended;
}

}  // namespace

Result<Json> parse_json(std::string_view text) {
  CREWD_TRY(check_bounds(text));
  try {
    return Result<Json>(std::in_place, Json::parse(text));
  } catch (const Json::parse_error& error) {
    if (const auto mended = without_lone_surrogates(text)) return parse_json(*mended);
    return fail("invalid JSON at byte {}", error.byte);
  } catch (const Json::out_of_range&) {
    return fail("invalid JSON: a number is too large");
  }
}

Json parse_json_or_null(std::string_view text) {
  if (text.empty()) return nullptr;
  auto json = parse_json(text);
  return json ? std::move(*json) : Json();
}

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

const Json& member(const Json& object, std::string_view key) {
  static const Json null;
  const auto found = object.find(key);
  return found == object.end() ? null : *found;
}

const std::string& text_at(const Json& object, std::string_view key) {
  static const std::string empty;
  const Json& value = member(object, key);
  return value.is_string() ? value.get_ref<const std::string&>() : empty;
}

std::int64_t integer_at(const Json& object, std::string_view key, std::int64_t otherwise) {
  const Json& value = member(object, key);
  const bool fits = value.is_number() && std::abs(value.get<double>()) < 9e18;
  return fits ? value.get<std::int64_t>() : otherwise;
}

bool flag_at(const Json& object, std::string_view key, bool otherwise) {
  const Json& value = member(object, key);
  return value.is_boolean() ? value.get<bool>() : otherwise;
}

const std::vector<Json>& array_at(const Json& object, std::string_view key) {
  static const std::vector<Json> empty;
  const Json& value = member(object, key);
  return value.is_array() ? value.get_ref<const Json::array_t&>() : empty;
}

std::vector<std::string> texts_at(const Json& object, std::string_view key) {
  std::vector<std::string> texts;
  for (const Json& item : array_at(object, key)) {
    if (item.is_string()) texts.push_back(item.get<std::string>());
  }
  return texts;
}

}  // namespace crewd
