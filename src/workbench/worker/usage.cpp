#include "usage.hpp"

#include <csignal>
#include <fstream>

#include <sys/resource.h>
#include <unistd.h>

#include "crewd/base/files.hpp"
#include "crewd/base/text.hpp"

namespace crewd::workbench {
namespace {

constexpr int niceness = 5;
constexpr rlim_t tasks_for_each_process = 8;
constexpr rlim_t fewest_tasks = 8192;

/// In kB, the sum of the lines of a file in /proc that begin with these names.
std::int64_t kilobytes_in(const fs::path& file, std::initializer_list<std::string_view> names) {
  std::int64_t total = 0;
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    for (const std::string_view name : names) {
      if (line.starts_with(name)) total += std::strtoll(line.c_str() + name.size(), nullptr, 10);
    }
  }
  return total;
}

}  // namespace

void give_way() {
  std::ignore = ::nice(niceness);
  std::ofstream("/proc/self/oom_score_adj") << 500;
}

void Usage::set_limits(const RunRequest& request) {
  if (::getpid() != 1) return;
  memory_mb_ = request.memory_mb;
  processes_ = request.processes;
  // Forks can outrun our count. The kernel's takes in threads, and before Linux 5.14 all of the user's.
  rlimit tasks{};
  ::getrlimit(RLIMIT_NPROC, &tasks);
  const rlim_t wanted = std::max(static_cast<rlim_t>(processes_) * tasks_for_each_process, fewest_tasks);
  tasks.rlim_cur = std::min(tasks.rlim_max, wanted);
  ::setrlimit(RLIMIT_NPROC, &tasks);
}

std::string Usage::enforce() const {
  if (processes_ == 0) return {};
  std::vector<fs::path> running;
  std::error_code error;
  for (fs::directory_iterator one("/proc", error), end; one != end; one.increment(error)) {
    if (to_integer(one->path().filename().native()) > 1) running.push_back(one->path());
  }
  const auto is_over = [&](const char* file, std::initializer_list<std::string_view> names) {
    std::int64_t total = 0;
    for (const fs::path& process : running) total += kilobytes_in(process / file, names);
    return total / 1024 > memory_mb_;
  };
  std::string why;
  if (std::ssize(running) > processes_) {
    why = fmt::format("your workbench ran over {} processes at once (`processes` in crewd.json)", processes_);
  } else if (memory_mb_ != 0 && is_over("status", {"RssAnon:", "RssShmem:"}) &&
             is_over("smaps_rollup", {"Pss_Anon:", "Pss_Shmem:"})) {
    // The first sum is quick, but counts what forks share once for each.
    why = fmt::format("your workbench used over {} MB of memory (`memoryMb` in crewd.json)", memory_mb_);
  }
  if (!why.empty() && ::getpid() == 1) ::kill(-1, SIGKILL);
  return why;
}

}  // namespace crewd::workbench
