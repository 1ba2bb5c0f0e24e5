#include "helper.hpp"

#include <array>
#include <csignal>
#include <thread>

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "crewd/base/spawn.hpp"

namespace crewd::config {
namespace {

using Deadline = std::chrono::steady_clock::time_point;
constexpr std::size_t max_helper_output = std::size_t{1} << 20;

int milliseconds_until(Deadline deadline) {
  return static_cast<int>(std::chrono::ceil<Duration>(deadline - std::chrono::steady_clock::now()).count());
}

/// False when the output did not end in time, or grew too long.
bool drain(int descriptor, Deadline deadline, std::string& output) {
  std::array<char, 4096> buffer{};
  for (int left = 0; (left = milliseconds_until(deadline)) > 0 && output.size() <= max_helper_output;) {
    pollfd readable{.fd = descriptor, .events = POLLIN};
    if (::poll(&readable, 1, left) <= 0) continue;
    const ssize_t count = ::read(descriptor, buffer.data(), buffer.size());
    if (count == 0) return true;
    if (count > 0) output.append(buffer.data(), static_cast<std::size_t>(count));
  }
  return false;
}

bool reap(pid_t pid, Deadline deadline, int& status) {
  while (::waitpid(pid, &status, WNOHANG) == 0) {
    if (milliseconds_until(deadline) <= 0) return false;
    std::this_thread::sleep_for(1ms);
  }
  return true;
}

}  // namespace

Result<std::string> run_helper(Helper helper, std::string_view input) {
  CREWD_TRY(auto&& in, open_pipe());
  CREWD_TRY(auto&& out, open_pipe());
  // Written before the program starts, so one that never reads can neither block us nor break the pipe.
  if (::write(in.writer.get(), input.data(), input.size()) < 0) return system_failure("pipe");
  in.writer = Descriptor();
  const std::string program = helper.arguments.front();
  const Result<pid_t> pid = spawn({.arguments = std::move(helper.arguments),
                                   .environment = std::move(helper.environment),
                                   .descriptors = {in.reader.get(), out.writer.get(), Program::no_stream}});
  if (!pid) return fail("{}: {}", program, pid.error().message);
  out.writer = Descriptor();

  const Deadline deadline = std::chrono::steady_clock::now() + helper.timeout;
  std::string output;
  int status = 0;
  if (!drain(out.reader.get(), deadline, output) || !reap(*pid, deadline, status)) {
    ::kill(-*pid, SIGKILL);
    ::waitpid(*pid, &status, 0);
    if (output.size() > max_helper_output) return fail("{} printed more than 1 MB", program);
    return fail("{} did not finish within {}", program, crewd::describe(helper.timeout));
  }
  if (!WIFEXITED(status)) return fail("{} was ended by signal {}", program, WTERMSIG(status));
  if (WEXITSTATUS(status) != 0) return fail("{} exited with status {}", program, WEXITSTATUS(status));
  return output;
}

}  // namespace crewd::config
