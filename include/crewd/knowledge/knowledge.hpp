// The knowledge pipeline, assembled: closeouts go to the knowledge officer, lessons go into files and an index, and
// they come back at the start of a task. Use from the event loop only.
#pragma once

#include <memory>

#include "crewd/crew/tasks.hpp"
#include "crewd/permissions/boundary.hpp"
#include "crewd/tools/messaging.hpp"

namespace crewd::knowledge {

class Knowledge {
 public:
  /// Registers its tool, its observers and its followers. Make the Protocol first.
  Knowledge(Scope& scope, const config::Live& config, agent::Workshop& workshop, crew::Tasks& tasks,
            permissions::Boundaries& boundaries, tools::Messaging& messaging);
  ~Knowledge();
  Knowledge(const Knowledge&) = delete;
  Knowledge& operator=(const Knowledge&) = delete;

  /// Brings the index in line with the files.
  Task<> refresh();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace crewd::knowledge
