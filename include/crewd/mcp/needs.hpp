// What a server's client works with.
#pragma once

#include "crewd/base/async.hpp"
#include "crewd/net/http.hpp"

namespace crewd::mcp {

struct Needs {
  Scope& scope;
  Clock& clock;
  net::Client& http;
};

}  // namespace crewd::mcp
