// What an editor can do with the crew. It sees all that the owner's own commands see, and decides nothing for them.
// Use from the event loop only.
#pragma once

#include "crewd/mcp/service.hpp"

#include "threads.hpp"

namespace crewd::cli {

class CrewTools {
 public:
  explicit CrewTools(const Call& call) : call_(call), threads_(call) {}

  [[nodiscard]] mcp::Service service() const;
  /// `tool` is one of the service's.
  Task<Result<std::string>> run(const std::string& tool, const Json& arguments);

 private:
  const Call& call_;
  Threads threads_;
};

}  // namespace crewd::cli
