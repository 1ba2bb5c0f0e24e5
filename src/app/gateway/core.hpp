// The parts that every feature plugs into, in the order in which they depend on each other. Only wiring code sees this:
// a feature's own classes take the few parts that they need. Use from the event loop only.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "crewd/agent/pipeline.hpp"
#include "crewd/chat/local.hpp"
#include "crewd/engines/client.hpp"
#include "crewd/model/facts.hpp"
#include "crewd/web/access.hpp"

#include "../forgetting/censored_client.hpp"

namespace crewd::crew {
class Protocol;
}
namespace crewd::schedules {
class Scheduler;
}

namespace crewd::app {

/// The ways out. A base of Core, so that they exist before the pipeline that uses them.
struct Clients {
  std::unique_ptr<net::Client> http;
  Censor censor;
  engines::Client engines{model::make_client(*http, system_clock())};
  model::InformedClient models{std::make_unique<CensoredClient>(engines, censor)};
};

class Core : public Clients, public agent::Pipeline {
 public:
  Core(const boost::asio::any_io_executor& executor, std::shared_ptr<const config::Snapshot> snapshot,
       std::unique_ptr<store::Database> database);
  ~Core();
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;

  std::shared_ptr<chat::LocalChannel> local;
  web::Routes routes;
  web::Authenticator auth{clock, config, routes};

  /// What is wrong with the database and what to do, once it has been found damaged.
  std::string damage;

  /// Before the first turn. A gateway that is opened for one change of state never starts, so wiring only registers,
  /// and jobs are spawned from here.
  std::vector<std::function<void()>> on_start;
  /// After a new configuration has come into force.
  std::vector<std::function<void()>> on_reload;
  /// With the TCP port in use, which need not be the configured one.
  std::vector<std::function<void(std::uint16_t)>> on_listening;
};

void wire_features(Core& core);
void wire_pruning(Core& core);
void wire_indexing(Core& core);
void wire_roster(Core& core, crew::Protocol& protocol, schedules::Scheduler& scheduler);
void wire_editing(Core& core);
void wire_forgetting(Core& core);
void wire_backups(Core& core);
void wire_restoring(Core& core);
/// The first few places, on the platforms that are running, where a turn is open or a card waits.
[[nodiscard]] std::vector<chat::Address> unfinished_threads(Core& core);

}  // namespace crewd::app
