#include "reader.hpp"

#include <boost/asio/experimental/awaitable_operators.hpp>
#include <boost/asio/this_coro.hpp>

#include "crewd/base/async.hpp"
#include "crewd/base/spawn.hpp"
#include "crewd/base/text.hpp"
#include "crewd/workbench/layout.hpp"

namespace crewd::tools {
namespace {

constexpr std::size_t longest_reader_complaint = 2000;

/// A sanitizer reserves terabytes of address space.
#ifdef CREWD_SANITIZED
constexpr const char* limit_then_exec = R"(shift; exec "$@")";
#else
constexpr const char* limit_then_exec = R"(ulimit -c 0; ulimit -d "$1" 2>/dev/null; shift; exec "$@")";
#endif

Task<> feed_and_read(Process& process, std::string_view bytes, std::size_t most_bytes, std::string& text) {
  // One that ends early gives the reason itself.
  std::ignore = co_await process.write(std::string(bytes));
  process.close_input();
  for (std::string more; !(more = co_await process.read()).empty();) {
    text += more;
    if (text.size() > most_bytes) co_return process.kill();
  }
}

Task<> read_complaints(Process& process, std::string& errors) {
  for (std::string more; !(more = co_await process.read_errors()).empty();) {
    errors = std::string(tail(errors.append(more), longest_reader_complaint));
  }
}

Task<ReaderOutput> converse_with(Process& process, std::string_view bytes, std::size_t most_bytes) {
  using namespace boost::asio::experimental::awaitable_operators;
  ReaderOutput output;
  co_await (feed_and_read(process, bytes, most_bytes, output.text) && read_complaints(process, output.errors));
  output.code = co_await process.wait();
  co_return output;
}

}  // namespace

config::Environment reader_environment(const config::Snapshot& config) {
  const auto path = config.environment.find("PATH");
  return {
      {"PATH", workbench::search_path_within(workbench::system_layout(false),
                                             path == config.environment.end() ? "" : path->second, config.paths.home)}};
}

Result<Launch> confined_reader(const config::Snapshot& config, const std::vector<std::string>& command) {
  workbench::SandboxLayout layout = workbench::system_layout(false);
  if (const fs::path self = running_program(); command.front() == self)
    layout.push_back({workbench::Mount::Kind::read, self, self});
  Launch launch{.command = {"/bin/sh", "-c", limit_then_exec, "sh", std::to_string(most_reader_megabytes << 10)},
                .environment = reader_environment(config),
                .directory = "/",
                .separate_errors = true};
  launch.command.insert(launch.command.end(), command.begin(), command.end());
  return workbench::native_sandbox()->confine(std::move(launch), layout, false);
}

Task<Result<std::optional<ReaderOutput>>> run_reader(const Launch& launch, std::string_view input,
                                                     std::size_t most_bytes, Duration limit) {
  CREWD_CO_TRY(const auto& process, Process::start(co_await boost::asio::this_coro::executor, launch));
  co_return co_await within(system_clock(), limit, converse_with(*process, input, most_bytes));
}

}  // namespace crewd::tools
