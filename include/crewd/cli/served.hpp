// Listings over HTTP. The verb itself runs, so the console and the command line cannot disagree.
#pragma once

#include "crewd/config/snapshot.hpp"
#include "crewd/web/routes.hpp"

namespace crewd::cli {

/// Makes GET /api/crewd/board/tasks?limit=5 answer as `crewd board tasks --limit 5 --json` does, and likewise for any
/// verb. A last word "list" is left out of the path.
/// The verb must only read. It runs on a worker thread, with a database connection of its own.
void serve_listing(web::Routes& routes, const config::Live& config, const char* verb);

}  // namespace crewd::cli
