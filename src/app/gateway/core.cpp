#include "core.hpp"

#include "crewd/config/paths.hpp"

namespace crewd::app {

Core::Core(const boost::asio::any_io_executor& executor, std::shared_ptr<const config::Snapshot> snapshot,
           std::unique_ptr<store::Database> database)
    : Clients{net::make_client(
          [this](const std::string& name) { return config::variable(config.get()->environment, name); })},
      Pipeline(executor, system_clock(), std::move(snapshot), std::move(database), models),
      local(std::make_shared<chat::LocalChannel>(config::local_account, clock, history)) {
  channels.all.emplace(config::local_account, local);
  channels.menu = [this] { return commands.menu(); };
}

Core::~Core() { unmake_all(); }

}  // namespace crewd::app
