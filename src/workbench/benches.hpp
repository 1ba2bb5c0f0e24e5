// The running workbenches. A session has one, from its first command until it is idle; a command that is given more
// than the others has one to itself. Use from the event loop only.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <string_view>

#include "bench.hpp"
#include "reserve.hpp"

namespace crewd::workbench {

class Benches {
 public:
  using Planner = std::function<Result<Bench::Plan>()>;

  Benches(Scope& scope, Clock& clock, Egress& egress, Reserve& reserve)
      : scope_(scope), clock_(clock), egress_(egress), reserve_(reserve) {}

  /// `view` stands for all that the plan fixes, such as the folders. A workbench that has another is replaced.
  Task<Result<std::shared_ptr<Bench>>> of_session(const agent::Turn& turn, std::string view, Planner plan);
  /// Its command must stop it.
  Task<Result<std::shared_ptr<Bench>>> apart(const agent::Session& session, bool on_host, Planner plan);

  /// Whether any process of this agent's is running.
  [[nodiscard]] bool occupied(std::string_view agent) const;
  void stop_session(std::string_view session);
  /// Ends an agent's sandboxes, so that nothing in them can change what an approved command is about to run.
  Task<> stop_agent(std::string agent);

 private:
  struct Entry {
    std::string agent;
    std::string session;
    std::string view;  ///< Empty for one that is apart.
    bool on_host = false;
    std::shared_ptr<Bench> bench;
    Duration used_at{};
    std::string task;  ///< A heartbeat must not end the server that a DM in the same session has started.
  };

  Task<Result<std::shared_ptr<Bench>>> start(Entry entry, const Planner& plan);
  Task<> keep(std::list<Entry>::iterator entry);
  Task<> watch_disk();

  Scope& scope_;
  Clock& clock_;
  Egress& egress_;
  Reserve& reserve_;
  Job disk_watch_;
  std::list<Entry> entries_;
};

}  // namespace crewd::workbench
