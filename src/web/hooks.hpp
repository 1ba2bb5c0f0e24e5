// OpenClaw's webhooks. They have a token of their own, and their sender is no owner. Use from the event loop only.
#pragma once

#include "crewd/queue/timers.hpp"

#include "calls.hpp"
#include "mappings.hpp"

namespace crewd::web {

class Hooks {
 public:
  /// Adds POST /hooks/wake, /hooks/agent, and the paths beside them, for hooks.mappings.
  Hooks(Routes& routes, Authenticator& auth, const config::Live& config, Calls& calls, queue::Timers& timers);

  /// Moves the routes when a reload has changed hooks.path.
  void follow_config();

 private:
  using Reply = Task<Result<Json, Refusal>>;

  Task<net::ServerResponse> serve(net::ServerRequest request);
  Reply admit(const net::ServerRequest& request);
  Reply start(const config::Snapshot& config, const net::ServerRequest& request, const HookCall& call);
  Reply start_each(const config::Snapshot& config, const net::ServerRequest& request, std::span<const HookCall> calls);
  Reply wake(const config::Agent& agent, const net::ServerRequest& request, const Json& body);
  Reply run(const net::ServerRequest& request, Result<queue::Wake> asked, bool waits);
  Result<> tell(store::Transaction& tx, const std::string& id, const std::string& agent, std::string_view text);

  Routes& routes_;
  Authenticator& auth_;
  const config::Live& config_;
  Calls& calls_;
  queue::Timers& timers_;
  std::string path_;
};

}  // namespace crewd::web
