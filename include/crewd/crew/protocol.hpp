// The crew's protocol, assembled: tasks, delegation and discussions. Use from the event loop only.
#pragma once

#include <memory>

#include "crewd/agent/runner.hpp"
#include "crewd/crew/tasks.hpp"
#include "crewd/intake/intake.hpp"
#include "crewd/permissions/audit.hpp"
#include "crewd/permissions/boundary.hpp"
#include "crewd/queue/timers.hpp"
#include "crewd/tools/messaging.hpp"
#include "crewd/work/audience.hpp"

namespace crewd::crew {

/// Something that waits for a person.
struct Waiting {
  std::string what;
  chat::Address thread;
  Time since;
};

class Protocol {
 public:
  using WaitingSource = std::function<std::vector<Waiting>(store::Database&, Time now)>;

  struct Needs {
    Scope& scope;
    Clock& clock;
    const config::Live& config;
    store::Writer& writer;
    const chat::History& history;
    queue::Inbox& inbox;
    queue::Outbox& outbox;
    work::Tree& tree;
    work::Audiences& audiences;
    queue::Timers& timers;
    intake::Intake& intake;
    agent::Runner& runner;
    agent::Toolbox& tools;
    Tasks& tasks;
  };

  /// Registers its tools, its timers and its followers.
  explicit Protocol(const Needs& needs);
  ~Protocol();

  /// An L2 or L3 action makes a Q an A, and a discussion has a folder.
  void follow(permissions::Audit& audit, permissions::Boundaries& boundaries);
  /// Forms count when they are sent with `message` and `sessions_send` too. Make Messaging before the Protocol.
  void follow(tools::Messaging& messaging);
  /// For `task list`.
  void follow(WaitingSource waiting);
  /// `/task`.
  void add_commands(intake::Commands& commands);
  /// Brings each TASKS.md up to date.
  void start();
  /// Reports the tasks and discussions of agents that have gone: at a start and after each reload.
  Task<> follow_config();

  /// A person ends a task that is under way, with all the work beneath it. Its delegator is told.
  Result<> cancel(store::Transaction& tx, std::int64_t task);

  [[nodiscard]] agent::TurnObserver& observer();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace crewd::crew
