// Link: many streams of bytes over the one pipe between the gateway and a worker. Each stream has its own window, so
// one that is not read holds up no other. Neither side trusts the other: a frame that breaks the rules ends the link.
// Use from the event loop only.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <boost/asio/posix/stream_descriptor.hpp>

#include "crewd/base/async.hpp"
#include "crewd/base/files.hpp"

namespace crewd::workbench {

/// Any descriptor that can be waited on: a pipe, a socket, a terminal.
using Port = boost::asio::posix::stream_descriptor;
/// Takes the descriptor, and makes it non-blocking.
[[nodiscard]] Port as_port(const boost::asio::any_io_executor& executor, Descriptor descriptor);
/// What comes next; empty at the end.
Task<std::string> read_some(Port& port);

class Link;

/// One stream, in both directions. Destroying it closes it.
class Channel {
 public:
  Channel(std::shared_ptr<Link> link, std::uint32_t id);
  ~Channel();
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  /// Empty once the peer has ended or closed, and all that it sent has been read.
  Task<std::string> read();
  /// False when it was closed first.
  Task<bool> write(std::string_view bytes);
  /// Nothing more will be written.
  void end();
  void close(std::string_view last_word = {});
  Task<> until_closed();
  [[nodiscard]] bool closed() const { return closed_; }
  /// What the peer closed it with.
  [[nodiscard]] const std::string& last_word() const { return last_word_; }

  /// Writes what comes from `port`, to its end. With `budget`, it takes only what is there now, up to that many bytes.
  Task<> copy_from(Port& port, std::optional<std::size_t> budget = {});
  /// Passes on what is read, until that ends or `port` takes no more.
  Task<> copy_to(Port& port);
  /// Both ways, until both have ended or either side has gone.
  Task<> join(Port& socket);

 private:
  friend class Link;
  Task<> deliver(Port& socket);
  Task<> collect(Port& socket);

  std::shared_ptr<Link> link_;
  std::uint32_t id_;
  std::string received_;
  std::size_t room_;          ///< What we may still send.
  std::size_t consumed_ = 0;  ///< Read, and not yet given back to the peer as room.
  bool peer_ended_ = false;
  bool ended_ = false;
  bool closed_ = false;
  std::string last_word_;
  Signal changed_;
};

class Link : public std::enable_shared_from_this<Link> {
 public:
  enum class Side : std::uint8_t { gateway = 1, worker = 2 };
  /// Called for each stream that the peer opens, with the words that it was opened with.
  using Opened = std::function<void(std::unique_ptr<Channel>, std::string_view header)>;

  static constexpr std::size_t window = std::size_t{256} << 10;
  static constexpr std::size_t largest_frame = std::size_t{2} << 20;

  Link(Side side, Port in, Port out);

  /// Carries frames until the peer has gone. Every stream is closed when it ends, however it ends.
  Task<> run(Opened opened);
  [[nodiscard]] std::unique_ptr<Channel> open(std::string_view header);
  /// Whether any stream that this side opened is still open.
  [[nodiscard]] bool in_use() const;
  /// A network can fail without a word. When both sides run this, each closes the link after a minute's silence.
  Task<> watch_peer();
  /// The peer sees the pipe close.
  void close();

 private:
  friend class Channel;
  enum class Frame : std::uint8_t { open, data, room, end, close };

  void send(Frame frame, std::uint32_t id, std::string_view payload = {});
  void flush();
  Task<> keep_flushing();
  Task<> keep_reading(const Opened& opened);
  bool take(Frame frame, std::uint32_t id, std::string_view payload, const Opened& opened);

  Port in_;
  Port out_;
  std::uint32_t next_id_;  ///< Odd for the gateway's streams, and even for the worker's.
  std::map<std::uint32_t, Channel*> channels_;
  std::string unsent_;
  int silent_beats_ = 0;
  Signal blocked_;
};

/// Runs both until `main` ends. `other` may end sooner.
Task<> alongside(Task<> main, Task<> other);

}  // namespace crewd::workbench
