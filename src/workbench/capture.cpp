#include "capture.hpp"

#include <boost/asio/this_coro.hpp>

#include "crewd/base/async.hpp"
#include "crewd/base/text.hpp"

namespace crewd::workbench {
namespace {

Task<Result<std::string>> output_of(Process& process) {
  Result<std::string> output = co_await read_to_end(process);
  if (output && co_await process.wait() > 1) co_return fail("{}", excerpt(*output, 300));
  co_return output;
}

}  // namespace

Task<Result<std::string>> capture_on_host(Clock& clock, Launch launch) {
  launch.no_input = true;
  const auto process = Process::start(co_await boost::asio::this_coro::executor, launch);
  if (!process) co_return std::unexpected(process.error());
  auto output = co_await within(clock, longest_capture, output_of(**process));
  co_return output ? std::move(*output) : fail("it did not end within {}", describe(longest_capture));
}

}  // namespace crewd::workbench
