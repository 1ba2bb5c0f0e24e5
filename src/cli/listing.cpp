#include "listing.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/terminal/output.hpp"

#include "state.hpp"

namespace crewd::cli {
namespace {

constexpr int default_rows = 50;
constexpr std::size_t cell_bytes = 160;

std::string cell_text(const Cell& cell) {
  if (cell.time) return local_time(*cell.time);
  const std::string text = cell.value.is_string() ? cell.value.get<std::string>() : to_text(cell.value);
  return cell.value.is_null() || text.empty() ? "-" : terminal::printable(excerpt(text, cell_bytes));
}

/// A mistyped agent must not read as one that has done nothing. It is no error: a removed agent's records are listed.
std::string why_empty(const Call& call, const Listing& listing) {
  if (!call.has("--agent")) return listing.when_empty;
  const std::string id = lower(call.text("--agent"));
  const auto config = read_config(call);
  if (!config || (*config)->find_agent(id) != nullptr) return listing.when_empty;
  return fmt::format("\"{}\" is not an agent. `crewd agents list` shows them.", terminal::printable(id));
}

}  // namespace

Json Listing::json() const {
  Json array = Json::array();
  for (const auto& row : rows) {
    Json object = Json::object();
    for (std::size_t i = 0; i < columns.size(); ++i) object[columns[i].key] = row.at(i).value;
    array.push_back(std::move(object));
  }
  return array;
}

std::string Listing::table() const {
  std::vector<std::string> shown(rows.size() + 1);
  std::size_t width = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].title.empty()) continue;
    const std::size_t start = width == 0 ? 0 : width + 2;
    for (std::size_t line = 0; line < shown.size(); ++line) {
      shown[line].append(start - std::min(start, display_width(shown[line])), ' ');
      shown[line] += line == 0 ? upper(columns[i].title) : cell_text(rows[line - 1].at(i));
      width = std::max(width, display_width(shown[line]));
    }
  }
  return join(shown, "\n") + "\n";
}

Option json_option() { return {"--json", "Print JSON"}; }

Option limit_option() {
  return {"--limit", fmt::format("At most this many (default {})", default_rows), Takes::number};
}

Option offset_option() { return {"--offset", "Skip this many first", Takes::number}; }

int row_offset(const Call& call) { return call.number("--offset").value_or(0); }

int row_limit(const Call& call) { return call.number("--limit").value_or(default_rows); }

void answer_json(const Call& call, Json json) {
  if (call.answer == nullptr) return print_json(json);
  *call.answer = std::move(json);
}

void print_listing(const Call& call, const Listing& listing) {
  if (call.has("--json")) {
    answer_json(call, listing.json());
  } else if (listing.rows.empty()) {
    print(why_empty(call, listing) + "\n", Style::faint);
  } else {
    print(listing.table());
  }
}

}  // namespace crewd::cli
