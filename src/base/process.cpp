#include "crewd/base/process.hpp"

#include <csignal>
#include <optional>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <sys/wait.h>
#include <unistd.h>

#include "crewd/base/spawn.hpp"
#include "crewd/base/text.hpp"

namespace crewd {
namespace {

namespace asio = boost::asio;
using PipeEnd = asio::posix::stream_descriptor;

/// Leaves a watcher in the group, and then becomes the program. Descriptor 3 is a pipe that only we hold open, so the
/// watcher's read returns when we are gone. While it lives, the group's number cannot pass to another process.
constexpr const char* watch_then_exec = R"(( (read -r _ <&3; kill -9 0) >/dev/null 2>&1 & ); exec "$@" 3<&-)";

Result<pid_t> spawn_watched(const fs::path& program, const Launch& launch, std::vector<int> descriptors) {
  Program shell{.arguments = {"/bin/sh", "-c", watch_then_exec, "sh", program.string()},
                .directory = launch.directory,
                .descriptors = std::move(descriptors)};
  shell.arguments.insert(shell.arguments.end(), launch.command.begin() + 1, launch.command.end());
  for (const auto& [name, value] : launch.environment) shell.environment.push_back(fmt::format("{}={}", name, value));
  auto pid = spawn(std::move(shell));
  if (pid) return pid;
  return fail("{} could not be started{}: {}", program.string(),
              launch.directory.empty() ? "" : " in " + launch.directory.string(), pid.error().message);
}

Task<std::string> read_pipe(PipeEnd& pipe) {
  std::string bytes(std::size_t{16} << 10, '\0');
  const auto [error, count] = co_await pipe.async_read_some(asio::buffer(bytes), asio::as_tuple(asio::use_awaitable));
  co_await throw_if_cancelled();
  bytes.resize(count);
  co_return bytes;
}

}  // namespace

struct Process::State {
  explicit State(const asio::any_io_executor& executor)
      : input(executor), output(executor), errors(executor), exits(executor, SIGCHLD) {}

  bool reap() {
    int status = 0;
    const pid_t reaped = code ? 0 : ::waitpid(pid, &status, WNOHANG);
    if (reaped != 0) code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    return code.has_value();
  }

  static Task<int> ended(std::shared_ptr<State> state) {
    while (!state->reap()) co_await state->exits.async_wait(asio::use_awaitable);
    co_return state->code.value_or(0);
  }

  PipeEnd input;
  PipeEnd output;
  PipeEnd errors;
  asio::signal_set exits;
  Descriptor lifeline;
  pid_t pid = 0;
  std::optional<int> code;
};

fs::path find_program(const std::string& name, const Environment& environment) {
  const auto runs = [](const fs::path& file) {
    std::error_code ignored;
    return ::access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file, ignored);
  };
  if (name.contains('/')) return runs(name) ? name : "";
  const auto path = environment.find("PATH");
  for (const std::string_view folder :
       split(path == environment.end() ? std::string_view("/usr/bin:/bin") : path->second, ':')) {
    if (folder.starts_with('/') && runs(fs::path(folder) / name)) return fs::path(folder) / name;
  }
  return {};
}

Result<std::unique_ptr<Process>> Process::start(const asio::any_io_executor& executor, const Launch& launch) {
  const std::string name = launch.command.empty() ? "" : launch.command.front();
  const fs::path program =
      find_program(name.contains('/') ? (launch.directory / name).string() : name, launch.environment);
  if (program.empty()) return fail("The program \"{}\" was not found. Install it, or give its full path.", name);
  auto input = open_pipe();
  auto output = open_pipe();
  auto errors = open_pipe();
  auto lifeline = open_pipe();
  if (!input || !output || !errors || !lifeline) return system_failure(program);

  // A write to a child that has gone must fail rather than end the gateway.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  auto state = std::make_shared<State>(executor);
  const int input_end = launch.no_input ? Program::no_stream : input->reader.get();
  const int error_end = (launch.separate_errors ? errors : output)->writer.get();
  CREWD_TRY(const auto& pid,
            spawn_watched(program, launch, {input_end, output->writer.get(), error_end, lifeline->reader.get()}));
  state->pid = pid;
  state->lifeline = std::move(lifeline->writer);
  state->input.assign(input->writer.release());
  state->output.assign(output->reader.release());
  if (launch.separate_errors) state->errors.assign(errors->reader.release());
  return std::unique_ptr<Process>(new Process(std::move(state)));
}

Process::~Process() {
  kill();
  if (!state_->reap()) asio::co_spawn(state_->exits.get_executor(), State::ended(state_), asio::detached);
}

Task<std::string> Process::read() { return read_pipe(state_->output); }

Task<std::string> Process::read_errors() { return read_pipe(state_->errors); }

Task<Result<>> Process::write(std::string bytes) {
  const auto [error, count] =
      co_await asio::async_write(state_->input, asio::buffer(bytes), asio::as_tuple(asio::use_awaitable));
  co_await throw_if_cancelled();
  if (error) co_return fail("The program takes no more input: {}", error.message());
  co_return Result<>();
}

void Process::close_input() { state_->input.close(); }

Task<int> Process::wait() { return State::ended(state_); }

void Process::terminate() {
  if (state_->lifeline) ::kill(state_->pid, SIGTERM);
}

void Process::kill() {
  if (!state_->lifeline) return;
  ::kill(-state_->pid, SIGKILL);
  state_->lifeline = Descriptor();
}

}  // namespace crewd
