// Calling the gateway's routes from the command line. Use from the event loop only.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include <nlohmann/json.hpp>

#include "crewd/app/gateway.hpp"
#include "crewd/base/json.hpp"
#include "crewd/net/http.hpp"
#include "crewd/net/sse.hpp"

#include "verb.hpp"

namespace crewd::cli {

/// The running gateway, over its control socket. Paths are those after "/api/crewd/".
class Daemon {
 public:
  explicit Daemon(const config::Paths& paths);

  /// The status of the gateway that another process runs on this state; null when there is none.
  /// Waits for one that is just starting or stopping.
  Task<Result<Json>> find();
  /// The last call failed because the gateway went away.
  [[nodiscard]] bool lost() const { return lost_; }

  Task<Result<Json>> get(const std::string& path);
  Task<Result<Json>> post(const std::string& path, const Json& body);
  /// Passes on the events of a stream until `on_event` returns false.
  Task<Result<>> follow(std::string path, std::function<bool(const std::string& name, const Json& data)> on_event);

 private:
  [[nodiscard]] net::Request request(std::string method, const std::string& path) const;
  Task<Result<Json>> exchange(net::Request request, net::BodySink sink = {});

  config::Paths paths_;
  std::unique_ptr<net::Client> http_;
  bool lost_ = false;
};

/// Runs `work` while `daemon` can be reached. With no gateway running, one of this scale runs here, with its log kept
/// off the terminal. Another chat's gateway ends with that chat, and `work` is then called again to carry on.
Task<Outcome> with_daemon(const Call& call, Daemon& daemon, app::Scale scale, std::function<Task<Outcome>()> work);

/// For verbs that change state: posts to the running gateway, or with none, runs the same route here under the lock.
Task<Result<Json, Exit>> change_state(const Call& call, std::string path, Json body);

}  // namespace crewd::cli
