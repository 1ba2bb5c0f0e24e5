// The autonomy ladder, assembled: boundaries, approvals and the audit. Use from the event loop only.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "crewd/agent/runner.hpp"
#include "crewd/permissions/approvals.hpp"
#include "crewd/permissions/audit.hpp"
#include "crewd/permissions/boundary.hpp"
#include "crewd/queue/timers.hpp"

namespace crewd::permissions {

enum class Answer { approve, always, deny };

class Ladder {
 public:
  struct Needs {
    const config::Live& config;
    store::Writer& writer;
    queue::Inbox& inbox;
    queue::Outbox& outbox;
    work::Tree& tree;
    work::Audiences& audiences;
    queue::Timers& timers;
    intake::Commands& commands;
    agent::Runner& runner;
    const agent::Toolbox& tools;
  };

  /// Registers its observer, its chat commands and its timer.
  explicit Ladder(const Needs& needs);
  ~Ladder();
  Ladder(const Ladder&) = delete;
  Ladder& operator=(const Ladder&) = delete;

  [[nodiscard]] Boundaries& boundaries();
  [[nodiscard]] Approvals& approvals();
  [[nodiscard]] Audit& audit();

  /// Decides a pending request in the name of `owner`. The error says why it cannot be decided.
  Result<> decide(store::Transaction& tx, std::int64_t id, Answer answer, std::string_view owner);

  [[nodiscard]] agent::TurnObserver& observer();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace crewd::permissions
