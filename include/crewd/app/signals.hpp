// Unix signals as something to await. Use from the event loop only.
#pragma once

#include <initializer_list>
#include <memory>

#include "crewd/base/task.hpp"

namespace crewd::app {

/// Catches these signals for as long as it lives. One that comes while nobody waits is kept.
class Signals {
 public:
  Signals(const boost::asio::any_io_executor& executor, std::initializer_list<int> numbers);
  ~Signals();
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;

  Task<int> next();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A closed pipe or a file size limit then gives an error rather than ending the process. Children are not affected.
void survive_failed_writes();

}  // namespace crewd::app
