#include "crewd/config/watch.hpp"

#include <utility>

#include "crewd/base/async.hpp"

#include "inputs.hpp"
#include "notifier.hpp"

namespace crewd::config {
namespace {

constexpr Duration settle_time = 50ms;
/// Files that never come to rest are read anyway after this many looks.
constexpr int max_settle_rounds = 40;
constexpr Duration poll_interval = 150ms;

}  // namespace

struct Watcher::State {
  Clock& clock;
  std::vector<fs::path> files;
  TextByPath known;
  Notifier notifier;
  Signal rewatched;

  [[nodiscard]] TextByPath look() const {
    TextByPath stamps;
    for (const fs::path& file : files) stamps.emplace(file, stamp_of(file));
    return stamps;
  }

  Task<> differ() {
    for (;;) {
      const bool notified = co_await notifier.arm(files);
      if (look() != known) co_return;
      co_await race(notified ? notifier.wait() : clock.sleep(poll_interval), rewatched.wait());
    }
  }

  Task<TextByPath> settle() {
    TextByPath stamps = look();
    for (int round = 0; round < max_settle_rounds; ++round) {
      co_await clock.sleep(settle_time);
      if (const TextByPath before = std::exchange(stamps, look()); before == stamps) break;
    }
    co_return stamps;
  }
};

Watcher::Watcher(Clock& clock) : state_(std::make_unique<State>(clock)) {}

Watcher::~Watcher() = default;

void Watcher::watch(const Loaded& loaded) {
  state_->known = loaded.stamps;
  state_->files.clear();
  for (const auto& [file, stamp] : loaded.stamps) state_->files.push_back(file);
  state_->rewatched.notify();
}

Task<> Watcher::changed() {
  co_await state_->differ();
  state_->known = co_await state_->settle();
}

}  // namespace crewd::config
