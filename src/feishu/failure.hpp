// What each way that a call to Feishu can fail means for its caller.
#pragma once

#include <string_view>

#include "crewd/platform/fault.hpp"

namespace crewd::feishu {

using platform::Answer;
using platform::Done;
using platform::fail_for_good;
using platform::Fault;
using platform::FaultKind;

enum class Cause {
  other,
  throttled,
  stale_token,
  quota,
  scope,
  no_member,
  gone,        ///< The message has been recalled or deleted.
  content,     ///< The same words may pass in a plainer form.
  uneditable,  ///< The message stays as it is.
};

[[nodiscard]] Cause cause_of(const Fault& failure);

/// For a response whose body, parsed, does not have the code 0. Only a call that `creates` is ever uncertain.
[[nodiscard]] Fault classify(std::string_view call, const net::Response& response, const Json& body, bool creates);

}  // namespace crewd::feishu
