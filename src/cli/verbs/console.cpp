// crewd console
#include "../console_link.hpp"

namespace crewd::cli {
namespace {

Task<Outcome> print_console_link(const Call& call) {
  Daemon daemon(call.paths);
  CREWD_CO_TRY(const auto& running, co_await daemon.find());
  if (running.is_null()) co_return fail("the gateway is not running. `crewd start` runs it, and prints a link.");
  CREWD_CO_TRY(const auto& link, co_await new_console_link(daemon));
  print(link.url + "\n");
  print_aside(link.terms + "\n", Style::faint);
  co_return Outcome();
}

}  // namespace

void add_console_verbs(Verbs& verbs) {
  verbs.push_back(
      {.name = "console", .summary = "Print a one-time link to the web console", .run = print_console_link});
}

}  // namespace crewd::cli
