#include "console_link.hpp"

#include "crewd/terminal/output.hpp"

namespace crewd::cli {
namespace {

/// A listener's "host:port" as a browser on this machine reaches it.
std::string reachable_address(std::string_view address) {
  const std::size_t colon = address.rfind(':');
  std::string_view host = address.substr(0, colon);
  if (host == "0.0.0.0") host = "127.0.0.1";
  if (host == "::") host = "::1";
  return fmt::format(fmt::runtime(host.contains(':') ? "[{}]{}" : "{}{}"), host, address.substr(colon));
}

}  // namespace

Task<Result<ConsoleLink>> new_console_link(Daemon& daemon) {
  CREWD_CO_TRY(const auto& status, co_await daemon.get("status"));
  if (flag_at(status, "localOnly")) {
    co_return fail("the gateway that `crewd chat` runs serves no console. Leave that chat, and run `crewd start`.");
  }
  const std::string& address = text_at(status, "address");
  if (address.empty()) co_return fail("the gateway has no HTTP listener: {}", text_at(status, "listenerTrouble"));
  const Json nothing = Json::object();
  CREWD_CO_TRY(const auto& link, co_await daemon.post("console/link", nothing));
  co_return ConsoleLink{fmt::format("http://{}{}", reachable_address(address), text_at(link, "path")),
                        fmt::format("The link works once, within {} minutes. `crewd console` prints another.",
                                    integer_at(link, "minutes"))};
}

Task<> offer_console(Daemon& daemon) {
  const auto link = co_await new_console_link(daemon);
  print_field("Console", link ? link->url : link.error().message, link ? Style::strong : Style::warning);
  if (link) print_field("", link->terms, Style::faint);
  print("\n");
}

}  // namespace crewd::cli
