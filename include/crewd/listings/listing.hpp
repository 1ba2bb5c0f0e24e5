// A listing is a function from the database, the configuration or both to rows. The command line prints them and
// HTTP serves them, so the two cannot disagree. It only reads, and is safe on any thread with a connection of its own.
#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <nlohmann/json.hpp>

#include "crewd/base/arguments.hpp"
#include "crewd/base/clock.hpp"
#include "crewd/base/json.hpp"
#include "crewd/chat/message.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/store/database.hpp"

namespace crewd::listings {

/// One named value of a row: any that JSON can hold, or a time, which is UTC in JSON and local in the table.
struct Cell {
  struct Value {
    template <std::convertible_to<Json> T>
    Value(T given) : json(std::move(given)) {}
    Value(Time at) : json(iso_time(at)), time(at) {}
    template <class T>
    Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value(nullptr)) {}

    Json json;
    std::optional<Time> time;
  };

  Cell(std::string json_key, std::string column, Value given)
      : key(std::move(json_key)), title(std::move(column)), value(std::move(given)) {}
  /// One that only the JSON has.
  Cell(std::string json_key, Value given) : Cell(std::move(json_key), "", std::move(given)) {}

  std::string key;
  std::string title;
  Value value;
};
using Row = std::vector<Cell>;

/// Adds "account", "channel" and "thread", for the JSON.
[[nodiscard]] Row with_address(Row row, const chat::Address& address);

struct Listing {
  std::string when_empty;  ///< Said in place of the table.
  /// Newest first, where rows have an age. All have the same keys, in the same order.
  std::vector<Row> rows;
  /// Set where the JSON holds more than the columns.
  std::optional<Json> records;
  /// Said below the table: a total, or what has been left out.
  std::vector<std::string> notes;

  [[nodiscard]] Json json() const;
};

struct Refusal {
  Refusal(Error error, bool misused = false) : message(std::move(error.message)), is_misuse(misused) {}

  std::string message;
  bool is_misuse;  ///< The arguments make no sense, whatever is stored.
};

using Rows = Result<Listing, Refusal>;

[[nodiscard]] inline std::unexpected<Refusal> misuse(std::string message) {
  return std::unexpected(Refusal({std::move(message)}, true));
}

/// Each takes only what it reads, so a broken config hides no records, and a damaged database no settings.
using FromStore = Rows (*)(store::Database&, const Arguments&);
using FromConfig = Rows (*)(const config::Snapshot&, const Arguments&);
using FromBoth = Rows (*)(store::Database&, const config::Snapshot&, const Arguments&);

struct Definition {
  std::string name;  ///< As on the command line: "board tasks".
  std::string summary;
  std::vector<Option> options;
  std::variant<FromStore, FromConfig, FromBoth> source;

  [[nodiscard]] bool reads_store() const { return !std::holds_alternative<FromConfig>(source); }
  [[nodiscard]] bool reads_config() const { return !std::holds_alternative<FromStore>(source); }
  /// What it does not read may be null.
  [[nodiscard]] Rows read(store::Database* db, const config::Snapshot* config, const Arguments& given) const;
};

/// For a cost or a share.
[[nodiscard]] std::optional<double> rounded_to_four(std::optional<double> number);

[[nodiscard]] Option agent_option();
[[nodiscard]] Option limit_option();
[[nodiscard]] Option offset_option();
/// The agent's id; empty for all.
[[nodiscard]] std::string chosen_agent(const Arguments& given);
/// How many rows to fetch, and how many to skip first.
[[nodiscard]] int row_limit(const Arguments& given);
[[nodiscard]] int row_offset(const Arguments& given);

}  // namespace crewd::listings
