// What the gateway's events mean. Use from the event loop only.
#pragma once

#include <string_view>
#include <vector>

#include "directory.hpp"

namespace crewd::discord {

/// Calls to the chat::Listener, not yet begun, in order.
using News = Result<std::vector<Task<Result<>>>, Fault>;

/// Brings the directory up to date with an event, and returns what the core has to be told of it.
Task<News> news_in(Directory& directory, std::string_view name, const Json& data);

}  // namespace crewd::discord
