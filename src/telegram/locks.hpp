// One coroutine at a time for each key, in the order in which they ask. Use from the event loop only.
#pragma once

#include <list>
#include <map>
#include <string>

#include "crewd/base/async.hpp"

namespace crewd::telegram {

class Locks {
 public:
  /// A place in a key's queue, for as long as it lives.
  class Ticket {
   public:
    Ticket(Locks& locks, const std::string& key)
        : queues_(locks.queues_), queue_(queues_.try_emplace(key).first), place_(line().emplace(line().end())) {}
    ~Ticket() {
      line().erase(place_);
      line().empty() ? void(queues_.erase(queue_)) : line().front().notify();
    }
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;

    Task<> wait() {
      while (place_ != line().begin()) co_await place_->wait();
    }

   private:
    using Queues = std::map<std::string, std::list<Signal>>;
    [[nodiscard]] std::list<Signal>& line() const { return queue_->second; }

    Queues& queues_;
    Queues::iterator queue_;
    std::list<Signal>::iterator place_;
  };

 private:
  std::map<std::string, std::list<Signal>> queues_;
};

}  // namespace crewd::telegram
