// Sockets that stay on this machine. Each is non-blocking and closed on exec.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "crewd/base/files.hpp"

namespace crewd::net {

/// On 127.0.0.1.
[[nodiscard]] Result<Descriptor> listen_on_loopback(std::uint16_t port);
/// One that nothing listens on just now.
[[nodiscard]] Result<std::uint16_t> free_port();
/// Absent when none is waiting.
[[nodiscard]] Descriptor accept_connection(int listener);
/// Both are absent on a failure, whose reason is in errno.
[[nodiscard]] std::pair<Descriptor, Descriptor> socket_pair();

/// Whether a name or a numeric address always means this machine.
[[nodiscard]] bool is_loopback(std::string_view host);
/// Whether a numeric address is one of this machine's.
[[nodiscard]] bool is_own_address(std::string_view address);

}  // namespace crewd::net
