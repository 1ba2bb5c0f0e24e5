#include "crewd/web/listings.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/async.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/listings/definitions.hpp"
#include "crewd/listings/trace.hpp"

namespace crewd::web {
namespace {

constexpr std::array served_listings{
    listings::agents,       listings::audit,         listings::board_logs,  listings::board_members,
    listings::board_points, listings::board_reviews, listings::board_rule,  listings::board_sub_tasks,
    listings::board_tasks,  listings::changes,       listings::checkpoints, listings::closeouts,
    listings::cron_jobs,    listings::inbox,         listings::knowledge,   listings::knowledge_search,
    listings::messages,     listings::reviews,       listings::rules,       listings::tasks,
    listings::usage,        listings::matches,       listings::cron_runs,   listings::grants};
constexpr int most_rows_served = 1000;

Result<Arguments> arguments_from(const net::Fields& query, std::span<const Option> options, std::string_view listing) {
  Arguments given;
  for (const auto& [name, value] : query) {
    const auto option = std::ranges::find_if(
        options, [&](const Option& known) { return known.name == name || known.name == "--" + name; });
    if (option == options.end()) return fail(R"("{}" is not an option of `crewd {}`.)", name, listing);
    const int most = option->name == "--limit" ? most_rows_served : std::numeric_limits<int>::max();
    const auto number = to_integer(value).value_or(-1);
    if (option->takes == Takes::number && (number < 0 || number > most)) {
      return fail("{} takes a whole number from 0 to {}.", name, most);
    }
    given.values[option->name] = {value};
  }
  return given;
}

using Schemas = std::span<const store::Schema>;
using ListingReader = std::function<Result<listings::Listing>(const config::Snapshot&, const net::Fields&)>;

Result<listings::Listing> read_rows(const listings::Definition& listing, Schemas schemas,
                                    const config::Snapshot& config, const net::Fields& query) {
  CREWD_TRY(const auto& given, arguments_from(query, listing.options, listing.name));
  CREWD_TRY(const auto& db,
            listing.reads_store() ? store::Database::open_to_read(config.paths.database(), schemas) : nullptr);
  const listings::Rows rows = listing.read(db.get(), &config, given);
  if (!rows) return fail("{}", rows.error().message);
  return *rows;
}

Result<listings::Listing> read_traces(Schemas schemas, const config::Snapshot& config, const net::Fields& query) {
  CREWD_TRY(const auto& given, arguments_from(query, listings::trace_options(), "why"));
  CREWD_TRY(const auto& db, store::Database::open_to_read(config.paths.database(), schemas));
  CREWD_TRY(const auto& traces, listings::trace_message(*db, &config, given));
  if (traces.empty()) return fail("{}", listings::why_no_trace(config.limits, given));
  return listings::Listing{.records = listings::as_json(traces)};
}

Task<net::ServerResponse> read_aside(ListingReader read, std::shared_ptr<const config::Snapshot> config,
                                     net::Fields query) {
  net::ServerResponse response;
  co_await offload([&] {
    const auto answer = read(*config, query);
    response = answer ? json_response(answer->json()) : error_response(400, answer.error().message);
    if (answer && !answer->notes.empty()) response.headers.emplace_back("Crewd-Note", join(answer->notes, " "));
    response.body = mask_secrets(std::move(response.body));
  });
  co_return response;
}

}  // namespace

void add_listing_routes(Routes& routes, const config::Live& config, Schemas schemas) {
  const auto serve = [&](std::string_view name, ListingReader read) {
    routes.add({.path = "/api/crewd/" + replace_all(replace_all(name, " list", ""), " ", "/"),
                .handler = [&config, read = std::move(read)](net::ServerRequest request) {
                  return read_aside(read, config.get(), std::move(request.query));
                }});
  };
  for (const auto define : served_listings) {
    serve(define().name, [define, schemas](const config::Snapshot& snapshot, const net::Fields& query) {
      return read_rows(define(), schemas, snapshot, query);
    });
  }
  serve("why", std::bind_front(read_traces, schemas));
}

}  // namespace crewd::web
