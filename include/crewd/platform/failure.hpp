// How a call to a platform's API can fail.
#pragma once

#include <string>
#include <string_view>

#include "crewd/base/json.hpp"
#include "crewd/chat/channel.hpp"
#include "crewd/net/http.hpp"

namespace crewd::platform {

using FaultKind = chat::Fault::Kind;

struct Failure {
  chat::Fault fault;
  std::string code;  ///< The platform's own; empty when it gave none.
  [[nodiscard]] bool permanent() const { return fault.kind == FaultKind::permanent; }
  /// Trying again will not help until somebody acts.
  [[nodiscard]] bool needs_repair() const { return permanent() || fault.kind == FaultKind::account; }
};

using Answer = Result<Json, Failure>;

[[nodiscard]] inline std::unexpected<chat::Fault> fault_of(const Failure& failure) {
  return std::unexpected(failure.fault);
}

/// Only a call that `creates` something is ever uncertain: the others can simply be repeated.
[[nodiscard]] inline Failure failure_of(std::string_view call, const net::Fault& fault, bool creates) {
  FaultKind kind = creates && fault.sent ? FaultKind::uncertain : FaultKind::transient;
  if (fault.kind == net::Failure::invalid) kind = FaultKind::account;
  return {.fault = {.kind = kind, .message = fmt::format("{}: {}", call, fault.message)}};
}

}  // namespace crewd::platform
