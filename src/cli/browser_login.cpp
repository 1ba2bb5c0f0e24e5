#include "browser_login.hpp"

#include "crewd/base/text.hpp"
#include "crewd/net/loopback.hpp"
#include "crewd/net/server.hpp"

#include "verb.hpp"

namespace crewd::cli {
namespace {

constexpr Duration time_to_sign_in = 10min;

using Arrived = std::shared_ptr<std::optional<mcp::Redirect>>;

/// Any page can send a browser here, so what is not the answer to our link is turned away, and the wait goes on.
Task<net::ServerResponse> receive_browser(config::McpServer server, Arrived arrived, net::ServerRequest request) {
  const mcp::Redirect redirect = mcp::read_redirect("?" + net::form_encode(request.query));
  const bool is_ours = mcp::is_for_open_login(server, redirect);
  if (is_ours) *arrived = redirect;
  co_return net::ServerResponse{.status = is_ours ? 200 : 400,
                                .headers = {{"Content-Type", "text/plain; charset=utf-8"}},
                                .body = is_ours ? "You can close this page, and go back to the terminal.\n"
                                                : "This is not the login that crewd is waiting for.\n"};
}

/// At `redirect_url`, which is filled in if it is empty.
Result<> listen_for_browser(Scope& scope, std::string& redirect_url, net::Handler handler) {
  if (redirect_url.empty()) {
    CREWD_TRY(const auto& listener, net::serve_tcp(scope, "127.0.0.1", 0, std::move(handler)));
    redirect_url = fmt::format("http://127.0.0.1:{}/oauth/callback", listener.port);
    return {};
  }
  const std::string origin = net::origin_of(redirect_url);
  const std::string host = net::host_of(redirect_url);
  if (!origin.starts_with("http://") || !net::is_loopback(host)) return fail("its oauth.redirectUrl leads elsewhere");
  const auto port = static_cast<std::uint16_t>(to_integer(origin.substr(origin.rfind(':') + 1)).value_or(80));
  CREWD_TRY(net::serve_tcp(scope, host, port, std::move(handler)));
  return {};
}

}  // namespace

Task<Result<bool>> sign_in_with_browser(const mcp::Needs& needs, const config::McpServer& server,
                                        std::string redirect_url) {
  const auto arrived = std::make_shared<Arrived::element_type>();
  const Result<> listening =
      listen_for_browser(needs.scope, redirect_url, std::bind_front(receive_browser, server, arrived));
  if (redirect_url.empty()) co_return std::unexpected(listening.error());
  CREWD_CO_TRY(const auto& link, co_await mcp::begin_login(needs, server, redirect_url));
  print("Open this link, and allow access:\n\n");
  print(link + "\n\n", Style::strong);
  print(listening ? "If the browser is on another machine, it ends on a page that does not load.\n"
                  : fmt::format("The browser cannot come back here: {}.\n", listening.error().message));
  print(fmt::format("Copy the address at which it ends, and run: crewd mcp login {} --code 'ADDRESS'\n", server.name));
  if (!listening) co_return false;

  for (const Duration deadline = needs.clock.awake() + time_to_sign_in; needs.clock.awake() < deadline;) {
    co_await needs.clock.sleep(100ms);
    if (const std::optional<mcp::Redirect> redirect = *arrived) {
      CREWD_CO_TRY(co_await mcp::finish_login(needs, server, *redirect));
      co_return true;
    }
    if (mcp::is_login_open(server)) continue;
    if (!mcp::is_signed_in(server)) co_return fail("another command has called it off");
    co_return true;
  }
  co_return fail("the browser did not come back within {}", describe(time_to_sign_in));
}

}  // namespace crewd::cli
