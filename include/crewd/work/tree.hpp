// Tree: gives each wake its work, carries reports up and cancellation down. Use from the event loop only.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "crewd/work/work.hpp"

namespace crewd::work {

class Tree {
 public:
  using Cancelled = std::function<void(store::Transaction&, const Work&, std::string_view why)>;

  Tree(const config::Live& config, queue::Inbox& inbox);

  /// The one way to report: wakes the child's parent with the key, text, kind, data and hops of `news`. It arrives
  /// even at the limit of hops, where the parent can hand nothing further on. Cancelled work hears nothing.
  void report(store::Transaction& tx, const Work& child, const queue::Wake& news);

  /// Ends these and all beneath them for good, with their wakes, also through work that is done. A person's message
  /// that waits for its turn is left. Returns what was still going on.
  std::vector<Work> cancel(store::Transaction& tx, std::vector<Work> tops, std::string_view why);
  /// For each piece, once the whole subtree is cancelled. It is given as it was before.
  void on_cancelled(Cancelled listener) { listeners_.push_back(std::move(listener)); }

 private:
  [[nodiscard]] bool waits_its_turn(const Work& work) const;

  const config::Live& config_;
  queue::Inbox& inbox_;
  std::vector<Cancelled> listeners_;
};

}  // namespace crewd::work
