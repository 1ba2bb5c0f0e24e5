// The database, for verbs that only read. This works whether or not the gateway runs.
#pragma once

#include <memory>

#include "crewd/app/schemas.hpp"

#include "verb.hpp"

namespace crewd::cli {

[[nodiscard]] inline Result<std::unique_ptr<store::Database>> read_database(const Call& call) {
  return store::Database::open_to_read(call.paths.database(), app::all_schemas());
}

}  // namespace crewd::cli
