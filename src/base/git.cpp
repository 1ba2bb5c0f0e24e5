#include "crewd/base/git.hpp"

#include <array>
#include <cerrno>
#include <csignal>

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "crewd/base/process.hpp"
#include "crewd/base/spawn.hpp"
#include "crewd/base/text.hpp"

namespace crewd {

Git::Git(const Setting& setting, std::vector<std::string> arguments) : name_("git " + arguments.front()) {
  const auto& [repository, work_tree, silence, programs] = setting;
  const fs::path git = find_program("git", {{"PATH", programs}});
  std::array<int, 2> ends{};
  Result<Pipe> errors = open_pipe();
  if (git.empty() || !errors || ::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) {
    failure_ = git.empty() ? "git is not installed" : system_failure(name_).error().message;
    return;
  }
  socket_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  errors_ = std::move(errors->reader);
  for (const int end : {errors_.get(), errors->writer.get()}) ::fcntl(end, F_SETFL, O_NONBLOCK);
  const timeval longest_silence{.tv_sec = silence.count(), .tv_usec = 0};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
    ::setsockopt(socket_.get(), SOL_SOCKET, option, &longest_silence, sizeof longest_silence);

  arguments.insert(arguments.begin(),
                   {git, "-c", "core.compression=1", "-c", "fastimport.unpackLimit=0", "-c", "core.bigFileThreshold=4m",
                    "-c", "core.packedGitLimit=64m", "-c", "core.packedGitWindowSize=16m"});
  Program program{
      .arguments = std::move(arguments),
      .environment = {"GIT_DIR=" + repository.string(), "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1", "LC_ALL=C"},
      .directory = work_tree.empty() ? repository : work_tree,
      .descriptors = {theirs.get(), theirs.get(), errors->writer.get()}};
  if (!work_tree.empty()) program.environment.push_back("GIT_WORK_TREE=" + work_tree.string());
  const Result<pid_t> pid = spawn(std::move(program));
  if (!pid) failure_ = fmt::format("{}: {}", name_, pid.error().message);
  pid_ = pid.value_or(0);
}

Git::~Git() { stop(""); }

void Git::stop(std::string why) {
  if (pid_ != 0) {
    ::kill(-pid_, SIGKILL);
    while (::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
    }
    pid_ = 0;
  }
  std::array<char, 300> said{};
  if (const auto count = ::read(errors_.get(), said.data(), said.size()); count > 0)
    why = lines({said.data(), static_cast<std::size_t>(count)}).front();
  if (!failure_) failure_ = fmt::format("{}: {}", name_, why);
}

void Git::write(std::string_view bytes) {
  while (!bytes.empty() && !failed()) {
    const auto count = ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) stop("it took no more input");
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

bool Git::receive() {
  std::array<char, 16384> bytes;
  while (!failed()) {
    const auto count = ::read(socket_.get(), bytes.data(), bytes.size());
    if (count > 0) received_.append(bytes.data(), static_cast<std::size_t>(count));
    if (count >= 0) return count > 0;
    if (errno != EINTR) stop("git did not finish in time");
  }
  return false;
}

std::string Git::read_until(char end) {
  while (!received_.contains(end) && !failed()) {
    if (!receive()) stop("it ended early");
  }
  std::string text = read_some(received_.find(end) + 1);
  if (!text.empty()) text.pop_back();
  return text;
}

std::string Git::read_some(std::size_t most) {
  if (received_.empty() && !receive()) stop("it ended early");
  if (failed()) return {};
  std::string bytes = received_.substr(0, most);
  received_.erase(0, most);
  return bytes;
}

Result<std::string> Git::finish(Exit accepted) {
  ::shutdown(socket_.get(), SHUT_WR);
  while (receive()) {
  }
  int status = 0;
  while (pid_ != 0 && ::waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  pid_ = 0;
  const bool differs =
      accepted == Exit::any_with_output && WIFEXITED(status) && WEXITSTATUS(status) <= 127 && !received_.empty();
  if (status != 0 && !differs) stop("it failed");
  if (failure_) return fail("{}", *failure_);
  return std::move(received_);
}

}  // namespace crewd
