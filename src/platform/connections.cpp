#include "crewd/platform/connections.hpp"

#include "crewd/base/log.hpp"
#include "crewd/platform/accounts.hpp"

namespace crewd::platform {

void Connections::stop_outdated(const config::Snapshot& snapshot) {
  std::erase_if(running_, [&](const auto& entry) {
    const auto& [id, running] = entry;
    const config::Account* account = snapshot.find_account(id);
    if (account && account->unusable.empty() && account->credentials == running.credentials) return false;
    log::info("[{}] [{}] stopping provider", config::platform_of(id).name, id);
    running.connection->stop();
    services_.channels.all.erase(id);
    return true;
  });
}

net::Client& Connections::client_for(const std::string& proxy) {
  if (proxy.empty()) return services_.http;
  auto& client = clients_by_proxy_[proxy];
  if (!client) client = client_through(proxy, services_.config.get()->environment);
  return *client;
}

void Connections::run(const config::Account& account) {
  Running& running = running_[account.id];
  if (running.connection) return running.connection->reconfigure();
  const Services& all = services_;
  const Services own{all.scope,  all.clock,    client_for(account.credentials.proxy),
                     all.config, all.channels, all.listener,
                     all.writer, all.history};
  running = {account.credentials, adapter_of(account.platform).connect(own, account)};
  services_.channels.all[account.id] = running.connection;
  running.connection->start();
}

void Connections::apply() {
  if (!listening_) return;
  const auto snapshot = services_.config.get();
  stop_outdated(*snapshot);
  std::map<std::string, std::string> unusable;
  for (const config::Account& account : snapshot->accounts) {
    if (account.id == config::local_account) continue;
    if (account.unusable.empty()) {
      run(account);
      continue;
    }
    unusable[account.id] = account.unusable;
    if (unusable_[account.id] != account.unusable) {
      log::warn("[{}] [{}] not started: {}", account.platform->name, account.id, account.unusable);
    }
  }
  unusable_ = std::move(unusable);
}

void Connections::reconnect() {
  services_.http.drop_idle();
  for (const auto& [proxy, client] : clients_by_proxy_) client->drop_idle();
  for (const auto& [id, running] : running_) running.connection->reconnect();
}

Task<> Connections::stop_listening() {
  listening_ = false;
  for (const auto& [id, running] : running_) running.connection->stop();
  for (const auto& [id, running] : running_) co_await running.connection->stopped();
}

}  // namespace crewd::platform
