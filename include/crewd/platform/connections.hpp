// The running accounts of every platform. Use from the event loop only.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "crewd/platform/adapter.hpp"

namespace crewd::platform {

class Connections {
 public:
  explicit Connections(const Services& services) : services_(services) {}

  /// Brings the channels into line with the config. Only accounts whose credentials changed reconnect.
  void apply();
  /// Now, as after the machine has slept.
  void reconnect();
  /// Posts can still be delivered until the scope is stopped.
  Task<> stop_listening();

 private:
  struct Running {
    config::Credentials credentials;
    std::shared_ptr<Connection> connection;
  };

  void stop_outdated(const config::Snapshot& snapshot);
  void run(const config::Account& account);
  [[nodiscard]] net::Client& client_for(const std::string& proxy);

  Services services_;
  /// Kept for good, since a stopped account's jobs may still use theirs.
  std::map<std::string, std::unique_ptr<net::Client>> clients_by_proxy_;
  std::map<std::string, Running> running_;
  std::map<std::string, std::string> unusable_;  ///< The reason last logged for each account.
  bool listening_ = true;
};

}  // namespace crewd::platform
