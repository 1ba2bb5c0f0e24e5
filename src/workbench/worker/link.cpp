// A frame is one byte for its kind, four for its stream and four for its length, and then that many bytes.
#include "link.hpp"

#include <algorithm>
#include <array>
#include <cerrno>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/endian/conversion.hpp>
#include <sys/socket.h>
#include <unistd.h>

namespace crewd::workbench {
namespace {

constexpr std::size_t frame_head = 9;
/// Windows bound the data. This bounds the answers to a peer that sends and never reads.
constexpr std::size_t most_unsent = std::size_t{64} << 20;
constexpr Duration between_beats = 10s;
constexpr int most_silent_beats = 6;

std::string as_bytes(std::size_t number) {
  std::string bytes(4, '\0');
  boost::endian::store_big_u32(reinterpret_cast<unsigned char*>(bytes.data()), static_cast<std::uint32_t>(number));
  return bytes;
}

std::uint32_t as_number(std::string_view bytes) {
  return boost::endian::load_big_u32(reinterpret_cast<const unsigned char*>(&bytes.front()));
}

/// False when the port has been closed.
Task<bool> until_ready(Port& port, Port::wait_type state) {
  const auto [error] = co_await port.async_wait(state, boost::asio::as_tuple(boost::asio::use_awaitable));
  co_await throw_if_cancelled();
  co_return !error;
}

/// Good until the next call. Empty at the end, and absent when nothing is there yet.
std::optional<std::string_view> read_now(Port& port, std::size_t most) {
  static std::array<char, std::size_t{128} << 10> bytes;
  const auto count = ::read(port.native_handle(), bytes.data(), std::min(most, bytes.size()));
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return std::nullopt;
  return std::string_view(bytes.data(), count < 0 ? 0 : static_cast<std::size_t>(count));
}

/// How much went out; absent when the port takes no more.
std::optional<std::size_t> write_now(Port& port, std::string_view bytes) {
  const auto count = ::write(port.native_handle(), bytes.data(), bytes.size());
  if (count >= 0) return static_cast<std::size_t>(count);
  return errno == EAGAIN || errno == EINTR ? std::optional<std::size_t>(0) : std::nullopt;
}

Task<> then_stay(Task<> task) {
  co_await std::move(task);
  co_await Latch().wait();
}

}  // namespace

Port as_port(const boost::asio::any_io_executor& executor, Descriptor descriptor) {
  Port port(executor, descriptor.get());
  std::ignore = descriptor.release();
  port.non_blocking(true);
  return port;
}

Task<std::string> read_some(Port& port) {
  while (co_await until_ready(port, Port::wait_read)) {
    if (const auto bytes = read_now(port, Link::window)) co_return std::string(*bytes);
  }
  co_return "";
}

Task<> alongside(Task<> main, Task<> other) { co_await race(std::move(main), then_stay(std::move(other))); }

Channel::Channel(std::shared_ptr<Link> link, std::uint32_t id)
    : link_(std::move(link)), id_(id), room_(Link::window), closed_(!link_->in_.is_open()) {
  link_->channels_[id] = this;
}

Channel::~Channel() {
  close();
  link_->channels_.erase(id_);
}

Task<std::string> Channel::read() {
  while (received_.empty() && !peer_ended_ && !closed_) co_await changed_.wait();
  consumed_ += received_.size();
  if (consumed_ >= Link::window / 4 && !closed_)
    link_->send(Link::Frame::room, id_, as_bytes(std::exchange(consumed_, 0)));
  co_return std::exchange(received_, {});
}

Task<bool> Channel::write(std::string_view bytes) {
  while (!bytes.empty()) {
    while (room_ == 0 && !closed_) co_await changed_.wait();
    if (closed_ || ended_) co_return false;
    const std::string_view piece = bytes.substr(0, room_);
    room_ -= piece.size();
    bytes.remove_prefix(piece.size());
    link_->send(Link::Frame::data, id_, piece);
  }
  co_return true;
}

void Channel::end() {
  if (!std::exchange(ended_, true) && !closed_) link_->send(Link::Frame::end, id_);
  changed_.notify();
}

void Channel::close(std::string_view last_word) {
  if (!std::exchange(closed_, true)) link_->send(Link::Frame::close, id_, last_word);
  changed_.notify();
}

Task<> Channel::until_closed() {
  while (!closed_) co_await changed_.wait();
}

Task<> Channel::copy_from(Port& port, std::optional<std::size_t> budget) {
  // Waiting before each read lets other streams have their turn.
  while (budget != 0 && (budget || co_await until_ready(port, Port::wait_read))) {
    while (room_ == 0 && !closed_) co_await changed_.wait();
    if (closed_) co_return;
    const auto bytes = read_now(port, std::min(room_, budget.value_or(room_)));
    if (bytes ? bytes->empty() : budget.has_value()) co_return;
    if (!bytes) continue;
    room_ -= bytes->size();
    if (budget) *budget -= bytes->size();
    link_->send(Link::Frame::data, id_, *bytes);
  }
}

Task<> Channel::copy_to(Port& port) {
  for (std::string bytes; !(bytes = co_await read()).empty();) {
    for (std::string_view rest = bytes; !rest.empty();) {
      const auto count = write_now(port, rest);
      if (!count || (*count < rest.size() && !co_await until_ready(port, Port::wait_write))) co_return;
      rest.remove_prefix(*count);
    }
  }
}

Task<> Channel::deliver(Port& socket) {
  co_await copy_to(socket);
  ::shutdown(socket.native_handle(), SHUT_WR);
  while (!closed_ && !ended_) co_await changed_.wait();
}

Task<> Channel::collect(Port& socket) {
  co_await copy_from(socket);
  end();
}

Task<> Channel::join(Port& socket) { return alongside(deliver(socket), collect(socket)); }

Link::Link(Side side, Port in, Port out)
    : in_(std::move(in)), out_(std::move(out)), next_id_(static_cast<std::uint32_t>(side)) {}

Task<> Link::run(Opened opened) {
  const Finally end([self = shared_from_this()] { self->close(); });
  co_await race(keep_reading(opened), keep_flushing());
}

std::unique_ptr<Channel> Link::open(std::string_view header) {
  const std::uint32_t id = std::exchange(next_id_, next_id_ + 2);
  auto channel = std::make_unique<Channel>(shared_from_this(), id);
  send(Frame::open, id, header);
  return channel;
}

bool Link::in_use() const {
  return std::ranges::any_of(channels_,
                             [&](const auto& one) { return one.first % 2 == next_id_ % 2 && !one.second->closed_; });
}

Task<> Link::watch_peer() {
  // Beats are counted rather than time, so that a machine that has slept does not blame the other.
  for (; silent_beats_ < most_silent_beats; ++silent_beats_) {
    send(Frame::room, 0, as_bytes(0));
    co_await system_clock().sleep(between_beats);
  }
  close();
}

void Link::close() {
  boost::system::error_code ignored;
  in_.close(ignored);
  out_.close(ignored);
  for (const auto& [id, channel] : channels_) channel->close();
}

void Link::send(Frame frame, std::uint32_t id, std::string_view payload) {
  if (!out_.is_open()) return;
  const bool waiting = !unsent_.empty();
  unsent_.append(1, static_cast<char>(frame)).append(as_bytes(id)).append(as_bytes(payload.size())).append(payload);
  if (!waiting) flush();
  if (!unsent_.empty()) blocked_.notify();
}

/// A peer that has gone is found out by the reader, after the last that it sent.
void Link::flush() { unsent_.erase(0, write_now(out_, unsent_).value_or(unsent_.size())); }

Task<> Link::keep_flushing() {
  for (;; flush()) {
    while (unsent_.empty()) co_await blocked_.wait();
    if (!co_await until_ready(out_, Port::wait_write)) co_return;
  }
}

Task<> Link::keep_reading(const Opened& opened) {
  for (std::string unread; unsent_.size() < most_unsent && co_await until_ready(in_, Port::wait_read);) {
    const auto bytes = read_now(in_, largest_frame);
    if (bytes && bytes->empty()) co_return;
    silent_beats_ = 0;
    std::string_view rest = unread.append(bytes.value_or(""));
    while (rest.size() >= frame_head) {
      const std::size_t size = as_number(rest.substr(5));
      if (size > largest_frame) co_return;
      if (rest.size() < frame_head + size) break;
      if (!take(static_cast<Frame>(rest[0]), as_number(rest.substr(1)), rest.substr(frame_head, size), opened))
        co_return;
      rest.remove_prefix(frame_head + size);
    }
    unread.erase(0, unread.size() - rest.size());
  }
}

bool Link::take(Frame frame, std::uint32_t id, std::string_view payload, const Opened& opened) {
  const auto found = channels_.find(id);
  if (frame == Frame::open) {
    if (found != channels_.end() || id % 2 == next_id_ % 2) return false;
    opened(std::make_unique<Channel>(shared_from_this(), id), payload);
    return true;
  }
  // It may have been sent before the peer heard that we had closed the stream.
  if (found == channels_.end() || found->second->closed_) return frame <= Frame::close;
  Channel& channel = *found->second;
  channel.changed_.notify();
  switch (frame) {
    case Frame::data:
      return channel.received_.append(payload).size() + channel.consumed_ <= window;
    case Frame::room:
      return payload.size() == 4 && (channel.room_ += as_number(payload)) <= window;
    case Frame::end:
      channel.peer_ended_ = true;
      return true;
    case Frame::close:
      channel.closed_ = true;
      channel.last_word_ = payload;
      return true;
    default:
      return false;
  }
}

}  // namespace crewd::workbench
