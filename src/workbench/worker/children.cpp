#include "children.hpp"

#include <csignal>
#include <cstdlib>
#include <fstream>

#include <boost/asio/use_awaitable.hpp>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "crewd/base/spawn.hpp"

namespace crewd::workbench {
namespace {

constexpr winsize terminal_size{.ws_row = 30, .ws_col = 120};

/// Our end of a new terminal. Its other end is named in `program`.
Result<Child> open_terminal(Program& program) {
  Descriptor ours(::posix_openpt(O_RDWR | O_NOCTTY));
  if (!ours || ::grantpt(ours.get()) != 0 || ::unlockpt(ours.get()) != 0) return system_failure("a terminal");
  program.terminal = ::ptsname(ours.get());
  return Child{.input = Descriptor(::dup(ours.get())), .output = std::move(ours)};
}

}  // namespace

Children::Children(const boost::asio::any_io_executor& executor) : exits_(executor, SIGCHLD) {}

Children::~Children() {
  for (const pid_t group : groups_) kill_group(group);
}

Result<Child> Children::start(const RunRequest& request) {
  if (request.arguments.empty()) return fail("no program is named");
  Program program{.arguments = request.arguments, .environment = request.environment, .directory = request.directory};
  Result<Child> child;
  Result<Pipe> input;
  Result<Pipe> output;
  Descriptor held_open;
  if (request.terminal) {
    child = open_terminal(program);
    if (!child) return child;
    held_open = Descriptor(::open(program.terminal.c_str(), O_RDWR | O_NOCTTY));
    ::ioctl(held_open.get(), TIOCSWINSZ, &terminal_size);
  } else {
    if (request.input) input = open_pipe();
    output = open_pipe();
    if (!input || !output) return system_failure("a pipe");
    program.descriptors = {input->reader.get(), output->writer.get(), output->writer.get()};
    child = Child{.input = std::move(input->writer), .output = std::move(output->reader)};
  }
  const Result<pid_t> pid = spawn(std::move(program));
  if (!pid) return fail("it could not be started in {}: {}", request.directory, pid.error().message);
  child->pid = *pid;
  awaited_[*pid] = std::nullopt;
  groups_.insert(*pid);
  changed.notify();
  return child;
}

Task<int> Children::wait(pid_t pid) {
  while (!awaited_.at(pid)) co_await changed.wait();
  co_return awaited_.extract(pid).mapped().value();
}

void Children::kill_group(pid_t pid) const {
  if (groups_.contains(pid)) ::kill(-pid, SIGKILL);
}

void Children::kill_all() {
  // The orphans of each that dies become ours.
  for (bool killed = true; std::exchange(killed, false);) {
    std::ifstream children(fmt::format("/proc/self/task/{}/children", ::getpid()));
    for (pid_t pid = 0; children >> pid;) {
      if (::kill(pid, SIGKILL) == 0 && ::waitpid(pid, nullptr, 0) == pid) killed = true;
    }
  }
}

Task<> Children::next_exit() { co_await exits_.async_wait(boost::asio::use_awaitable); }

Task<> Children::reap() {
  for (;;) {
    int status = 0;
    pid_t pid = 0;
    while ((pid = ::waitpid(-1, &status, WNOHANG)) > 0) {
      if (awaited_.contains(pid)) awaited_[pid] = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    }
    has_children_ = pid == 0;
    // An empty group's number may pass to a process that is none of ours.
    std::erase_if(groups_, [](pid_t group) { return ::kill(-group, 0) != 0; });
    changed.notify();
    // macOS does not hand us orphans, so their end brings no signal.
    co_await race(next_exit(), system_clock().sleep(groups_.empty() ? Duration(24h) : 1s));
  }
}

}  // namespace crewd::workbench
