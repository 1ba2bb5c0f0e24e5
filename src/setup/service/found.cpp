#include "crewd/config/lock.hpp"
#include "crewd/setup/service_found.hpp"

namespace crewd::setup {

Task<Result<FoundService>> look_up_service(const terminal::Call& call, ServiceName name) {
  auto manager = service_manager(std::move(name), call.environment);
  if (!manager) co_return std::unexpected(manager.error());
  const auto status = co_await (*manager)->status();
  if (!status) co_return std::unexpected(status.error());
  co_return FoundService{std::move(*manager), *status};
}

Task<Result<FoundService>> look_up_sole_gateway(const terminal::Call& call) {
  auto found = co_await look_up_service(call, crewd_service(call.environment));
  if (const auto pid = config::lock_holder(call.paths); found && pid && !found->status.running) {
    co_return fail("a crewd that is not the service is running on this state (pid {}). Stop it first.", *pid);
  }
  co_return found;
}

}  // namespace crewd::setup
