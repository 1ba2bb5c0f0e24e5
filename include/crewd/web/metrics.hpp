// GET /metrics, for Prometheus. Counts are kept in memory since the start, and nothing runs at rest.
// Use from the event loop only.
#pragma once

#include <memory>

#include "crewd/agent/runner.hpp"
#include "crewd/intake/intake.hpp"
#include "crewd/web/routes.hpp"

namespace crewd::web {

class Metrics final : public agent::TurnObserver {
 public:
  /// Adds its route, and listens to the intake.
  Metrics(Routes& routes, Scope& scope, const config::Live& config, intake::Intake& intake, Clock& clock,
          const chat::Channels& channels, const queue::Inbox& inbox, const queue::Outbox& outbox,
          const agent::Runner& runner);
  ~Metrics() override;

  Task<> prepare(const agent::Turn& turn, const queue::Item& wake, model::Entry& input) override;
  void after_model(store::Transaction& tx, const agent::Turn& turn, const agent::ModelStep& step) override;
  void finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) override;

 private:
  struct Counts;

  void sample_lag();
  Task<> sample_lag_during_turns();
  [[nodiscard]] std::string gauges() const;

  Scope& scope_;
  const config::Live& config_;
  Clock& clock_;
  const chat::Channels& channels_;
  const queue::Inbox& inbox_;
  const queue::Outbox& outbox_;
  const agent::Runner& runner_;
  std::unique_ptr<Counts> counts_;
  Job sampling_;
};

}  // namespace crewd::web
