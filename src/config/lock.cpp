#include "crewd/config/lock.hpp"

#include <cerrno>
#include <thread>

#include <fcntl.h>
#include <unistd.h>

#include "crewd/base/clock.hpp"

namespace crewd::config {
namespace {

constexpr int lock_attempts = 50;
constexpr Duration between_lock_attempts = 20ms;

fs::path lock_path(const config::Paths& paths) { return paths.own() / "gateway.lock"; }

struct flock whole_file() {
  struct flock range{};
  range.l_type = F_WRLCK;
  range.l_whence = SEEK_SET;
  return range;
}

}  // namespace

Result<Descriptor> lock_state(const config::Paths& paths) {
  CREWD_TRY(make_private_folder(paths.own()));
  // A restored or copied folder may have lost its mode, and the control socket trusts whoever can reach it.
  std::error_code not_ours;
  fs::permissions(paths.own(), fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove, not_ours);

  Descriptor file(::open(lock_path(paths).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file) return system_failure(lock_path(paths));
  for (int attempt = 0; attempt < lock_attempts; ++attempt) {
    struct flock range = whole_file();
    if (::fcntl(file.get(), F_SETLK, &range) == 0) return file;
    if (errno != EAGAIN && errno != EACCES) return system_failure(lock_path(paths));
    std::this_thread::sleep_for(between_lock_attempts);
  }
  return fail(
      "another crewd (pid {}) is already running on {}. Stop it first, or set OPENCLAW_STATE_DIR to run a second.",
      lock_holder(paths).value_or(0), paths.state.string());
}

Result<Descriptor> lock_stopped_state(const config::Paths& paths) {
  const auto pid = lock_holder(paths);
  return pid ? fail("the gateway is running (pid {}). Stop it first: `crewd gateway stop`.", *pid) : lock_state(paths);
}

std::optional<int> lock_holder(const config::Paths& paths) {
  const Descriptor file(::open(lock_path(paths).c_str(), O_RDONLY | O_CLOEXEC));
  struct flock range = whole_file();
  if (!file || ::fcntl(file.get(), F_GETLK, &range) != 0 || range.l_type == F_UNLCK) return std::nullopt;
  return range.l_pid;
}

}  // namespace crewd::config
