// Host names to addresses. getaddrinfo() blocks and cannot be cancelled, so each lookup has a short-lived thread,
// which everyone who wants that name shares and nobody has to outlive. Use from the event loop only.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "fault.hpp"
#include "stream.hpp"

namespace crewd::net {

class Resolver {
 public:
  /// At least one address, in the order to try them. An address, or localhost, needs no thread.
  Task<Outcome<std::vector<std::string>>> resolve(std::string host, Timeouts timeouts);

 private:
  struct Lookup;
  Outcome<std::shared_ptr<Lookup>> join_or_start(const std::string& host);

  std::map<std::string, std::shared_ptr<Lookup>> running_;
};

}  // namespace crewd::net
