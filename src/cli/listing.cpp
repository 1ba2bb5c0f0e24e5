#include "listing.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/config/snapshot.hpp"
#include "crewd/terminal/output.hpp"

#include "state.hpp"

namespace crewd::cli {
namespace {

constexpr std::size_t cell_bytes = 160;

std::string cell_text(const Cell::Value& cell) {
  if (cell.time) return local_time(*cell.time);
  if (cell.json.is_number_float()) return fmt::format("{:.4f}", cell.json.get<double>());
  const std::string text = cell.json.is_string() ? cell.json.get<std::string>() : to_text(cell.json);
  return cell.json.is_null() || text.empty() ? "-" : terminal::printable(excerpt(text, cell_bytes));
}

/// A mistyped agent must not read as one that has done nothing. It is no error: a removed agent's records are listed.
std::string why_empty(const Call& call, const Listing& listing) {
  if (!call.has("--agent")) return listing.when_empty;
  const auto config = read_config(call);
  const auto agent = config ? (*config)->named_agent(listings::chosen_agent(call)) : nullptr;
  return agent ? listing.when_empty : agent.error().message;
}

}  // namespace

std::string as_table(const Listing& listing) {
  const auto& rows = listing.rows;
  const Row& columns = rows.at(0);
  std::vector<std::string> shown(rows.size() + 1);
  std::size_t width = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].title.empty()) continue;
    const std::size_t start = width == 0 ? 0 : width + 2;
    for (std::size_t line = 0; line < shown.size(); ++line) {
      shown[line].append(start - std::min(start, display_width(shown[line])), ' ');
      shown[line] += line == 0 ? upper(columns[i].title) : cell_text(rows[line - 1].at(i).value);
      width = std::max(width, display_width(shown[line]));
    }
  }
  return join(shown, "\n") + "\n";
}

Option json_option() { return {"--json", "Print JSON"}; }

void print_listing(const Call& call, const Listing& listing) {
  if (call.has("--json")) {
    print_json(listing.json());
  } else if (listing.rows.empty()) {
    print(why_empty(call, listing) + "\n", Style::faint);
  } else {
    print(as_table(listing));
  }
  for (const std::string& note : listing.notes) call.has("--json") ? print_aside(note + "\n") : print(note + "\n");
}

Result<Listing, Exit> read_listing(const listings::Definition& definition, store::Database* db,
                                   const config::Snapshot* config, const Call& call) {
  listings::Rows rows = definition.read(db, config, call);
  if (!rows) return exit_with(rows.error().is_misuse ? Exit::Code::usage : Exit::Code::failed, rows.error().message);
  return std::move(*rows);
}

Outcome show_listing(const listings::Definition& definition, const Call& call) {
  CREWD_TRY(const auto& config, definition.reads_config() ? read_config(call) : nullptr);
  CREWD_TRY(const auto& db, definition.reads_store() ? read_database(call) : nullptr);
  CREWD_TRY(const auto& listing, read_listing(definition, db.get(), config.get(), call));
  print_listing(call, listing);
  return {};
}

Verb listing_verb(const listings::Definition& definition) {
  Verb verb{definition.name, definition.summary, definition.options,
            [definition](const Call& call) { return show_listing(definition, call); }};
  verb.options.push_back(json_option());
  return verb;
}

}  // namespace crewd::cli
