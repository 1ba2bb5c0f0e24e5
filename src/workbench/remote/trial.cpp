#include <boost/asio/this_coro.hpp>

#include "crewd/base/async.hpp"
#include "crewd/base/text.hpp"
#include "crewd/workbench/backend_trial.hpp"

#include "../worker/protocol.hpp"
#include "delivery.hpp"
#include "route.hpp"

namespace crewd::workbench {
namespace {

Task<Result<>> meet_worker(Process& route, const config::Backend& backend) {
  const ShellPipe pipe{std::bind_front(&Process::read, &route), std::bind_front(&Process::write, &route)};
  CREWD_CO_TRY(co_await deliver_worker(pipe, backend, random_id()));
  for (std::string said; !said.contains(status_header);) {
    const std::string more = co_await route.read();
    if (more.empty()) co_return fail("");
    said += more;
  }
  co_return Result<>();
}

Task<> keep_last_errors(Process& route, std::string& last) {
  for (std::string more; !(more = co_await route.read_errors()).empty();) last = std::string(tail(last + more, 300));
  co_await Latch().wait();
}

}  // namespace

Task<Result<>> try_backend(const config::Backend& backend, const config::Snapshot& config) {
  CREWD_CO_TRY(Launch launch, route_to(backend, config, {}, false));
  launch.separate_errors = true;
  CREWD_CO_TRY(const auto& route, Process::start(co_await boost::asio::this_coro::executor, launch));
  std::string errors;
  std::optional<std::optional<Result<>>> met;
  co_await race(store_in(met, within(system_clock(), route_opens_within, meet_worker(*route, backend))),
                keep_last_errors(*route, errors));
  route->close_input();
  std::optional<std::optional<int>> code;
  co_await race(store_in(code, within(system_clock(), route_closes_within, route->wait())),
                keep_last_errors(*route, errors));
  if (!*met) co_return fail("it was not ready within {}. {}", describe(route_opens_within), excerpt(errors, 300));
  if (const Result<>& outcome = **met; !outcome && outcome.error().message.empty())
    co_return fail("{}", errors.empty() ? "it ended without a word" : excerpt(errors, 300));
  co_return **met;
}

}  // namespace crewd::workbench
