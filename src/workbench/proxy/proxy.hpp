// Proxy: the one way out of a workbench. It admits by host, puts in secrets, and holds back what the confirm list
// names. Commands of one workbench can read each other, so they are not told apart. Use from the event loop only.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "egress.hpp"
#include "step.hpp"

namespace crewd::workbench {

/// What has happened on the way out since the model was last told.
struct ProxyNews {
  std::set<std::string> refused;  ///< Hosts that an owner could allow.
  std::set<std::string> faults;
  std::set<std::string> reached;
};

class Proxy final : public net::RelayPolicy {
 public:
  /// Waits for an owner. True when the step may be taken.
  using Confirm = std::function<Task<bool>(WireStep)>;

  explicit Proxy(Egress& egress) : egress_(egress) {}

  /// Each command renews what holds for all. `key` is its call's.
  void renew(const agent::Turn& turn, std::string key, NetworkAccess access);
  /// The ports that the worker should listen on, the proxy's own first.
  [[nodiscard]] std::vector<std::uint16_t> ports(std::uint16_t own) const;
  /// A connection to any port but the proxy's own.
  Task<> forward(Descriptor client, std::uint16_t port);
  Task<> serve(Descriptor client, std::string login) {
    return egress_.relay().serve(std::move(client), *this, std::move(login));
  }
  [[nodiscard]] ProxyNews take_news() { return std::exchange(news_, {}); }

  Task<Result<net::Admission>> admit(net::Destination to) override;
  Task<Result<>> review(net::RelayedRequest& request) override;
  void failed(const net::Destination& to, const net::Fault& fault) override;

  Confirm confirm;

 private:
  struct Terms {
    agent::Turn turn;
    std::string key;
    NetworkAccess access;
    std::set<std::string> recorded;
  };

  Egress& egress_;
  std::shared_ptr<Terms> terms_;
  std::set<std::string> reached_;
  ProxyNews news_;
};

}  // namespace crewd::workbench
