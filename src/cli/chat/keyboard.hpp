// What is typed at the terminal, as something to await. Make one at most. Use from the event loop only.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "crewd/base/task.hpp"

namespace crewd::cli {

class Keyboard {
 public:
  explicit Keyboard(const boost::asio::any_io_executor& executor);
  ~Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;

  /// The next line, or all the lines of a paste. Empty at the end of input. Cancelling loses nothing.
  Task<std::optional<std::string>> next();
  /// The next line alone, for input from a program. What is over `limit` bytes is dropped from it.
  Task<std::optional<std::string>> next_line(std::size_t limit);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace crewd::cli
