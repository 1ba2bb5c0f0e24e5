// The knowledge pipeline, assembled: closeouts go to the knowledge officer, lessons go into files and an index, and
// they come back at the start of a task. Use from the event loop only.
#pragma once

#include <memory>

#include "crewd/crew/tasks.hpp"
#include "crewd/permissions/boundary.hpp"
#include "crewd/tools/meanings.hpp"
#include "crewd/tools/messaging.hpp"
#include "crewd/work/audience.hpp"

namespace crewd::knowledge {

class Knowledge final : public agent::TurnObserver {
 public:
  struct Needs {
    Scope& scope;
    Clock& clock;
    const config::Live& config;
    store::Writer& writer;
    queue::Inbox& inbox;
    queue::Outbox& outbox;
    work::Audiences& audiences;
    agent::Toolbox& tools;
    permissions::Boundaries& boundaries;
    tools::Messaging& messaging;
    crew::Tasks& tasks;
    tools::Meanings& meanings;
  };

  /// Registers its tool and its followers. Make the Protocol first.
  explicit Knowledge(const Needs& needs);
  ~Knowledge() override;

  /// Brings the index in line with the files.
  Task<> refresh();

  Task<> prepare(const agent::Turn& turn, const queue::Item& wake, model::Entry& input) override;
  void finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) override;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace crewd::knowledge
