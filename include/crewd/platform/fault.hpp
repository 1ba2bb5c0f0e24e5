// How a call to a platform's API can fail.
#pragma once

#include <string>
#include <string_view>

#include "crewd/base/json.hpp"
#include "crewd/chat/channel.hpp"
#include "crewd/net/http.hpp"

namespace crewd::platform {

using chat::Fault;
using FaultKind = Fault::Kind;
using Answer = Result<Json, Fault>;
using Done = Result<void, Fault>;

/// As fail(), for a request that will never work.
template <class... Args>
[[nodiscard]] std::unexpected<Fault> fail_for_good(fmt::format_string<Args...> format, Args&&... args) {
  return std::unexpected(
      Fault{.kind = FaultKind::permanent, .message = fmt::format(format, std::forward<Args>(args)...)});
}

/// A store that cannot be written, as a call that can be tried again.
[[nodiscard]] inline Done stored(const Result<>& outcome) {
  return outcome ? Done() : std::unexpected(Fault{.message = outcome.error().message});
}

/// Only a call that `creates` something is ever uncertain: the others can simply be repeated.
[[nodiscard]] inline Fault fault_in(std::string_view call, const net::Fault& fault, bool creates) {
  FaultKind kind = fault.kind == net::Failure::too_large ? FaultKind::permanent : FaultKind::transient;
  if (creates && fault.sent) kind = FaultKind::uncertain;
  if (fault.kind == net::Failure::invalid) kind = FaultKind::account;
  return {.kind = kind, .message = fmt::format("{}: {}", call, fault.message)};
}

}  // namespace crewd::platform
