// crewd gateway, and its install, uninstall, start, stop, restart and status
#include "crewd/app/gateway.hpp"

#include <limits>

#include "crewd/base/text.hpp"
#include "crewd/setup/service.hpp"
#include "crewd/terminal/read_config.hpp"

#include "../listing.hpp"
#include "../verb.hpp"
#include "status.hpp"

namespace crewd::cli {
namespace {

Task<Outcome> bring_up_service(const Call& call, Task<Result<>> starting) {
  const auto openclaw = co_await setup::look_up_service(call, setup::openclaw_service(call.environment));
  if (openclaw && openclaw->status.running) {
    print_aside(
        "warning: OpenClaw's service is running too. On the same bots, each gets only some of the messages. "
        "`crewd takeover` swaps them.\n",
        Style::warning);
  }
  const Result<> started = co_await std::move(starting);
  if (const config::Loaded loaded = config::load(call.paths, call.environment); !loaded.snapshot) {
    const bool has_fallback = started && config::load_last_good(call.paths, call.environment).snapshot;
    co_return exit_with(Exit::Code::bad_config, fmt::format("{}\nThe config cannot be used, so {} until that is fixed.",
                                                            join(terminal::config_errors(call.paths, loaded), "\n"),
                                                            has_fallback ? "the service runs on the last good one"
                                                                         : "the service cannot start"));
  }
  if (!started) {
    co_return fail("{}\n`crewd status` and `crewd logs` may say why.", started.error().message);
  }
  print("The service is started. `crewd logs --follow` shows what it does.\n", Style::good);
  co_return Outcome();
}

Task<Outcome> install_service_verb(const Call& call) {
  CREWD_CO_TRY(const auto& found, co_await setup::look_up_sole_gateway(call));
  CREWD_CO_TRY(setup::load_for_service(call));
  CREWD_CO_TRY(co_await setup::install_gateway(call, *found.manager));
  CREWD_CO_TRY(co_await found.manager->enable());
  co_return co_await bring_up_service(call, found.manager->restart());
}

Task<Outcome> uninstall_service_verb(const Call& call) {
  CREWD_CO_TRY(const auto& found, co_await setup::look_up_service(call, setup::crewd_service(call.environment)));
  if (found.status.installed) {
    CREWD_CO_TRY(co_await found.manager->uninstall());
  }
  print(fmt::format("The service is {}. {} is as it was.\n", found.status.installed ? "removed" : "not installed",
                    call.paths.state.string()));
  co_return Outcome();
}

Task<Result<setup::FoundService>> installed_service(const Call& call) {
  auto found = co_await setup::look_up_sole_gateway(call);
  if (!found) co_return found;
  if (!found->status.installed) co_return fail("the service is not installed. `crewd gateway install` installs it.");
  co_return found;
}

Task<Outcome> start_service_verb(const Call& call) {
  CREWD_CO_TRY(const auto& found, co_await installed_service(call));
  co_return co_await bring_up_service(call, found.manager->start());
}

Task<Outcome> restart_service_verb(const Call& call) {
  CREWD_CO_TRY(const auto& found, co_await installed_service(call));
  co_return co_await bring_up_service(call, found.manager->restart());
}

Task<Outcome> stop_service_verb(const Call& call) {
  CREWD_CO_TRY(const auto& found, co_await installed_service(call));
  CREWD_CO_TRY(co_await found.manager->stop());
  print(found.status.enabled ? "The service is stopped until the next login, or `crewd gateway start`.\n"
                             : "The service is stopped.\n");
  co_return Outcome();
}

Json service_json(const Result<setup::FoundService>& found) {
  if (!found) return {{"trouble", found.error().message}};
  const setup::ServiceStatus& status = found->status;
  return {{"file", found->manager->file().string()},
          {"installed", status.installed},
          {"enabled", status.enabled},
          {"running", status.running},
          {"pid", status.pid},
          {"state", status.state}};
}

std::string service_line(const Result<setup::FoundService>& found) {
  if (!found) return found.error().message;
  if (!found->status.installed) return "not installed. `crewd gateway install` installs it.";
  return fmt::format("{}, {}\n{}", found->status.state, found->status.enabled ? "enabled" : "disabled",
                     found->manager->file().string());
}

Task<Outcome> service_status_verb(const Call& call) {
  const auto found = co_await setup::look_up_service(call, setup::crewd_service(call.environment));
  CREWD_CO_TRY(auto&& status, co_await gather_status(call));
  if (call.has("--json")) {
    status["service"] = service_json(found);
    print_json(status);
  } else {
    print_field("Service", service_line(found), found && found->status.running ? Style::good : Style::warning);
    print_status(status, call.paths);
  }
  co_return Outcome();
}

Task<Outcome> serve_in_foreground(const Call& call) {
  app::GatewayOptions options{.verbose = call.has("--verbose")};
  if (const auto port = call.number("--port")) {
    if (*port > std::numeric_limits<std::uint16_t>::max()) {
      co_return exit_with(Exit::Code::usage, fmt::format("--port {} is not a port; the highest is 65535.", *port));
    }
    options.port = static_cast<std::uint16_t>(*port);
  }
  co_return co_await app::run_gateway(call, options);
}

}  // namespace

void add_gateway_verbs(Verbs& verbs) {
  verbs.push_back({.name = "gateway",
                   .summary = "Run the gateway in the foreground",
                   .options = {{"--port", "The HTTP port, in place of gateway.port", Takes::number},
                               {"--verbose", "Log at debug level"}},
                   .run = serve_in_foreground});
  verbs.push_back(
      {"gateway install", "Install and start it as a systemd or launchd service", {}, install_service_verb});
  verbs.push_back({"gateway uninstall", "Stop and remove the service, and keep all data", {}, uninstall_service_verb});
  verbs.push_back({"gateway start", "Start the service", {}, start_service_verb});
  verbs.push_back({"gateway stop", "Stop the service", {}, stop_service_verb});
  verbs.push_back({"gateway restart", "Restart the service", {}, restart_service_verb});
  verbs.push_back({"gateway status", "Show the service and the gateway", {json_option()}, service_status_verb});
  verbs.push_back({"restart", "The same as `gateway restart`", {}, restart_service_verb});
}

}  // namespace crewd::cli
