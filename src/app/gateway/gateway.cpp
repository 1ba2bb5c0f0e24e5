#include "crewd/app/gateway.hpp"

#include <csignal>

#include <unistd.h>

#include "crewd/app/process.hpp"
#include "crewd/app/schemas.hpp"
#include "crewd/app/signals.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/lock.hpp"
#include "crewd/platform/connections.hpp"
#include "crewd/store/backup.hpp"
#include "crewd/terminal/read_config.hpp"
#include "crewd/web/status.hpp"

#include "core.hpp"
#include "notify.hpp"
#include "reloader.hpp"

namespace crewd::app {
namespace {

constexpr Duration time_for_checking = 15s;
constexpr Duration time_for_turns = 3s;
constexpr Duration time_for_replies = 2s;

struct Startup {
  Descriptor lock;
  config::Loaded loaded;
  /// The last good one where `loaded` has none.
  std::shared_ptr<const config::Snapshot> snapshot;
  std::unique_ptr<store::Database> db;
};

Result<Startup, terminal::Exit> prepare_startup(const terminal::Call& call) {
  CREWD_TRY(auto&& lock, config::lock_state(call.paths));
  if (const auto opened = log::open_file(call.paths.log()); !opened) {
    log::warn("there is no log file: {}", opened.error().message);
  }
  Startup startup{.lock = std::move(lock), .loaded = config::load_and_keep(call.paths, call.environment)};
  startup.snapshot = startup.loaded.snapshot;
  if (!startup.snapshot) {
    const auto errors = terminal::config_errors(call.paths, startup.loaded);
    startup.snapshot = config::load_last_good(call.paths, call.environment).snapshot;
    if (!startup.snapshot) return terminal::exit_with(terminal::Exit::Code::bad_config, join(errors, "\n"));
    for (const std::string& error : errors) log::error("{}", error);
    log::error("the config cannot be used, so the last good one is in force until it is fixed");
  }
  CREWD_TRY(auto&& db, store::Database::open(call.paths.database(), all_schemas()));
  startup.db = std::move(db);
  return startup;
}

class Gateway {
 public:
  Gateway(const boost::asio::any_io_executor& executor, const terminal::Call& call, GatewayOptions options,
          Startup& startup)
      : options_(options),
        core_(executor, std::move(startup.snapshot), std::move(startup.db)),
        condition_{.since = core_.clock.now(),
                   .listens_to_accounts = is_full(),
                   .config_trouble = terminal::config_errors(call.paths, startup.loaded)},
        accounts_({core_.scope, core_.clock, *core_.http, core_.config, core_.channels, core_.intake, core_.writer,
                   core_.history}),
        reloader_(core_.clock, call, core_.config, condition_.config_trouble) {
    web::add_status_routes(core_.routes, {condition_, core_.config, core_.channels, core_.writer, core_.runner,
                                          core_.intake, core_.damage});
    wire_features(core_);
  }

  [[nodiscard]] const web::Routes& routes() const { return core_.routes; }

  Result<> start(config::Loaded loaded) {
    if (options_.scale == Scale::routes) return {};
    const auto config = core_.config.get();
    const auto control = net::serve_unix(core_.scope, config->paths.socket(), [this](net::ServerRequest request) {
      return core_.routes.serve(std::move(request), web::Access::owner);
    });
    if (!control) return std::unexpected(control.error());
    apply_config();
    log::info("gateway started (pid {}) with {} agents from {}", ::getpid(), config->agents.size(),
              config->paths.config.string());
    log_findings(*config);

    try {
      take_up_work();
    } catch (const store::Failure& failure) {
      // It stays up, to tell an owner.
      if (!failure.is_damage()) throw;
    }
    core_.scope.spawn("config reload", reloader_.run(std::move(loaded), [this] { reloaded(); }));
    core_.scope.spawn("memory", return_memory_after(core_.history.changed, core_.clock));
    if (is_full()) {
      core_.scope.spawn("SIGHUP", reload_on_hangup());
      timers_ =
          core_.scope.spawn("timers", core_.timers.run({.catching_up = [this] { return core_.intake.catching_up(); },
                                                        .slept = [this](Duration time) { woke_after(time); }}));
    }
    return {};
  }

  /// What does not finish in time is still in the store, and the next start takes it up.
  Task<> stop() {
    condition_.stopping = true;
    try {
      if (options_.scale != Scale::routes) co_await finish_work();
    } catch (const std::exception& exception) {
      // The jobs refer to this object, so they must be ended whatever has failed.
      log::error("stopping at once: {}", exception.what());
    }
    co_await core_.scope.stop();
  }

 private:
  [[nodiscard]] bool is_full() const { return options_.scale == Scale::full; }

  void take_up_work() {
    for (const auto& hook : core_.on_start) hook();
    core_.sender.start();
    auto threads = unfinished_threads(core_);
    if (threads.empty()) return core_.runner.start();
    resuming_ = core_.scope.spawn("resuming", resume_after_checking(std::move(threads)));
  }

  /// The database may have been restored, and what it has as unfinished be long done.
  Task<> resume_after_checking(std::vector<chat::Address> threads) {
    co_await race(core_.intake.check_for_lost_posts(std::move(threads)), core_.clock.sleep(time_for_checking));
    core_.runner.start();
  }

  void apply_config() {
    log::set_level(options_.verbose ? log::Level::debug : core_.config.get()->log_level);
    if (!is_full() || condition_.stopping) return;
    accounts_.apply();
    core_.scope.spawn("TCP listener", listen_on_tcp());
  }

  void reloaded() {
    apply_config();
    for (const auto& hook : core_.on_reload) hook();
    core_.sender.nudge();
    core_.runner.dispatch();
  }

  /// The old address is freed first, since the new one may overlap it.
  Task<> listen_on_tcp() {
    const auto token = web::gateway_token(*core_.config.get());
    if (!token) log::error("there is no gateway token, so HTTP callers are refused: {}", token.error().message);
    core_.auth.set_token(token.value_or(""));

    const config::Listener configured = core_.config.get()->listener;
    const auto wanted = std::pair(configured.address, options_.port.value_or(configured.port));
    if (accepting_.running() && wanted == listening_) co_return;
    listening_ = wanted;
    accepting_.cancel();
    co_await accepting_.join();
    const auto listener = net::serve_tcp(core_.scope, wanted.first, wanted.second, [this](net::ServerRequest request) {
      return core_.auth.serve(std::move(request));
    });
    condition_.address = listener ? fmt::format("{}:{}", wanted.first, listener->port) : "";
    condition_.listener_trouble = listener ? "" : listener.error().message;
    if (listener) {
      accepting_ = listener->accepting;
      for (const auto& hook : core_.on_listening) hook(listener->port);
      log::info("listening on http://{}", condition_.address);
    } else {
      log::error("running without the HTTP listener: {}", condition_.listener_trouble);
    }
  }

  Task<> reload_on_hangup() {
    Signals hangups(core_.scope.executor(), {SIGHUP});
    for (;;) {
      co_await hangups.next();
      reloader_.ask();
    }
  }

  void woke_after(Duration time) {
    log::info("the machine slept for {}; reconnecting", describe(time));
    core_.http->drop_idle();
    accounts_.reconnect();
  }

  Task<> finish_work() {
    log::info("gateway stopping");
    timers_.cancel();
    resuming_.cancel();
    co_await accounts_.stop_listening();
    co_await core_.runner.drain(time_for_turns);
    co_await race(until_delivered(), core_.clock.sleep(time_for_replies));
  }

  Task<> until_delivered() {
    while (!core_.sender.idle()) co_await core_.clock.sleep(10ms);
  }

  GatewayOptions options_;
  Core core_;
  web::Condition condition_;
  platform::Connections accounts_;
  Reloader reloader_;
  std::pair<std::string, std::uint16_t> listening_;
  Job accepting_;
  Job timers_;
  Job resuming_;
};

Task<> next_signal(Signals& signals) { co_await signals.next(); }

Task<terminal::Outcome> until_told_to_stop(const terminal::Call& call, Signals& signals,
                                           const std::function<Task<>()>& started) {
  notify_manager(call.environment, "READY=1");
  if (started) co_await started();
  co_await race(next_signal(signals), feed_watchdog(call.environment, system_clock()));
  notify_manager(call.environment, "STOPPING=1");
  co_return terminal::Outcome();
}

}  // namespace

Task<terminal::Outcome> with_gateway(const terminal::Call& call, GatewayOptions options,
                                     std::function<Task<terminal::Outcome>(const web::Routes&)> work) {
  survive_failed_writes();
  allow_many_connections();
  // Until the gateway is wired, and can do more about it.
  store::on_damage([database = call.paths.database()](std::string_view) {
    log::error("the database is damaged. {}", store::restore_advice(database));
  });
  CREWD_CO_TRY(auto&& startup, prepare_startup(call));
  Gateway gateway(co_await boost::asio::this_coro::executor, call, options, startup);
  terminal::Outcome outcome;
  try {
    outcome = gateway.start(std::move(startup.loaded));
    if (outcome) outcome = co_await work(gateway.routes());
  } catch (const std::exception& exception) {
    outcome = fail("{}", exception.what());
  }
  co_await gateway.stop();
  co_return outcome;
}

Task<terminal::Outcome> run_gateway(const terminal::Call& call, GatewayOptions options,
                                    std::function<Task<>()> started) {
  const auto executor = co_await boost::asio::this_coro::executor;
  Signals signals(executor, {SIGTERM, SIGINT});
  // A request to reload must not end a gateway that is still starting, or already stopping.
  const Signals early_hangups(executor, {SIGHUP});
  co_return co_await with_gateway(call, options,
                                  [&](const web::Routes&) { return until_told_to_stop(call, signals, started); });
}

}  // namespace crewd::app
