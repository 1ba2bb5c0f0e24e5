#include "crewd/base/json.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include "json_members.hpp"

namespace crewd {

// Flattened, or the linker takes the map's functions from a file that is compiled for size.
[[gnu::flatten]] const Json& member(const Json& object, std::string_view key) {
  static const Json null;
  const auto* members = object.get_ptr<const Json::object_t*>();
  if (members == nullptr) return null;
  const auto found = find_member(*members, key);
  return found == members->end() ? null : found->second;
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
