// Where a workbench's connections may go, and the secrets that go with them. Pure functions.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/net/relay.hpp"

namespace crewd::workbench {

/// Commands are given its stand-in, and the proxy puts the value in its place for these hosts.
struct Secret {
  std::string name;
  std::string value;
  std::vector<std::string> hosts;
  std::string skill;  ///< The skill whose entry it is from, if any.

  [[nodiscard]] std::string stand_in() const { return fmt::format("crewd-stand-in-for-{}-0000", name); }
  [[nodiscard]] bool is_github_token() const {
    return name == "GH_TOKEN" || name == "GITHUB_TOKEN" || name == "GH_ENTERPRISE_TOKEN";
  }
};

struct NetworkAccess {
  /// Entries such as "example.com", "*.example.com" and "example.com:8080", besides those of the secrets.
  std::vector<std::string> hosts;
  std::vector<Secret> secrets;
  /// An owner or a rule has given the command the whole network.
  bool any_host = false;
  std::uint16_t gateway_port = 0;

  /// Absent when no entry admits it.
  [[nodiscard]] std::optional<net::Admission> admit(const net::Destination& to) const;
  [[nodiscard]] std::vector<const Secret*> secrets_for(const net::Destination& to) const;
  /// The entries that name a port of this machine. Programs take those past any proxy, so the worker listens there.
  [[nodiscard]] std::vector<net::Destination> local_servers() const;
  [[nodiscard]] bool is_gateway(const net::Destination& to) const;
};

/// Absent for a pattern.
[[nodiscard]] std::optional<net::Destination> destination_of_entry(std::string_view entry);

/// Replaces stand-ins in the places where an API takes its key, and has the response hide the values.
void put_in_secrets(net::RelayedRequest& request, std::span<const Secret* const> secrets);

}  // namespace crewd::workbench
