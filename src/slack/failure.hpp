// What each way that a Web API call can fail means for its caller.
#pragma once

#include <string_view>

#include "crewd/platform/failure.hpp"

namespace crewd::slack {

using platform::Answer;
using platform::Failure;
using platform::fault_of;
using platform::FaultKind;

/// Only a call that makes a new message is ever `uncertain`: the others can simply be repeated.
[[nodiscard]] Failure classify(std::string_view method, const net::Fault& fault);
/// For a response whose body, parsed, does not say `ok`.
[[nodiscard]] Failure classify(std::string_view method, const net::Response& response, const Json& body);

}  // namespace crewd::slack
