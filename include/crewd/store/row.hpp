// How C++ values lie in rows. A row is one of:
//
// - a scalar: text, a path, a number, a bool, an enum, a time or a duration (milliseconds), a Json, a vector (a JSON
//   list), or an optional of these. NULL reads as empty or zero;
// - a pair or a tuple of scalars, in the order of the query's columns;
// - a struct with a BOOST_DESCRIBE_STRUCT, best put beside its table. Each described member has the column of its name.
//   The members of a nested struct, say `Address card`, have `card_account` if there is such a column, else `account`.
//   A member with no column is a Failure; further columns are ignored. A member whose column has another name is left
//   out of the description, and given by a function in the struct's namespace:
//
//     void other_columns(const Review& review, const auto& column) { column("sub", review.sub_task); }
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>
#include <vector>

#include "crewd/base/clock.hpp"
#include "crewd/base/json_codec.hpp"

struct sqlite3_stmt;

namespace crewd::store {

/// A statement's argument.
struct Value {
  Value(std::nullptr_t) {}
  Value(const char* text) : held(std::string_view(text)) {}
  Value(std::string_view text) : held(text) {}
  Value(const std::string& text) : held(std::string_view(text)) {}
  Value(const std::filesystem::path& path) : Value(path.native()) {}
  Value(double number) : held(number) {}
  Value(Duration duration) : held(std::int64_t{duration.count()}) {}
  Value(Time time) : Value(time.time_since_epoch()) {}
  template <class T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  Value(T number) : held(static_cast<std::int64_t>(number)) {}
  template <class T>
  Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value(nullptr)) {}

  std::variant<std::monostate, std::int64_t, double, std::string_view> held;
};
using Values = std::initializer_list<Value>;

/// A value to write beside a struct's members, or in place of the one that has this column.
struct Column {
  std::string_view name;
  Value value;
};
using Columns = std::initializer_list<Column>;

/// A vector as it is stored.
template <class T>
[[nodiscard]] std::string list_text(const std::vector<T>& list) {
  return list.empty() ? "" : to_text(encode(list));
}

namespace detail {

/// One column of the current row.
struct Cell {
  sqlite3_stmt* statement;
  int column;

  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::int64_t integer() const;
  [[nodiscard]] double real() const;
  [[nodiscard]] bool is_null() const;
};

template <class T>
void read_scalar(Cell cell, void* to) {
  T& value = *static_cast<T*>(to);
  if constexpr (std::is_same_v<T, Json>) {
    if (!cell.text().empty()) value = parse_json_or_null(cell.text());
  } else if constexpr (requires { value.has_value(); }) {
    value.reset();
    if (!cell.is_null()) read_scalar<typename T::value_type>(cell, &value.emplace());
  } else if constexpr (requires { value.emplace_back(); }) {
    if (!cell.text().empty()) decode(parse_json_or_null(cell.text()), value);
  } else if constexpr (std::is_assignable_v<T&, std::string_view>) {
    value = cell.text();
  } else if constexpr (std::is_floating_point_v<T>) {
    value = cell.real();
  } else if constexpr (std::is_same_v<T, Time>) {
    value = Time(Duration(cell.integer()));
  } else {
    value = static_cast<T>(cell.integer());
  }
}

/// The result may point into `buffer`.
template <class T>
Value write_scalar(const void* from, std::string& buffer) {
  const T& value = *static_cast<const T*>(from);
  if constexpr (std::is_same_v<T, Json>) {
    return buffer = to_text(value);
  } else if constexpr (requires(T list) { list.emplace_back(); }) {
    return buffer = list_text(value);
  } else {
    return value;
  }
}

/// A scalar within a row. With the type erased here, each kind of row adds only a table of these to the program.
struct Field {
  const char* parent;  ///< The member that holds it, if it is nested.
  const char* name;    ///< Null when it goes by position.
  std::ptrdiff_t offset;
  void (*read)(Cell, void*);
  Value (*write)(const void*, std::string&);
};
using Layout = std::vector<Field>;

struct LayoutBuilder {
  Layout& layout;
  const void* row;
  const char* parent = nullptr;

  template <class T>
  void operator()(const char* name, const T& value) const {
    if constexpr (Described<T>) {
      for_each_member(value, LayoutBuilder{layout, row, name});
      if constexpr (requires { other_columns(value, *this); }) other_columns(value, *this);
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
      std::apply([this](const auto&... items) { ((*this)(nullptr, items), ...); }, value);
    } else {
      add(name, &value, read_scalar<T>, write_scalar<T>);
    }
  }
  void add(const char* name, const void* value, decltype(Field::read) read, decltype(Field::write) write) const;
};

template <class T>
const Layout& layout_of() {
  static const Layout fields = [] {
    Layout layout;
    const T row{};
    LayoutBuilder{layout, &row}(nullptr, row);
    return layout;
  }();
  return fields;
}

}  // namespace detail
}  // namespace crewd::store
