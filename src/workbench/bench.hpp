// Bench: one running workbench, as the gateway sees it. It is a worker behind a pipe, and the proxy for what comes out
// of that pipe. When the pipe closes, everything inside ends. Use from the event loop only.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "crewd/base/process.hpp"

#include "proxy/proxy.hpp"
#include "remote/remote.hpp"
#include "worker/link.hpp"
#include "worker/protocol.hpp"

namespace crewd::workbench {

class Bench : public std::enable_shared_from_this<Bench> {
 public:
  struct Plan {
    Launch worker;                 ///< Its program is a full path.
    std::uint16_t proxy_port = 0;  ///< 0 for none.
    /// Its loopback is the machine's, so the proxy asks for a login, and no other port is forwarded.
    bool shares_loopback = false;
    /// With this, `worker` is a route to another machine.
    std::shared_ptr<Remote> remote;
  };

  Bench(Scope& scope, Clock& clock, Egress& egress) : proxy(egress), scope_(scope), clock_(clock) {}

  /// Returns once the worker is ready. The error is what its back end said.
  Task<Result<>> start(Plan plan);
  /// The stream is the command's input and output, and closing it kills the command.
  [[nodiscard]] std::unique_ptr<Channel> run(RunRequest request);
  /// How the command of a closed stream ended.
  [[nodiscard]] RunOutcome outcome_of(const Channel& command) const;
  /// On another machine, brings its files and the gateway's in line. It fails when the workbench has ended.
  Task<Result<>> exchange_files();
  /// Ends all that is inside. `why` completes "killed: ".
  void stop(std::string why);
  /// Returns when no process is left.
  Task<> until_gone();

  [[nodiscard]] bool stopped() const { return !stopped_because_.empty(); }
  /// If so, this machine's ports are not passed into it.
  [[nodiscard]] bool shares_loopback() const { return !login_.empty(); }
  /// Null on this machine.
  [[nodiscard]] Remote* remote() const { return remote_.get(); }
  /// Its connection has failed, so nothing is known of what its commands went on to do.
  [[nodiscard]] bool lost() const { return lost_; }
  /// Whether it is starting, or a command is running.
  [[nodiscard]] bool in_use() const { return !ready_ || link_->in_use(); }
  /// Whether any process runs in it, one that a command has left behind included.
  [[nodiscard]] bool occupied() const { return ready_ && !gone_ && (occupied_ || link_->in_use()); }
  /// What makes programs use the proxy.
  [[nodiscard]] Environment proxy_variables() const;

  Proxy proxy;
  /// Further ports that lead to the gateway from the next command on, each with what serves a connection to it.
  std::map<std::uint16_t, std::function<Task<>(Descriptor)>> services;
  /// For the next result that the model is shown.
  std::vector<std::string> notes;
  Signal changed;

 private:
  Task<> supervise(std::shared_ptr<Bench> self, pid_t pid, Descriptor pipe, Descriptor errors);
  Task<> serve(pid_t pid, Descriptor pipe);
  Task<> start_remote(Descriptor pipe);
  Task<> keep_last_words(Port& errors);
  Task<> exchange(std::shared_ptr<Bench> self);
  Task<> follow_files();
  void opened(std::unique_ptr<Channel> channel, std::string_view header);
  Task<> follow_status(std::shared_ptr<Bench> self, std::unique_ptr<Channel> status);
  Task<> tunnel(std::shared_ptr<Bench> self, std::unique_ptr<Channel> channel, std::uint16_t port);
  Task<> until_ready();
  Task<> until_stopped();

  Scope& scope_;
  Clock& clock_;
  std::shared_ptr<Link> link_;
  std::shared_ptr<Remote> remote_;
  std::uint16_t proxy_port_ = 0;
  std::string login_;
  std::size_t tunnels_ = 0;
  bool ready_ = false;
  bool occupied_ = false;
  bool exchanging_ = false;
  bool lost_ = false;
  bool gone_ = false;
  std::string stopped_because_;
  std::string last_words_;
};

}  // namespace crewd::workbench
