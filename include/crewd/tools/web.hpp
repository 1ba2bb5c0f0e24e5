// The tools that read the web. Use from the event loop only.
#pragma once

#include "crewd/agent/budgets.hpp"
#include "crewd/agent/tool.hpp"
#include "crewd/net/http.hpp"

namespace crewd::tools {

[[nodiscard]] std::shared_ptr<agent::Tool> make_web_fetch(net::Client& http);
[[nodiscard]] std::shared_ptr<agent::Tool> make_web_search(net::Client& http, agent::Budgets& budgets);

}  // namespace crewd::tools
