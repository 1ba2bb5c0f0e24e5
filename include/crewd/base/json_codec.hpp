// Structs as JSON, in both directions from one description. A described struct (describe.hpp) is an object keyed by its
// members' names. Where the keys must differ, give the struct a function in its own namespace instead:
//
//   void json_fields(File& file, const auto& field) { field("id", file.id); field("type", file.media_type); }
//
// Enums are numbers, and times and durations are milliseconds. Decoding never throws: what is absent or of another type
// keeps its default.
#pragma once

#include <string>
#include <type_traits>

#include <nlohmann/json.hpp>

#include "crewd/base/clock.hpp"
#include "crewd/base/describe.hpp"
#include "crewd/base/json.hpp"

namespace crewd {

template <Described T>
void json_fields(T& object, const auto& field) {
  for_each_member(object, field);
}

template <class T>
[[nodiscard]] Json encode(const T& value) {
  if constexpr (std::is_scalar_v<T> || std::is_same_v<T, std::string> || std::is_same_v<T, Json>) {
    return value;
  } else if constexpr (std::is_same_v<T, Duration>) {
    return value.count();
  } else if constexpr (std::is_same_v<T, Time>) {
    return encode(value.time_since_epoch());
  } else if constexpr (requires { value.has_value(); }) {
    return value ? encode(*value) : Json();
  } else if constexpr (requires { value.begin(); }) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(encode(item));
    return list;
  } else {
    Json object = Json::object();
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): one json_fields() serves both directions; this one reads.
    json_fields(const_cast<T&>(value), [&](const char* key, const auto& field) { object[key] = encode(field); });
    return object;
  }
}

/// Sets a member of `object`, unless the value is empty, zero or false.
template <class T>
void encode_unless_empty(Json& object, const char* key, const T& value) {
  if constexpr (requires { value.empty(); }) {
    if (!value.empty()) object[key] = encode(value);
  } else if (value != T{}) {
    object[key] = encode(value);
  }
}

template <class T>
void decode(const Json& json, T& value) {
  if constexpr (std::is_same_v<T, Json>) {
    value = json;
  } else if constexpr (std::is_same_v<T, std::string>) {
    if (json.is_string()) value = json.get_ref<const std::string&>();
  } else if constexpr (std::is_same_v<T, bool>) {
    if (json.is_boolean()) value = json.get<bool>();
  } else if constexpr (std::is_floating_point_v<T>) {
    if (json.is_number()) value = json.get<T>();
  } else if constexpr (std::is_same_v<T, Time>) {
    if (json.is_number_integer()) value = Time(Duration(json.get<std::int64_t>()));
  } else if constexpr (std::is_scalar_v<T> || std::is_same_v<T, Duration>) {
    if (json.is_number_integer()) value = static_cast<T>(json.get<std::int64_t>());
  } else if constexpr (requires { value.has_value(); }) {
    if (!json.is_null()) decode(json, value.emplace());
  } else if constexpr (requires { value.emplace_back(); }) {
    if (!json.is_array()) return;
    for (const Json& item : json) decode(item, value.emplace_back());
  } else {
    json_fields(value, [&](const char* key, auto& field) { decode(member(json, key), field); });
  }
}

template <class T>
[[nodiscard]] T decode(const Json& json) {
  T value{};
  decode(json, value);
  return value;
}

}  // namespace crewd
