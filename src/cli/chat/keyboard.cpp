#include "keyboard.hpp"

#include <array>
#include <cerrno>
#include <stdexcept>
#include <thread>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <unistd.h>

#include "crewd/base/async.hpp"
#include "crewd/base/spawn.hpp"

namespace crewd::cli {
namespace {

/// Lines that follow each other faster than this were pasted.
constexpr Duration paste_gap = 15ms;
constexpr std::size_t longest_paste = std::size_t{1} << 20;

/// The loop cannot watch the terminal itself: that would make it non-blocking for our output and for the shell too.
void copy_input_to(const Descriptor& pipe) {
  std::array<char, 512> bytes{};  // Up to this size, a write to a pipe is all or nothing.
  for (;;) {
    const ssize_t count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return;
    while (::write(pipe.get(), bytes.data(), static_cast<std::size_t>(count)) < 0) {
      if (errno != EINTR) return;
    }
  }
}

}  // namespace

struct Keyboard::State {
  Task<> read_more() {
    std::array<char, 4096> bytes{};
    const auto [error, count] =
        co_await pipe.async_read_some(boost::asio::buffer(bytes), boost::asio::as_tuple(boost::asio::use_awaitable));
    typed.append(bytes.data(), count);
    co_await throw_if_cancelled();
    ended = error.failed();
  }

  boost::asio::posix::stream_descriptor pipe;
  std::string typed;
  bool ended = false;
};

Keyboard::Keyboard(const boost::asio::any_io_executor& executor) {
  auto pipe = open_pipe();
  if (!pipe) throw std::runtime_error("cannot read the terminal: " + pipe.error().message);
  state_ = std::make_unique<State>(boost::asio::posix::stream_descriptor(executor, pipe->reader.release()));
  std::thread(copy_input_to, std::move(pipe->writer)).detach();
}

Keyboard::~Keyboard() = default;

Task<std::optional<std::string>> Keyboard::next() {
  State& state = *state_;
  while (!state.ended && !state.typed.contains('\n')) co_await state.read_more();
  if (state.typed.starts_with('/') && state.typed.contains('\n')) {
    const std::string command = state.typed.substr(0, state.typed.find('\n') + 1);
    state.typed.erase(0, command.size());
    co_return command;
  }
  while (!state.ended && state.typed.size() < longest_paste) {
    if (!co_await race(state.read_more(), system_clock().sleep(paste_gap))) break;
  }
  if (state.typed.empty()) co_return std::nullopt;
  co_return std::exchange(state.typed, {});
}

Task<std::optional<std::string>> Keyboard::next_line(std::size_t limit) {
  std::string& typed = state_->typed;
  std::size_t end = typed.find('\n');
  while (end == std::string::npos && !state_->ended) {
    const std::size_t searched = std::min(typed.size(), limit);
    typed.resize(searched);
    co_await state_->read_more();
    end = typed.find('\n', searched);
  }
  if (typed.empty()) co_return std::nullopt;
  const std::string line = typed.substr(0, std::min(end, limit));
  typed.erase(0, end == std::string::npos ? end : end + 1);
  co_return line;
}

}  // namespace crewd::cli
