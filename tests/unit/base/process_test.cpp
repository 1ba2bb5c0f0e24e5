#include "crewd/base/process.hpp"

#include <boost/asio/this_coro.hpp>
#include <fcntl.h>

#include "crewd/base/async.hpp"
#include "crewd/base/files.hpp"

#include "support/catch.hpp"

namespace crewd {
namespace {

Task<std::string> all_output_of(Process& process) {
  std::string output;
  for (std::string more; !(more = co_await process.read()).empty();) output += more;
  co_return output;
}

Task<> talk_to_child() {
  const Descriptor inheritable(::open("/dev/null", O_RDONLY));
  const Descriptor high(::fcntl(inheritable.get(), F_DUPFD, 100));
  const std::string script =
      fmt::format("cat; echo $ONLY $HOME; ls /dev/fd/{} 2>/dev/null; echo oops >&2; exit 3", high.get());
  const Launch launch{.command = {"sh", "-c", script}, .environment = {{"ONLY", "this"}}, .separate_errors = true};
  const auto process = Process::start(co_await boost::asio::this_coro::executor, launch).value();
  const Result<> written = co_await process->write("said ");
  process->close_input();
  const std::string output = co_await all_output_of(*process);
  const std::string errors = co_await process->read_errors();
  const int code = co_await process->wait();
  CHECK(written);
  CHECK(output == "said this\n");
  CHECK(errors == "oops\n");
  CHECK(code == 3);
}

Task<> kill_family() {
  const auto executor = co_await boost::asio::this_coro::executor;
  CHECK(Process::start(executor, {.command = {"no-such-program"}}).error().message.contains("not found"));
  const auto process = Process::start(executor, {.command = {"sh", "-c", "sleep 600 & echo up; wait"}}).value();
  co_await process->read();
  process->kill();
  // The grandchild holds the pipe too, so its end shows that both are gone.
  const std::string rest = co_await all_output_of(*process);
  const int code = co_await process->wait();
  CHECK(rest.empty());
  CHECK(code == 137);
}

}  // namespace

TEST_CASE("a child has its pipes and its environment, and nothing else of ours") { run_loop(talk_to_child()); }

TEST_CASE("killing a child takes its group") { run_loop(kill_family()); }

}  // namespace crewd
