#include "crewd/listings/listing.hpp"

#include <algorithm>
#include <cmath>

#include "crewd/base/text.hpp"

namespace crewd::listings {
namespace {

constexpr int default_rows = 50;

}  // namespace

Row with_address(Row row, const chat::Address& address) {
  row.insert(row.end(), {{"account", address.account}, {"channel", address.conversation}, {"thread", address.thread}});
  return row;
}

Json Listing::json() const {
  if (records) return *records;
  Json array = Json::array();
  for (const auto& row : rows) {
    Json& object = array.emplace_back(Json::object());
    for (const Cell& cell : row) object[cell.key] = cell.value.json;
  }
  return array;
}

Rows Definition::read(store::Database* db, const config::Snapshot* config, const Arguments& given) const {
  Rows listing = !reads_config()  ? std::get<FromStore>(source)(*db, given)
                 : !reads_store() ? std::get<FromConfig>(source)(*config, given)
                                  : std::get<FromBoth>(source)(*db, *config, given);
  const bool is_limited = !given.has("--limit") && std::ranges::count(options, "--limit", &Option::name) > 0;
  if (listing && is_limited && listing->notes.empty() && std::ssize(listing->rows) >= default_rows)
    listing->notes.push_back(fmt::format("There may be more than these {}: raise --limit.", listing->rows.size()));
  return listing;
}

std::optional<double> rounded_to_four(std::optional<double> number) {
  return number ? std::optional(std::round(*number * 1e4) / 1e4) : std::nullopt;
}

Option agent_option() { return {"--agent", "Only this agent's", Takes::text}; }

std::string chosen_agent(const Arguments& given) { return lower(given.text("--agent")); }

Option limit_option() {
  return {"--limit", fmt::format("At most this many (default {})", default_rows), Takes::number};
}

Option offset_option() { return {"--offset", "Skip this many first", Takes::number}; }

int row_offset(const Arguments& given) { return given.number("--offset").value_or(0); }

int row_limit(const Arguments& given) { return given.number("--limit").value_or(default_rows); }

}  // namespace crewd::listings
