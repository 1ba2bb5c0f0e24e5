// The system calls that make sockets. Each one is non-blocking, closed on exec, sends small writes at once and never
// raises SIGPIPE. A call that fails leaves its reason in errno.
#pragma once

#include <cstddef>
#include <string_view>

#include <boost/system/error_code.hpp>
#include <sys/types.h>

#include "crewd/base/files.hpp"
#include "crewd/net/loopback.hpp"

#include "address.hpp"

namespace crewd::net {

using ErrorCode = boost::system::error_code;

[[nodiscard]] ErrorCode last_error();

/// Whether any interface has an address that leads off this machine. Without one, macOS says that names do not exist
/// and that hosts are unreachable.
[[nodiscard]] bool has_network();

[[nodiscard]] Descriptor open_socket(int family);
[[nodiscard]] Descriptor accept_socket(int listener, Endpoint& peer);
[[nodiscard]] ssize_t send_some(int socket, std::string_view bytes);

/// A Unix socket's address, good while this object lives. sun_path holds about 100 bytes, so a deeper folder is
/// reached through a short alias.
class UnixAddress {
 public:
  explicit UnixAddress(const fs::path& path);
  ~UnixAddress();
  UnixAddress(const UnixAddress&) = delete;
  UnixAddress& operator=(const UnixAddress&) = delete;

  [[nodiscard]] const Result<Endpoint, ErrorCode>& endpoint() const { return endpoint_; }

 private:
  Result<fs::path, ErrorCode> alias_of(const fs::path& folder);

  Descriptor folder_;
  fs::path link_;
  Result<Endpoint, ErrorCode> endpoint_;
};

enum class Wait { none, readable, writable };

/// What comes of one step of non-blocking I/O, plain or encrypted.
struct Attempt {
  std::size_t bytes = 0;
  ErrorCode error;         ///< asio::error::eof when the peer has closed.
  Wait wait = Wait::none;  ///< What the socket must become before the step is tried again.
};

}  // namespace crewd::net
