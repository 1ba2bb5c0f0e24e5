#include "crewd/base/spawn.hpp"

#include <array>
#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#ifdef __APPLE__
#include <climits>

#include <mach-o/dyld.h>
#endif

namespace crewd {
namespace {

std::vector<char*> null_terminated(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Result<Pipe> open_pipe() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) return system_failure("pipe");
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

Result<pid_t> spawn(Program program) {
  posix_spawn_file_actions_t actions{};
  ::posix_spawn_file_actions_init(&actions);
  int target = 0;
  if (!program.terminal.empty()) {
    for (; target < 3; ++target)
      ::posix_spawn_file_actions_addopen(&actions, target, program.terminal.c_str(), O_RDWR, 0);
  }
  for (const int source : program.descriptors) {
    if (source == Program::no_stream) {
      ::posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
    } else {
      ::posix_spawn_file_actions_adddup2(&actions, source, target);
    }
    ++target;
  }
  if (!program.directory.empty()) ::posix_spawn_file_actions_addchdir_np(&actions, program.directory.c_str());
  int flags = POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK;
#ifdef __APPLE__
  flags |= POSIX_SPAWN_CLOEXEC_DEFAULT;
#else
  ::posix_spawn_file_actions_addclosefrom_np(&actions, target);
#endif

  posix_spawnattr_t attributes{};
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, static_cast<short>(flags));
  sigset_t signals{};
  sigemptyset(&signals);
  ::posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  ::posix_spawnattr_setsigdefault(&attributes, &signals);

  pid_t pid = 0;
  const int error =
      ::posix_spawn(&pid, program.arguments.front().c_str(), &actions, &attributes,
                    null_terminated(program.arguments).data(), null_terminated(program.environment).data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return pid;
  return fail("{}", std::generic_category().message(error));
}

fs::path running_program() {
#ifdef __APPLE__
  std::array<char, PATH_MAX> path{};
  std::uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  return fs::weakly_canonical(path.data());
#else
  // After an upgrade, the file that has taken its place.
  constexpr std::string_view replaced = " (deleted)";
  const std::string path = fs::read_symlink("/proc/self/exe");
  return path.ends_with(replaced) ? path.substr(0, path.size() - replaced.size()) : path;
#endif
}

}  // namespace crewd
