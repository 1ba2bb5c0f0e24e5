#include "reloader.hpp"

#include "crewd/listings/definitions.hpp"
#include "crewd/terminal/read_config.hpp"

namespace crewd::app {

Task<> Reloader::run(config::Loaded first, std::function<void()> applied) {
  watcher_.watch(std::exchange(first, {}));
  for (;;) {
    if (config_.get()->hot_reload) {
      co_await race(watcher_.changed(), until_asked());
    } else {
      co_await until_asked();
    }
    asked_ = false;
    try {
      if (!co_await reload()) continue;
      applied();
      log::info("config reloaded");
      log_findings(*config_.get());
    } catch (const std::exception& exception) {
      if (is_cancellation(exception)) throw;
      // The next edit must still be noticed.
      trouble_ = {exception.what()};
      log::error("config reload failed: {}", exception.what());
    }
  }
}

void Reloader::ask() {
  asked_ = true;
  asking_.notify();
}

Task<> Reloader::until_asked() {
  while (!asked_) co_await asking_.wait();
}

Task<bool> Reloader::reload() {
  auto loaded = co_await offload([&] { return config::load_and_keep(call_.paths, call_.environment); });
  watcher_.watch(loaded);
  trouble_ = terminal::config_errors(call_.paths, loaded);
  for (const std::string& error : trouble_) log::error("config not reloaded, the running one stays: {}", error);
  if (!loaded.snapshot) co_return false;
  config_.set(std::move(loaded.snapshot));
  co_return true;
}

void log_findings(const config::Snapshot& config) {
  for (const config::Diagnostic& warning : config.warnings) log::warn("{}", config::describe(warning));
  for (const config::Agent& agent : config.agents) {
    const std::string cause = listings::why_no_model(agent);
    if (!cause.empty()) log::warn("agent {} has no usable model: {}", agent.id, cause);
  }
}

}  // namespace crewd::app
