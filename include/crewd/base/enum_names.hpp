// The words for an enumeration that has a BOOST_DESCRIBE_ENUM, or is made by BOOST_DEFINE_ENUM_CLASS: each value is
// called what its enumerator is. Users see these words, so renaming an enumerator changes the output.
#pragma once

#include <array>
#include <string_view>

#include <boost/describe/enum.hpp>
#include <boost/describe/enum_to_string.hpp>

namespace crewd {

template <class T>
concept DescribedEnum = boost::describe::has_describe_enumerators<T>::value;

/// Empty for a value that has no enumerator.
template <DescribedEnum Enum>
[[nodiscard]] std::string_view name(Enum value) {
  return boost::describe::enum_to_string(value, "");
}

/// All of them, in order.
template <DescribedEnum Enum>
inline constexpr auto names_of = []<template <class...> class List, class... Each>(List<Each...> /*enumerators*/) {
  return std::array{std::string_view(Each::name)...};
}(boost::describe::describe_enumerators<Enum>());

}  // namespace crewd
