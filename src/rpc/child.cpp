#include "crewd/rpc/child.hpp"

#include <deque>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"

namespace crewd::rpc {
namespace {

constexpr Duration time_to_exit = 2s;
constexpr std::size_t max_unsent_lines = 1'000;
constexpr std::size_t kept_error_bytes = 8'192;

}  // namespace

/// Shared by the Child and the jobs that serve it.
struct Child::Pipes {
  Pipes(std::unique_ptr<Process> started, Listener listener)
      : process(std::move(started)), inbox(std::move(listener)) {}

  std::unique_ptr<Process> process;
  Inbox inbox;
  std::deque<std::string> unsent;
  std::string last_errors;

  void send(const Json& message) {
    if (unsent.size() == max_unsent_lines) return end("it has stopped reading its input");
    unsent.push_back(to_text(message) + '\n');
    inbox.changed().notify();
  }

  void end(std::string why) { inbox.end({.message = std::move(why)}); }

  void take(std::string_view line) {
    if (const Json reply = inbox.take(line); !reply.is_null()) send(reply);
  }
};

namespace {

using Pipes = Child::Pipes;

Task<> read_messages(std::shared_ptr<Pipes> pipes, Clock& clock) {
  std::string line;
  for (std::string bytes; !(bytes = co_await pipes->process->read()).empty();) {
    const std::vector<std::string_view> parts = split(bytes, '\n');
    line += parts.front();
    for (const std::string_view part : std::span(parts).subspan(1)) pipes->take(std::exchange(line, std::string(part)));
    if (line.size() > max_message_bytes)
      co_return pipes->end(fmt::format("it sent a message of over {} MB", max_message_bytes >> 20));
  }
  const std::optional<int> status = co_await within(clock, time_to_exit, pipes->process->wait());
  const std::string said = excerpt(tail(mask_secrets(pipes->last_errors), 500), 500);
  pipes->end((status ? fmt::format("it exited with status {}", *status) : "it closed its output") +
             (said.empty() ? "" : ": " + said));
}

Task<> drain_errors(std::shared_ptr<Pipes> pipes) {
  for (std::string bytes; !(bytes = co_await pipes->process->read_errors()).empty();)
    pipes->last_errors = std::string(tail(pipes->last_errors + bytes, kept_error_bytes));
}

/// One job writes, so that a cancelled call cannot leave half a line behind.
Task<> write_messages(std::shared_ptr<Pipes> pipes) {
  for (;;) {
    while (pipes->unsent.empty()) co_await pipes->inbox.changed().wait();
    std::string line = std::move(pipes->unsent.front());
    pipes->unsent.pop_front();
    if (!co_await pipes->process->write(std::move(line))) co_return;
  }
}

Task<bool> exits_in_time(Inbox& inbox, Clock& clock) {
  const Duration deadline = clock.awake() + time_to_exit;
  while (!inbox.ended() && clock.awake() < deadline) co_await inbox.changed().wait_for(clock, deadline - clock.awake());
  co_return inbox.ended().has_value();
}

/// A process is asked to exit by the end of its input, and then by SIGTERM. The last job to let go of the process kills
/// what is left of its group.
Task<> stop_process(std::shared_ptr<Pipes> pipes, Clock& clock, Job writer, std::vector<Job> readers) {
  writer.cancel();
  co_await writer.join();
  pipes->process->close_input();
  if (!co_await exits_in_time(pipes->inbox, clock)) {
    pipes->process->terminate();
    co_await exits_in_time(pipes->inbox, clock);
  }
  for (const Job& reader : readers) reader.cancel();
}

Task<Result<void, Fault>> write_request(Pipes& pipes, const Json& request) {
  pipes.send(request);
  co_return Result<void, Fault>{};
}

}  // namespace

Result<std::unique_ptr<Child>> Child::start(Scope& scope, Clock& clock, Launch launch, Listener listener) {
  launch.separate_errors = true;
  CREWD_TRY(auto&& process, Process::start(scope.executor(), launch));
  auto pipes = std::make_shared<Pipes>(std::move(process), std::move(listener));
  return std::unique_ptr<Child>(new Child(scope, clock, std::move(pipes)));
}

Child::Child(Scope& scope, Clock& clock, std::shared_ptr<Pipes> pipes)
    : scope_(scope),
      clock_(clock),
      pipes_(std::move(pipes)),
      writer_(scope.spawn("a child's input", write_messages(pipes_))),
      readers_{scope.spawn("a child's errors", drain_errors(pipes_)),
               scope.spawn("a child's output", read_messages(pipes_, clock))} {}

Child::~Child() {
  pipes_->inbox.stop_listening();
  scope_.spawn("stopping a child", stop_process(pipes_, clock_, writer_, readers_));
}

void Child::send(const Json& message) { pipes_->send(message); }

Task<Answer> Child::exchange(Json request) {
  co_return co_await pipes_->inbox.response_to(integer_at(request, "id"), write_request(*pipes_, request));
}

Inbox& Child::inbox() { return pipes_->inbox; }

void Child::terminate() { pipes_->process->terminate(); }

}  // namespace crewd::rpc
