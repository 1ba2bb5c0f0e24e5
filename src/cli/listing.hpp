// A listing: the same rows as a JSON array or as an aligned table.
#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "crewd/base/clock.hpp"
#include "crewd/base/json.hpp"

#include "verb.hpp"

namespace crewd::cli {

/// Any value that JSON can hold, or a time, which is UTC in JSON and local in the table.
struct Cell {
  template <std::convertible_to<Json> T>
  Cell(T given) : value(std::move(given)) {}
  Cell(Time at) : value(iso_time(at)), time(at) {}
  template <class T>
  Cell(const std::optional<T>& maybe) : Cell(maybe ? Cell(*maybe) : Cell(nullptr)) {}

  Json value;
  std::optional<Time> time;
};

struct Column {
  std::string key;
  std::string title;  ///< Empty for a column that only the JSON has.
};

struct Listing {
  std::vector<Column> columns;
  std::string when_empty;  ///< Said in place of the table.
  /// Newest first, where rows have an age. One cell for each column.
  std::vector<std::vector<Cell>> rows;

  [[nodiscard]] Json json() const;
  [[nodiscard]] std::string table() const;
};

[[nodiscard]] Option json_option();
[[nodiscard]] Option limit_option();
[[nodiscard]] Option offset_option();
/// How many rows to fetch, and how many to skip first.
[[nodiscard]] int row_limit(const Call& call);
[[nodiscard]] int row_offset(const Call& call);

/// Prints it, or gives it to the HTTP caller.
void answer_json(const Call& call, Json json);
/// Honours --json.
void print_listing(const Call& call, const Listing& listing);

}  // namespace crewd::cli
