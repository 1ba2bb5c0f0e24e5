// The revisions of the protocol that crewd speaks, as a client and as a server.
#pragma once

#include <string_view>

namespace crewd::mcp {

inline constexpr const char* handshake_version = "2025-11-25";
inline constexpr const char* stateless_version = "2026-07-28";
/// The revisions that begin with a handshake. What crewd uses of them is the same.
inline constexpr std::string_view handshake_versions[]{"2024-10-07", "2024-11-05", "2025-03-26", "2025-06-18",
                                                       handshake_version};

}  // namespace crewd::mcp
