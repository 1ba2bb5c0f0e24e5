#include "git.hpp"

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "crewd/base/process.hpp"
#include "crewd/base/spawn.hpp"

namespace crewd::review {
namespace {

constexpr std::size_t most_git_output = std::size_t{64} << 20;
/// The event loop waits too. Git takes a few milliseconds for a role file.
constexpr std::chrono::seconds longest_git_run{2};

/// Its wait status. It is killed when its time is up.
Result<int> wait_for_git(pid_t pid) {
  const auto deadline = std::chrono::steady_clock::now() + longest_git_run;
  int status = 0;
  while (std::chrono::steady_clock::now() < deadline) {
    const pid_t ended = ::waitpid(pid, &status, WNOHANG);
    if (ended == pid) return status;
    if (ended < 0) return system_failure("git");
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  ::kill(-pid, SIGKILL);
  while (::waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  return fail("git did not finish within {} s", longest_git_run.count());
}

Result<std::string> run_git_in(const fs::path& folder, std::vector<std::string> command,
                               const std::vector<std::string>& texts) {
  for (std::size_t index = 0; index < texts.size(); ++index) {
    command.push_back(std::to_string(index));
    if (!(std::ofstream(folder / command.back()) << texts[index] << std::flush)) return system_failure(folder);
  }
  const fs::path printed = folder / "printed";
  const Descriptor output(::open(printed.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  if (!output) return system_failure(printed);
  const Result<pid_t> pid = spawn({.arguments = std::move(command),
                                   .environment = {"GIT_DIR=/dev/null", "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1"},
                                   .directory = folder,
                                   .descriptors = {Program::no_stream, output.get(), Program::no_stream}});
  if (!pid) return fail("git did not start: {}", pid.error().message);
  CREWD_TRY(const int status, wait_for_git(*pid));
  if (!WIFEXITED(status)) return fail("git was ended by signal {}", WTERMSIG(status));
  Result<std::string> text = read_file(printed, most_git_output);
  const int code = WEXITSTATUS(status);
  if (code > 127 || (code != 0 && text == "")) return fail("git exited with status {}", code);
  return text;
}

}  // namespace

Result<std::string> run_git_on(std::vector<std::string> arguments, const std::vector<std::string>& texts) {
  const char* path = std::getenv("PATH");
  const fs::path git = find_program("git", path == nullptr ? Environment{} : Environment{{"PATH", path}});
  if (git.empty()) return fail("git is not installed, or not on the PATH");
  arguments.insert(arguments.begin(), git.string());
  std::error_code error;
  std::string folder = fs::temp_directory_path(error) / "crewd-git-XXXXXX";
  if (error) return fail("there is no folder for temporary files: {}", error.message());
  if (::mkdtemp(folder.data()) == nullptr) return system_failure(folder);
  Result<std::string> printed = run_git_in(folder, std::move(arguments), texts);
  fs::remove_all(folder, error);
  return printed;
}

}  // namespace crewd::review
