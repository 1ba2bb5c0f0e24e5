// Keeping and checking secrets. Safe on any thread.
#pragma once

#include <string>
#include <string_view>

namespace crewd::net {

/// SHA-256, as 64 lower-case hex digits.
[[nodiscard]] std::string sha256(std::string_view bytes);

/// The same for SHA-1, by which git names its objects.
[[nodiscard]] std::string sha1(std::string_view bytes);

/// The time it takes tells nothing of where the two differ. Nothing matches an empty `secret`.
[[nodiscard]] bool matches_secret(std::string_view presented, std::string_view secret);

}  // namespace crewd::net
