#include "browser_proxy.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/config/web_tools.hpp"
#include "crewd/net/loopback.hpp"
#include "crewd/permissions/grants.hpp"

#include "step.hpp"

namespace crewd::workbench {
namespace {

constexpr std::size_t most_refusals = 10;

/// A WebSocket begins as a GET, and can then carry anything. Many servers let a header name another method.
bool only_reads(const net::RelayedRequest& request) {
  const bool safe = request.method == "GET" || request.method == "HEAD" || request.method == "OPTIONS";
  return safe && request.body.empty() && std::ranges::none_of(request.headers, [](const net::Header& header) {
           const std::string name = lower(header.name);
           return name == "upgrade" || name.starts_with("x-http-method") || name == "x-method-override";
         });
}

}  // namespace

void BrowserProxy::renew(const BrowserCall& call, NetworkAccess listed) {
  terms_ = std::make_shared<Terms>(call.call.turn, call.call.key, std::move(listed), call.reads_public_pages);
}

Task<> BrowserProxy::serve(std::shared_ptr<BrowserProxy> self, Descriptor client) {
  co_await self->egress_.relay().serve(std::move(client), *self, "crewd:" + self->password_);
}

Task<> BrowserProxy::forward(std::shared_ptr<BrowserProxy> self, net::Destination to, Descriptor client) {
  co_await self->egress_.relay().forward(std::move(client), *self, std::move(to));
}

Task<Result<net::Admission>> BrowserProxy::admit(net::Destination to) {
  const std::shared_ptr<const config::WebTools> settings = terms_->turn.config->web_tools;
  const NetworkAccess& listed = terms_->listed;
  if (listed.is_gateway(to)) co_return refuse(to.name() + " is the gateway's own port.");
  if (config::is_blocked(settings->browser.reach, to.host))
    co_return refuse(to.host + " is blocked by ssrfPolicy.blockedHostnames.");
  std::optional<net::Admission> admission = listed.admit(to);
  if (!admission && !terms_->reads_public_pages) co_return refuse_unlisted(to);
  const bool at_gateway_port = to.port == listed.gateway_port;
  if (!admission) {
    admission.emplace().allow_address = [settings, to, at_gateway_port](std::string_view address) {
      return !(at_gateway_port && net::is_own_address(address)) &&
             config::may_reach(settings->browser.reach, to.host, address);
    };
  }
  // An upstream proxy on this machine could take any name to the gateway.
  admission->trusted_name &= !at_gateway_port;
  admission->end_tls = true;
  co_return std::move(*admission);
}

Task<Result<>> BrowserProxy::review(net::RelayedRequest& request) {
  // A connection can outlast the grant that admitted it.
  CREWD_CO_TRY(co_await admit(request.to));
  if (only_reads(request)) co_return Result<>();
  const std::shared_ptr<Terms> terms = terms_;
  if (!terms->listed.admit(request.to)) {
    // Only a navigation has this header. Its form stays filled in, to be sent again once an owner agrees.
    request.refused_quietly = !net::header(request.headers, "Upgrade-Insecure-Requests").empty();
    co_return refuse_unlisted(request.to);
  }
  // A page's script can publish or push as well as a command can.
  const config::Autonomy& autonomy = permissions::autonomy_of(terms->turn);
  Effects effects;
  co_await offload([&] { effects = step_of(request, autonomy.main_branches, false).effects; });
  effects = to_confirm(std::move(effects), autonomy.confirm);
  if (!effects.empty()) {
    co_return refuse(fmt::format("It takes an owner to {}, so that was not sent to {}. Only `exec` can ask.",
                                 in_words(effects), request.to.name()));
  }
  if (const std::string name = request.to.name(); !terms->recorded.contains(name)) {
    co_await egress_.record(terms->turn,
                            {fmt::format("{}:{}", terms->key, name), 2, "browser", "send to " + name, "host: " + name});
    terms->recorded.insert(name);
  }
  co_return Result<>();
}

void BrowserProxy::failed(const net::Destination& to, const net::Fault& fault) {
  std::ignore = refuse(fault.kind == net::Failure::invalid
                           ? fmt::format("{} is not on the public internet. It takes an entry in `hosts`.", to.name())
                           : fault.message + ".");
}

std::unexpected<Error> BrowserProxy::refuse(std::string why) {
  if (refusals_.faults.size() < most_refusals) refusals_.faults.insert(why);
  return std::unexpected(Error{std::move(why)});
}

std::unexpected<Error> BrowserProxy::refuse_unlisted(const net::Destination& to) {
  if (refusals_.hosts.size() < most_refusals) refusals_.hosts.insert(to.name());
  return fail("{} is not among this agent's hosts.", to.name());
}

}  // namespace crewd::workbench
