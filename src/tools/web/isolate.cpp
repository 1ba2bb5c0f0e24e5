#include "isolate.hpp"

#include <array>
#include <cerrno>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "crewd/base/spawn.hpp"

namespace crewd::tools {
namespace {

[[noreturn]] void work_in_copy(const std::function<std::string()>& work, std::chrono::seconds limit,
                               int output) noexcept {
  const rlimit processor{static_cast<rlim_t>(limit.count()), static_cast<rlim_t>(limit.count())};
  const rlimit no_core{0, 0};
  if (::dup2(output, STDOUT_FILENO) < 0 || ::setrlimit(RLIMIT_CPU, &processor) != 0) ::_exit(1);
  ::setrlimit(RLIMIT_CORE, &no_core);
  // The copy must not keep the gateway's connections or its lock alive.
#ifdef __linux__
  ::closefrom(STDERR_FILENO);
#else
  for (int descriptor = ::getdtablesize(); descriptor >= STDERR_FILENO; --descriptor) ::close(descriptor);
#endif
  const std::string result = work();
  ::_exit(::write(STDOUT_FILENO, result.data(), result.size()) == std::ssize(result) ? 0 : 1);
}

}  // namespace

std::optional<std::string> run_isolated(const std::function<std::string()>& work, std::chrono::seconds limit) {
  auto pipe = open_pipe();
  if (!pipe) return std::nullopt;
  const pid_t copy = ::fork();
  if (copy == 0) work_in_copy(work, limit, pipe->writer.get());
  pipe->writer = Descriptor();
  if (copy < 0) return std::nullopt;

  std::string result;
  std::array<char, 16'384> piece{};
  for (ssize_t count = 1; count > 0 || (count < 0 && errno == EINTR);) {
    count = ::read(pipe->reader.get(), piece.data(), piece.size());
    if (count > 0) result.append(piece.data(), static_cast<std::size_t>(count));
  }
  int status = -1;
  while (::waitpid(copy, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0 ? std::optional(std::move(result)) : std::nullopt;
}

}  // namespace crewd::tools
