// What each way that a Web API call can fail means for its caller.
#pragma once

#include <string_view>

#include "crewd/platform/fault.hpp"

namespace crewd::slack {

using platform::Answer;
using platform::Done;
using platform::fail_for_good;
using platform::Fault;
using platform::FaultKind;

/// Only a call that makes a new message is ever `uncertain`: the others can simply be repeated.
[[nodiscard]] Fault classify(std::string_view method, const net::Fault& fault);
/// For a response whose body, parsed, does not say `ok`.
[[nodiscard]] Fault classify(std::string_view method, const net::Response& response, const Json& body);

}  // namespace crewd::slack
