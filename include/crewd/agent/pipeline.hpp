// The path of a message, from intake to sender: its parts, in the order in which they depend on each other. Only
// wiring code sees this: a feature's own classes take the few parts that they need. Use from the event loop only.
#pragma once

#include <memory>
#include <vector>

#include "crewd/agent/runner.hpp"
#include "crewd/intake/intake.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/queue/sender.hpp"
#include "crewd/queue/timers.hpp"

namespace crewd::agent {

class Pipeline {
 public:
  Pipeline(const boost::asio::any_io_executor& executor, Clock& time, std::shared_ptr<const config::Snapshot> snapshot,
           std::unique_ptr<store::Database> database, model::Client& client);
  ~Pipeline();
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  /// Makes an object of a feature's. It lives until every job has ended, and goes before anything made earlier.
  template <class T, class... Arguments>
  T& make(Arguments&&... arguments) {
    auto made = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    made_.push_back(made);
    return *made;
  }

  Clock& clock;
  Scope scope;
  config::Live config;
  std::unique_ptr<store::Database> db;
  store::Writer writer{*db, clock};
  chat::Channels channels;
  chat::History history{*db};
  queue::Inbox inbox{*db, config, history};
  queue::Outbox outbox{*db};
  work::Tree tree{config, inbox};
  work::Audiences audiences{scope, clock, config, channels, history, intake::known_conversations};
  queue::OutboxSender sender{scope, clock, writer, config, channels, history, outbox};
  queue::Timers timers{clock, writer};
  intake::Commands commands;
  intake::Intake intake{scope, clock, writer, config, channels, history, inbox, outbox, commands};
  Toolbox tools;
  TurnServices services;
  Runner runner{scope, config, services};

 protected:
  /// A class that adds parts calls this first in its destructor, since what was made may use them.
  void unmake_all();

 private:
  std::vector<std::shared_ptr<void>> made_;
};

}  // namespace crewd::agent
