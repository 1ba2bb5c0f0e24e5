// A server as a child process: one message to a line.
#include <deque>

#include "crewd/base/process.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"

#include "inbox.hpp"

namespace crewd::mcp {
namespace {

constexpr Duration time_to_exit = 2s;
constexpr std::size_t max_unsent_lines = 1'000;
constexpr std::size_t kept_error_bytes = 8'192;

/// Shared by the link and the jobs that serve it.
struct Pipes {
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

/// A server is asked to exit by the end of its input, and then by SIGTERM. The last job to let go of the process kills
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

class StdioLink final : public Link {
 public:
  StdioLink(const Needs& needs, std::unique_ptr<Process> process, Listener listener)
      : needs_(needs), pipes_(std::make_shared<Pipes>(std::move(process), std::move(listener))) {
    writer_ = needs.scope.spawn("mcp input", write_messages(pipes_));
    readers_ = {needs.scope.spawn("mcp errors", drain_errors(pipes_)),
                needs.scope.spawn("mcp output", read_messages(pipes_, needs.clock))};
  }
  ~StdioLink() override { needs_.scope.spawn("mcp stop", stop_process(pipes_, needs_.clock, writer_, readers_)); }
  StdioLink(const StdioLink&) = delete;
  StdioLink& operator=(const StdioLink&) = delete;

  Task<Answer> exchange(Json request, net::Headers /*headers*/) override {
    co_return co_await pipes_->inbox.response_to(integer_at(request, "id"), write(request));
  }

  Task<> tell(Json message, net::Headers /*headers*/) override { co_return pipes_->send(message); }
  [[nodiscard]] bool alive() const override { return !pipes_->inbox.ended(); }

 private:
  Task<Result<void, Fault>> write(const Json& message) {
    pipes_->send(message);
    co_return Result<void, Fault>{};
  }

  Needs needs_;
  std::shared_ptr<Pipes> pipes_;
  Job writer_;
  std::vector<Job> readers_;
};

}  // namespace

Result<std::shared_ptr<Link>> open_stdio(const Needs& needs, const config::McpServer& settings, Listener listener) {
  CREWD_TRY(auto&& process,
            Process::start(needs.scope.executor(), {settings.command, settings.environment, settings.directory, true}));
  return std::make_shared<StdioLink>(needs, std::move(process), std::move(listener));
}

}  // namespace crewd::mcp
