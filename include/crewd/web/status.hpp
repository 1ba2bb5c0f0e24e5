// How the gateway is doing: `crewd status`, and the probes of service managers. Use from the event loop only.
#pragma once

#include <string>
#include <vector>

#include "crewd/agent/runner.hpp"
#include "crewd/intake/intake.hpp"
#include "crewd/web/routes.hpp"

namespace crewd::web {

/// What only the running process knows.
struct Condition {
  Time since;
  bool listens_to_accounts = true;
  bool stopping = false;
  /// Why the configuration on disk is not the one in force.
  std::vector<std::string> config_trouble;
  std::string address;  ///< "127.0.0.1:18789"; empty when there is no TCP listener.
  std::string listener_trouble;
};

struct StatusSources {
  const Condition& condition;
  const config::Live& config;
  const chat::Channels& channels;
  const store::Writer& writer;
  const agent::Runner& runner;
  const intake::Intake& intake;
  const std::string& damage;  ///< Of the database, with the repair; empty when none has been found.
};

/// The status as the files alone give it. Whichever of the two could not be read is null.
[[nodiscard]] Json stopped_status(const config::Snapshot* config, store::Database* db);

/// /api/crewd/status, and for anyone /healthz, /readyz and /startupz with their aliases.
void add_status_routes(Routes& routes, const StatusSources& sources);

}  // namespace crewd::web
