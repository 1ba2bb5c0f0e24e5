// What all workbenches share on their way out: the relay, and what is known of the user's registries. Nothing is read
// or made before the first command. Use from the event loop only.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "crewd/agent/turn.hpp"
#include "crewd/permissions/audit.hpp"
#include "crewd/permissions/boundary.hpp"

#include "access.hpp"
#include "push.hpp"
#include "registries.hpp"

namespace crewd::workbench {

class Egress {
 public:
  Egress(const config::Live& config, Clock& clock, store::Writer& writer, const permissions::Audit& audit);

  /// From the settings, the owners' grants, the user's registries and the turn's skills.
  Task<NetworkAccess> access_of(const agent::Turn& turn, const permissions::Boundary& boundary);
  /// As of the last access_of().
  [[nodiscard]] const Registries& registries() const { return registries_; }
  /// The tools' default registries, and the hosts that registries keep their files on. A tool is asked until it has
  /// answered; a registry only if it is among `reached`, and only once.
  Task<std::vector<std::string>> further_hosts(Environment environment, std::set<std::string> reached);
  /// Asks the server of a push, with the push's own login, which of its doubtful updates drop no commit.
  Task<std::vector<RefUpdate>> advancing(net::RelayedRequest push, net::Admission admission);
  Task<> record(const agent::Turn& turn, permissions::Action action);

  [[nodiscard]] net::Relay& relay() { return relay_; }

  /// Absent until the gateway listens.
  std::optional<std::uint16_t> gateway_port;

 private:
  Task<Registries> with_defaults(Environment environment);

  Clock& clock_;
  store::Writer& writer_;
  const permissions::Audit& audit_;
  net::Relay relay_;
  std::unique_ptr<net::Client> http_;
  Registries registries_;
  std::weak_ptr<const config::Snapshot> read_for_;
  Duration read_at_{};
  std::map<std::string, std::string> signposts_read_;
  /// By the line that was asked.
  std::map<std::string, std::string> answers_;
  bool asking_ = false;
  Signal asked_;
};

/// A grant's subject: "api.example.com", or "api.example.com with the key of the skill weather".
[[nodiscard]] std::string host_grant(std::string_view host, std::string_view skill);

}  // namespace crewd::workbench
