#include "websocket.hpp"

#include <algorithm>
#include <list>

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "crewd/base/async.hpp"

#include "beast_stream.hpp"

namespace crewd::net {
namespace {

namespace websocket = boost::beast::websocket;

constexpr std::size_t max_message = std::size_t{16} << 20;
constexpr Duration closing_limit = 1s;

auto error_into(ErrorCode& error) { return boost::asio::redirect_error(boost::asio::use_awaitable, error); }

/// Each call holds a reference to the socket, so that its owner may drop it at any time.
class BeastWebSocket final : public WebSocket, public std::enable_shared_from_this<BeastWebSocket> {
 public:
  BeastWebSocket(std::unique_ptr<Stream> connected, std::string host, Duration silence_limit)
      : socket_(std::move(connected)),
        host_(std::move(host)),
        silence_limit_(silence_limit),
        pulse_(socket_.get_executor(), [this] { check_pulse(); }) {
    socket_.read_message_max(max_message);
    socket_.auto_fragment(false);
  }

  Task<Outcome<>> handshake(Location location) {
    websocket::response_type response;
    ErrorCode error;
    co_await socket_.async_handshake(response, location.authority(), location.target, error_into(error));
    co_await throw_if_cancelled();
    if (error == websocket::error::upgrade_declined) {
      co_return fault(Failure::unreachable, host_,
                      fmt::format("it refused the WebSocket (HTTP {})", response.result_int()));
    }
    if (error) co_return failure(error);
    stream().limit({});
    check_pulse();
    co_return Outcome<>();
  }

  Task<Outcome<std::string>> read() override { return read_message(shared_from_this()); }
  Task<Outcome<>> write(std::string bytes, Payload payload) override {
    return write_message(shared_from_this(), std::move(bytes), payload);
  }
  Task<> close(int code) override { return close_politely(shared_from_this(), code); }
  [[nodiscard]] Time last_heard() const override { return socket_.next_layer().heard(); }

 private:
  using KeepAlive = std::shared_ptr<BeastWebSocket>;

  /// Silence counts only during a call. One that fails or is cancelled may have stopped mid-frame, and so closes.
  class Call {
   public:
    explicit Call(BeastWebSocket& owner) : owner_(owner) {
      if (owner_.calls_++ == 0) owner_.busy_since_ = system_clock().awake();
    }
    ~Call() {
      --owner_.calls_;
      if (!succeeded_) owner_.stream().close();
    }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;

    void succeed() { succeeded_ = true; }

   private:
    BeastWebSocket& owner_;
    bool succeeded_ = false;
  };

  Stream& stream() { return socket_.next_layer().stream(); }

  Task<Outcome<std::string>> read_message(KeepAlive /*unused*/) {
    Call call(*this);
    boost::beast::flat_buffer buffer;
    ErrorCode error = stream().closed();
    if (!error) co_await socket_.async_read(buffer, error_into(error));
    co_await throw_if_cancelled();
    if (error) co_return failure(error);
    call.succeed();
    co_return std::string(static_cast<const char*>(buffer.data().data()), buffer.size());
  }

  Task<Outcome<>> write_message(KeepAlive /*unused*/, std::string bytes, Payload payload) {
    Call call(*this);
    const auto place = writers_.emplace(writers_.end());
    const Finally leave([&] {
      writers_.erase(place);
      if (!writers_.empty()) writers_.front().notify();
    });
    while (place != writers_.begin()) co_await place->wait();

    if (stream().closed()) co_return failure(stream().closed());
    ErrorCode error;
    socket_.binary(payload == Payload::binary);
    co_await socket_.async_write(boost::asio::const_buffer(bytes.data(), bytes.size()), error_into(error));
    co_await throw_if_cancelled();
    if (error) co_return failure(error, true);
    call.succeed();
    co_return Outcome<>();
  }

  Task<> close_politely(KeepAlive /*unused*/, int code) {
    if (std::exchange(closing_, true) || stream().closed()) co_return;
    const Call call(*this);
    stream().limit({.until = awake_after(closing_limit)});
    ErrorCode ignored;
    co_await socket_.async_close(websocket::close_reason(static_cast<std::uint16_t>(code)), error_into(ignored));
    co_await throw_if_cancelled();
  }

  void check_pulse() {
    if (closing_ || stream().closed()) return;
    const Duration quiet = system_clock().awake() - std::max(socket_.next_layer().heard_awake(), busy_since_);
    if (quiet >= silence_limit_ && (calls_ > 0 || pinging_)) return stream().close(boost::asio::error::timed_out);

    const Duration interval = std::max(silence_limit_ / 3, 1ms);
    if (quiet < interval) return pulse_.set(awake_after(interval - quiet));
    if (!std::exchange(pinging_, true)) {
      socket_.async_ping({}, [self = shared_from_this()](ErrorCode /*unused*/) { self->pinging_ = false; });
    }
    pulse_.set(awake_after(quiet < silence_limit_ ? std::min(interval, silence_limit_ - quiet) : interval));
  }

  std::unexpected<Fault> failure(ErrorCode error, bool sent = false) {
    if (error == websocket::error::message_too_big) return fault(Failure::too_large, host_, "a message is over 16 MB");
    auto result = error == websocket::error::closed || closing_
                      ? fault(Failure::interrupted, host_, "the WebSocket was closed")
                      : broken(host_, stream().closed() ? stream().closed() : error);
    result.error().sent = sent;
    result.error().close_code = socket_.reason().code;
    return result;
  }

  websocket::stream<BeastStream, /*deflateSupported=*/false> socket_;
  std::string host_;
  Duration silence_limit_;
  Alarm pulse_;
  std::list<Signal> writers_;  ///< The first is writing, and the rest wait their turn.
  int calls_ = 0;
  Duration busy_since_{};
  bool pinging_ = false;
  bool closing_ = false;
};

}  // namespace

Task<Outcome<std::shared_ptr<WebSocket>>> open_websocket(std::unique_ptr<Stream> stream, Location location,
                                                         Duration silence_limit) {
  auto socket = std::make_shared<BeastWebSocket>(std::move(stream), location.host, silence_limit);
  CREWD_CO_TRY(co_await socket->handshake(std::move(location)));
  co_return socket;
}

}  // namespace crewd::net
