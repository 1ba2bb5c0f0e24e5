// How programs reach the agents: OpenAI's Chat Completions, OpenClaw's webhooks, and the Context Router's snapshots.
// Use from the event loop only.
#pragma once

#include <memory>
#include <vector>

#include "crewd/agent/runner.hpp"
#include "crewd/queue/timers.hpp"
#include "crewd/web/access.hpp"

namespace crewd::web {

class Calls;
class Hooks;

class EntryPoints {
 public:
  [[nodiscard]] static std::vector<store::Schema> schemas();
  /// Adds its routes.
  EntryPoints(Routes& routes, Authenticator& auth, const config::Live& config, Clock& clock, store::Writer& writer,
              queue::Inbox& inbox, const agent::Runner& runner, queue::Timers& timers);
  ~EntryPoints();

  /// After each reload.
  void follow_config();

  [[nodiscard]] agent::TurnObserver& observer();
  /// Shows a caller the reply as it grows.
  [[nodiscard]] std::unique_ptr<chat::Activity> watch(const agent::Turn& turn);

 private:
  std::unique_ptr<Calls> calls_;
  std::unique_ptr<Hooks> hooks_;
};

}  // namespace crewd::web
