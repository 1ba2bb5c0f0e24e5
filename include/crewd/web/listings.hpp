// Listings over HTTP.
#pragma once

#include <span>

#include "crewd/config/snapshot.hpp"
#include "crewd/store/database.hpp"
#include "crewd/web/routes.hpp"

namespace crewd::web {

/// Makes GET /api/crewd/board/tasks?limit=5 answer as `crewd board tasks --limit 5 --json` does, and so on. A last word
/// "list" is left out of the path. Each is read on a worker thread, with a database connection of its own.
void add_listing_routes(Routes& routes, const config::Live& config, std::span<const store::Schema> schemas);

}  // namespace crewd::web
