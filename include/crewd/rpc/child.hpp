// A peer that is a child process: one JSON message to a line. Use from the event loop only.
#pragma once

#include <memory>
#include <vector>

#include "crewd/base/process.hpp"
#include "crewd/rpc/inbox.hpp"

namespace crewd::rpc {

/// Destroying it ends the process, and the listener is not called again.
class Child {
 public:
  [[nodiscard]] static Result<std::unique_ptr<Child>> start(Scope& scope, Clock& clock, Launch launch,
                                                            Listener listener);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  void send(const Json& message);
  /// The response with the request's id. The caller bounds the wait.
  Task<Answer> exchange(Json request);
  /// It ends when the process does, with the last that the process wrote to its standard error.
  [[nodiscard]] Inbox& inbox();
  /// For a process that would otherwise finish its work before it exits.
  void terminate();

  struct Pipes;

 private:
  Child(Scope& scope, Clock& clock, std::shared_ptr<Pipes> pipes);

  Scope& scope_;
  Clock& clock_;
  std::shared_ptr<Pipes> pipes_;
  Job writer_;
  std::vector<Job> readers_;
};

}  // namespace crewd::rpc
