#include "notifier.hpp"

#ifdef __linux__

#include <array>
#include <cstring>
#include <map>
#include <set>
#include <string>

#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/this_coro.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <sys/inotify.h>

#include "crewd/base/files.hpp"

namespace crewd::config {
namespace {

constexpr int max_links_followed = 40;
constexpr std::uint32_t folder_events =
    IN_CREATE | IN_DELETE | IN_MODIFY | IN_ATTRIB | IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF | IN_ONLYDIR;

/// The folder entries that decide what `path` leads to: each link on the way, and the last entry or first missing one.
void collect_entries(const fs::path& path, int links_left, std::set<fs::path>& entries) {
  fs::path reached;
  for (auto part = path.begin(); part != path.end(); ++part) {
    reached = (reached / *part).lexically_normal();
    std::error_code error;
    const fs::file_status status = fs::symlink_status(reached, error);
    if (fs::is_directory(status)) continue;
    entries.insert(reached);
    if (!fs::is_symlink(status) || links_left == 0) return;
    fs::path onward = reached.parent_path() / fs::read_symlink(reached, error);
    while (++part != path.end()) onward /= *part;
    return collect_entries(onward, links_left - 1, entries);
  }
  entries.insert(reached);
}

std::set<fs::path> entries_behind(const std::vector<fs::path>& files) {
  std::set<fs::path> entries;
  for (const fs::path& file : files) collect_entries(file, max_links_followed, entries);
  return entries;
}

}  // namespace

struct Notifier::State {
  boost::asio::posix::stream_descriptor events;
  /// By watch descriptor, the names that matter in that folder.
  std::map<int, std::set<std::string>> names;

  bool listen_for(const std::set<fs::path>& entries) {
    const auto before = std::exchange(names, {});
    bool complete = true;
    for (const fs::path& entry : entries) {
      const int watch = ::inotify_add_watch(events.native_handle(), entry.parent_path().c_str(), folder_events);
      if (watch >= 0) names[watch].insert(entry.filename());
      complete &= watch >= 0;
    }
    for (const auto& [watch, unused] : before) {
      if (!names.contains(watch)) ::inotify_rm_watch(events.native_handle(), watch);
    }
    return complete;
  }

  [[nodiscard]] bool any_matters(std::string_view batch) const {
    for (inotify_event event{}; !batch.empty(); batch.remove_prefix(sizeof event + event.len)) {
      std::memcpy(&event, batch.data(), sizeof event);
      if ((event.mask & IN_Q_OVERFLOW) != 0) return true;
      const auto folder = names.find(event.wd);
      if (folder != names.end() && (event.len == 0 || folder->second.contains(batch.data() + sizeof event)))
        return true;
    }
    return false;
  }
};

Task<bool> Notifier::arm(const std::vector<fs::path>& files) {
  if (!state_) {
    const auto executor = co_await boost::asio::this_coro::executor;
    const int descriptor = ::inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (descriptor < 0) co_return false;
    state_ = std::make_unique<State>(boost::asio::posix::stream_descriptor(executor, descriptor));
  }
  // A folder made between looking and listening would go unheard, so look again afterwards.
  const std::set<fs::path> entries = entries_behind(files);
  co_return state_->listen_for(entries) && entries == entries_behind(files);
}

Task<> Notifier::wait() {
  std::array<char, 4096> batch{};
  std::size_t size = 0;
  while (!state_->any_matters({batch.data(), size})) {
    size = co_await state_->events.async_read_some(boost::asio::buffer(batch), boost::asio::use_awaitable);
  }
}

}  // namespace crewd::config

#else

namespace crewd::config {

struct Notifier::State {};

Task<bool> Notifier::arm(const std::vector<std::filesystem::path>&) { co_return false; }

Task<> Notifier::wait() { co_return; }

}  // namespace crewd::config

#endif

namespace crewd::config {

Notifier::Notifier() = default;
Notifier::~Notifier() = default;

}  // namespace crewd::config
