// Remembers look-ups by id, so that all who ask at once share one call. Use from the event loop only.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>

#include "crewd/base/async.hpp"
#include "crewd/platform/fault.hpp"

namespace crewd::platform {

/// How old a value may be. `any` is for what the platform's events keep current: it serves until it is expired.
enum class Age { recent, any };

template <class T>
class Cache {
 public:
  explicit Cache(Clock& clock) : clock_(clock) {}

  /// What is held, or else what `look_up` finds.
  Task<Result<T, Fault>> get(std::string id, std::function<Task<Result<T, Fault>>()> look_up, Age age = Age::recent) {
    if (claim(id, age)) {
      Result<T, Fault> found = std::unexpected(Fault{.message = "gave up describing " + id});
      const Finally settled([&] { settle(id, std::move(found)); });
      found = co_await look_up();
    }
    co_return co_await wait(std::move(id), longest_look_up);
  }

  /// The next to ask has it looked up again.
  void expire(const std::string& id) {
    const auto found = entries_.find(id);
    if (found == entries_.end()) return;
    found->second.fresh_until = {};
    found->second.is_sound = false;
  }

  /// True when the caller is to look `id` up and settle() it: nobody else is doing so, and no fresh result is held.
  [[nodiscard]] bool claim(const std::string& id, Age age = Age::recent) {
    Entry& entry = entry_for(id);
    if (entry.pending || (entry.result && clock_.awake() < entry.fresh_until)) return false;
    if (age == Age::any && entry.is_sound) return false;
    if (entry.result && !*entry.result) entry.result.reset();
    entry.pending = true;
    return true;
  }

  void settle(const std::string& id, Result<T, Fault> result) {
    Entry& entry = entry_for(id);
    const bool outage = !result && !result.error().permanent();
    entry.pending = false;
    entry.is_sound = result.has_value();
    entry.fresh_until = clock_.awake() + (result ? value_life : outage ? outage_life : refusal_life);
    // An old value serves through an outage.
    if (!outage || !entry.result) entry.result = std::move(result);
    settled_.notify();
  }

  /// Null unless a value is held, however old.
  [[nodiscard]] const T* find(const std::string& id) const {
    const auto* result = result_for(id);
    return result && *result ? &**result : nullptr;
  }

  /// What is held, or else what arrives within the limit.
  Task<Result<T, Fault>> wait(std::string id, Duration limit) {
    const Duration deadline = clock_.awake() + limit;
    while (!result_for(id)) {
      if (clock_.awake() >= deadline) {
        co_return std::unexpected(Fault{.message = "the platform was slow to describe " + id});
      }
      co_await settled_.wait_for(clock_, deadline - clock_.awake());
    }
    co_return *result_for(id);
  }

 private:
  static constexpr std::size_t capacity = 5000;
  static constexpr Duration longest_look_up = 30s;
  static constexpr Duration value_life = 15min;
  static constexpr Duration refusal_life = 1min;
  static constexpr Duration outage_life = 2s;

  struct Entry {
    std::optional<Result<T, Fault>> result;
    Duration fresh_until{};
    bool pending = false;
    bool is_sound = false;  ///< The last word was a value, and it has not been expired.
  };

  Entry& entry_for(const std::string& id) {
    if (entries_.size() >= capacity && !entries_.contains(id)) {
      std::erase_if(entries_, [](const auto& item) { return !item.second.pending; });
    }
    return entries_[id];
  }

  [[nodiscard]] const Result<T, Fault>* result_for(const std::string& id) const {
    const auto found = entries_.find(id);
    return found != entries_.end() && found->second.result ? &*found->second.result : nullptr;
  }

  Clock& clock_;
  std::unordered_map<std::string, Entry> entries_;
  Signal settled_;
};

}  // namespace crewd::platform
