#include "proxy.hpp"

#include <algorithm>

#include "crewd/permissions/grants.hpp"

#include "../environment.hpp"

namespace crewd::workbench {
namespace {

constexpr std::size_t most_news = 10;
constexpr std::size_t most_hosts_recorded = 100;

void note_once(std::set<std::string>& notes, std::string text) {
  if (notes.size() < most_news) notes.insert(std::move(text));
}

}  // namespace

void Proxy::renew(const agent::Turn& turn, std::string key, NetworkAccess access) {
  terms_ = std::make_shared<Terms>(turn, std::move(key), std::move(access));
}

std::vector<std::uint16_t> Proxy::ports(std::uint16_t own) const {
  std::vector<std::uint16_t> ports{own};
  for (const net::Destination& server : terms_->access.local_servers()) ports.push_back(server.port);
  return ports;
}

Task<> Proxy::forward(Descriptor client, std::uint16_t port) {
  const std::vector<net::Destination> servers =
      terms_ ? terms_->access.local_servers() : std::vector<net::Destination>{};
  const auto server = std::ranges::find(servers, port, &net::Destination::port);
  if (server != servers.end()) co_await egress_.relay().forward(std::move(client), *this, *server);
}

Task<Result<net::Admission>> Proxy::admit(net::Destination to) {
  const std::shared_ptr<Terms> terms = terms_;
  const std::string name = to.name();
  if (!terms) co_return fail("No command has run here.");
  if (terms->access.is_gateway(to)) {
    note_once(news_.faults, name + " is the gateway's own port, which no command may reach.");
    co_return fail("{} is the gateway's own port.", name);
  }
  std::optional<net::Admission> admission = terms->access.admit(to);
  const config::Autonomy& autonomy = permissions::autonomy_of(terms->turn);
  if (!admission && autonomy.reaches_registries && autonomy.level >= 2) {
    auto hosts = co_await egress_.further_hosts(host_environment(*terms->turn.config), reached_);
    admission = NetworkAccess{.hosts = std::move(hosts), .gateway_port = terms->access.gateway_port}.admit(to);
  }
  if (!admission) {
    note_once(news_.refused, name);
    co_return fail("{} is not among the hosts that this agent may reach.", name);
  }
  // An upstream proxy on this machine could take any name to the gateway.
  admission->trusted_name &= to.port != terms->access.gateway_port;
  note_once(news_.reached, name);
  // The whole network was recorded with its command.
  if (!terms->access.any_host && !terms->recorded.contains(name) && terms->recorded.size() < most_hosts_recorded) {
    co_await egress_.record(terms->turn,
                            {fmt::format("{}:{}", terms->key, name), 2, "exec", "reach " + name, "host: " + name});
    terms->recorded.insert(name);
    reached_.insert(name);
  }
  co_return std::move(*admission);
}

Task<Result<>> Proxy::review(net::RelayedRequest& request) {
  const std::shared_ptr<Terms> terms = terms_;
  // A connection can outlast the grant that admitted it.
  const Result<net::Admission> admitted = co_await admit(request.to);
  if (!admitted) co_return std::unexpected(admitted.error());
  const config::Autonomy& autonomy = permissions::autonomy_of(terms->turn);
  const std::vector<const Secret*> secrets = terms->access.secrets_for(request.to);
  const bool is_github = std::ranges::any_of(secrets, &Secret::is_github_token);
  WireStep step;
  if (request.body.empty()) {
    step = step_of(request, autonomy.main_branches, is_github);
  } else {
    co_await offload([&] { step = step_of(request, autonomy.main_branches, is_github); });
  }
  if (to_confirm(step.effects, autonomy.confirm).contains(forces_push)) {
    net::RelayedRequest with_login = request;
    put_in_secrets(with_login, secrets);
    const std::vector<RefUpdate> advancing = co_await egress_.advancing(std::move(with_login), *admitted);
    if (!advancing.empty())
      co_await offload([&] { step = step_of(request, autonomy.main_branches, is_github, advancing); });
  }
  step.effects = to_confirm(std::move(step.effects), autonomy.confirm);
  if (!step.effects.empty() && !(confirm && co_await confirm(step))) {
    note_once(
        news_.faults,
        fmt::format(
            "It takes an owner to {}, so this was not sent: {}. Only a command that `exec` is still running can ask.",
            in_words(step.effects), step.detail));
    co_return fail("It takes an owner to {}.", in_words(step.effects));
  }
  put_in_secrets(request, secrets);
  co_return Result<>();
}

void Proxy::failed(const net::Destination& to, const net::Fault& fault) {
  const bool entry_would_do = fault.kind == net::Failure::invalid && to.port != terms_->access.gateway_port &&
                              !fault.message.contains(" 169.254.");
  note_once(entry_would_do ? news_.refused : news_.faults, entry_would_do ? to.name() : fault.message + ".");
}

}  // namespace crewd::workbench
