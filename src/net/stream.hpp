// One connection: TCP or a Unix socket, with or without TLS. It holds no buffer while it waits. One read and one
// write may be pending at a time. Errors are values; cancellation throws. Use from the event loop only.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <boost/asio/posix/stream_descriptor.hpp>

#include "alarm.hpp"
#include "socket.hpp"
#include "tls.hpp"

namespace crewd::net {

/// A stream that passes either limit closes, and its calls fail as timed_out.
struct Timeouts {
  Duration idle = Alarm::never;   ///< The longest time without progress.
  Duration until = Alarm::never;  ///< A reading of Clock::awake().
};

class Stream {
 public:
  Stream(const boost::asio::any_io_executor& executor, Descriptor socket);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  void limit(Timeouts timeouts);
  /// Pending and later calls fail with `reason`.
  void close(ErrorCode reason = boost::asio::error::connection_aborted);
  /// Why it was closed; no error while it is open.
  [[nodiscard]] ErrorCode closed() const { return closed_; }

  Task<ErrorCode> connect(Endpoint endpoint);
  /// `advice` is added to the error if the peer's certificate is refused.
  Task<Result<>> secure(TlsSession session, std::string advice = {});
  /// Adds at least one byte to received().
  Task<ErrorCode> read();
  /// Removes from `bytes` what has gone out, which is everything unless it fails.
  Task<ErrorCode> write(std::string_view& bytes);
  Task<ErrorCode> wait(Wait state);

  /// What has been read and not yet consumed.
  [[nodiscard]] std::string& received() { return received_; }
  /// Whether the peer has neither closed nor sent anything: the state in which a connection can be used again.
  [[nodiscard]] bool is_quiet();

  Attempt try_read(std::span<char> into);
  Attempt try_write(std::string_view bytes);
  template <class Token>
  auto async_wait(Wait state, Token&& token) {
    return socket_.async_wait(state == Wait::readable ? Socket::wait_read : Socket::wait_write,
                              std::forward<Token>(token));
  }
  [[nodiscard]] boost::asio::any_io_executor executor() { return socket_.get_executor(); }
  [[nodiscard]] int descriptor() { return socket_.native_handle(); }

  /// The most that one TLS record holds.
  static constexpr std::size_t piece_size = std::size_t{16} << 10;

 private:
  using Socket = boost::asio::posix::stream_descriptor;

  Task<Attempt> try_handshake(TlsSession& session);
  Attempt try_receive();
  void note_progress();

  Socket socket_;
  std::optional<TlsSession> tls_;
  Alarm alarm_;
  Timeouts timeouts_;
  ErrorCode closed_;
  std::string received_;
  unsigned reads_ = 0;
  bool lent_ = false;  ///< A worker is using the descriptor, so its number must not pass to another file.
};

}  // namespace crewd::net
