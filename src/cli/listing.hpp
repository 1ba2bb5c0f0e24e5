// Printing a listing: the same rows as a JSON array or as an aligned table.
#pragma once

#include <string>

#include "crewd/listings/definitions.hpp"

#include "verb.hpp"

namespace crewd::cli {

using listings::Cell;
using listings::limit_option;
using listings::Listing;
using listings::Row;
using listings::row_limit;

[[nodiscard]] Option json_option();
/// There must be a row.
[[nodiscard]] std::string as_table(const Listing& listing);
/// Honours --json.
void print_listing(const Call& call, const Listing& listing);

[[nodiscard]] Result<Listing, Exit> read_listing(const listings::Definition& definition, store::Database* db,
                                                 const config::Snapshot* config, const Call& call);
/// Reads it from the files, whether or not the gateway runs, and prints it.
Outcome show_listing(const listings::Definition& definition, const Call& call);
/// The verb that does so.
[[nodiscard]] Verb listing_verb(const listings::Definition& definition);

}  // namespace crewd::cli
