#include "stream.hpp"

#include <algorithm>
#include <array>
#include <cerrno>

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "crewd/base/async.hpp"

namespace crewd::net {
namespace {

/// A peer that always has more to read must not keep the loop to itself.
constexpr unsigned reads_between_yields = 16;

Attempt attempt_of(ssize_t result, Wait wait) {
  if (result >= 0) return {.bytes = static_cast<std::size_t>(result)};
  if (errno == EAGAIN || errno == EINTR) return {.wait = wait};
  return {.error = last_error()};
}

}  // namespace

Stream::Stream(const boost::asio::any_io_executor& executor, Descriptor socket)
    : socket_(executor, socket.get()), alarm_(executor, [this] { close(boost::asio::error::timed_out); }) {
  std::ignore = socket.release();
}

void Stream::limit(Timeouts timeouts) {
  timeouts_ = timeouts;
  note_progress();
}

void Stream::note_progress() { alarm_.set(std::min(awake_after(timeouts_.idle), timeouts_.until)); }

void Stream::close(ErrorCode reason) {
  if (!closed_) closed_ = reason;
  if (lent_) return;
  tls_.reset();
  ErrorCode ignored;
  socket_.close(ignored);
}

Attempt Stream::try_read(std::span<char> into) {
  if (closed_) return {.error = closed_};
  if (tls_) return tls_->read(into);
  const auto result = ::recv(descriptor(), into.data(), into.size(), 0);
  if (result == 0) return {.error = boost::asio::error::eof};
  return attempt_of(result, Wait::readable);
}

Attempt Stream::try_write(std::string_view bytes) {
  if (closed_) return {.error = closed_};
  return tls_ ? tls_->write(bytes) : attempt_of(send_some(descriptor(), bytes), Wait::writable);
}

Attempt Stream::try_receive() {
  std::array<char, piece_size> piece;
  const Attempt attempt = try_read(piece);
  received_.append(piece.data(), attempt.bytes);
  return attempt;
}

bool Stream::is_quiet() { return received_.empty() && try_receive().wait != Wait::none; }

Task<ErrorCode> Stream::wait(Wait state) {
  ErrorCode error;
  co_await async_wait(state, boost::asio::redirect_error(boost::asio::use_awaitable, error));
  co_await throw_if_cancelled();
  co_return closed_ ? closed_ : error;
}

Task<ErrorCode> Stream::connect(Endpoint endpoint) {
  if (::connect(descriptor(), endpoint.get(), endpoint.size) == 0) co_return ErrorCode();
  if (errno != EINPROGRESS) co_return last_error();
  if (const auto error = co_await wait(Wait::writable)) co_return error;
  int result = 0;
  socklen_t size = sizeof(result);
  if (::getsockopt(descriptor(), SOL_SOCKET, SO_ERROR, &result, &size) != 0) co_return last_error();
  co_return ErrorCode(result, boost::system::system_category());
}

Task<Attempt> Stream::try_handshake(TlsSession& session) {
  lent_ = true;
  const Finally take_back([this] {
    lent_ = false;
    if (closed_) close();
  });
  Attempt attempt;
  co_await offload([&] { attempt = session.handshake(); }, Lane::brief);
  co_return closed_ ? Attempt{.error = closed_} : attempt;
}

Task<Result<>> Stream::secure(TlsSession session, std::string advice) {
  Attempt attempt = co_await try_handshake(session);
  while (attempt.wait != Wait::none) {
    attempt = {.error = co_await wait(attempt.wait)};
    if (!attempt.error) attempt = co_await try_handshake(session);
  }
  if (const std::string problem = session.certificate_problem(); !problem.empty()) {
    co_return fail("its certificate was refused ({}). {}", problem, advice);
  }
  if (attempt.error) co_return fail("the TLS handshake failed ({})", attempt.error.message());
  tls_ = std::move(session);
  co_return Result<>();
}

Task<ErrorCode> Stream::read() {
  if (++reads_ % reads_between_yields == 0) co_await yield();
  Attempt attempt = try_receive();
  for (; attempt.wait != Wait::none; attempt = try_receive()) {
    if (received_.empty()) received_.shrink_to_fit();
    if (const auto error = co_await wait(attempt.wait)) co_return error;
  }
  note_progress();
  co_return attempt.error;
}

Task<ErrorCode> Stream::write(std::string_view& bytes) {
  while (!bytes.empty()) {
    const Attempt attempt = try_write(bytes);
    const ErrorCode error = attempt.wait == Wait::none ? attempt.error : co_await wait(attempt.wait);
    if (error) co_return error;
    bytes.remove_prefix(attempt.bytes);
    if (attempt.bytes > 0) note_progress();
  }
  co_return ErrorCode();
}

}  // namespace crewd::net
