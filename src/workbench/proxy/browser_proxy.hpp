// BrowserProxy: a browser's way out of its workbench. It ends all TLS, so that it can tell reading from sending.
// Use from the event loop only.
#pragma once

#include <memory>
#include <set>
#include <string>

#include "crewd/workbench/browser_host.hpp"

#include "egress.hpp"

namespace crewd::workbench {

class BrowserProxy final : public net::RelayPolicy {
 public:
  BrowserProxy(Egress& egress, std::string password) : egress_(egress), password_(std::move(password)) {}

  /// `listed` are the hosts that it may send to.
  void renew(const BrowserCall& call, NetworkAccess listed);
  /// It lives as long as its connections.
  static Task<> serve(std::shared_ptr<BrowserProxy> self, Descriptor client);
  static Task<> forward(std::shared_ptr<BrowserProxy> self, net::Destination to, Descriptor client);
  [[nodiscard]] const std::string& password() const { return password_; }
  [[nodiscard]] BrowserRefusals take_refusals() { return std::exchange(refusals_, {}); }

  Task<Result<net::Admission>> admit(net::Destination to) override;
  Task<Result<>> review(net::RelayedRequest& request) override;
  void failed(const net::Destination& to, const net::Fault& fault) override;

 private:
  struct Terms {
    agent::Turn turn;
    std::string key;
    NetworkAccess listed;
    bool reads_public_pages = false;
    std::set<std::string> recorded;
  };

  std::unexpected<Error> refuse(std::string why);
  std::unexpected<Error> refuse_unlisted(const net::Destination& to);

  Egress& egress_;
  std::string password_;
  std::shared_ptr<Terms> terms_;
  BrowserRefusals refusals_;
};

}  // namespace crewd::workbench
