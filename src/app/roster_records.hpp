// Putting another id on an agent's records. Each reads whole tables, which takes some seconds for a million rows.
#pragma once

#include <string>

#include "crewd/store/writer.hpp"

namespace crewd::app {

/// What was said and done stays as it was. A session that both ids have stays with the old one.
void rename_records(store::Transaction& tx, const std::string& from, const std::string& to);
/// Only its sessions, its jobs and what is under way. What it has done, has cost and was allowed stays its own.
void hand_over_records(store::Transaction& tx, const std::string& from, const std::string& to);

}  // namespace crewd::app
