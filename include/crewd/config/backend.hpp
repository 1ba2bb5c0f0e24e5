// Where an agent's workbenches run, when that is not this machine's own sandbox: `sandbox.backend` and its section.
#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "crewd/base/environment.hpp"

namespace crewd::config {

/// Docker or Podman.
struct ContainerEngine {
  bool is_podman = false;
  std::string host;  ///< Empty for the client's own choice.
  std::string image;
  std::string prefix = "openclaw-sbx-";
  std::string network = "none";
  std::string user;
  std::vector<std::string> tmpfs;
  std::vector<std::string> options;  ///< The other settings, as `run` takes them.

  bool operator==(const ContainerEngine&) const = default;
};

struct SshHost {
  std::string destination;  ///< "user@host"
  std::string folder = "/tmp/openclaw-sandboxes";
  std::vector<std::string> options;  ///< "Name=value", as in ssh_config.
  /// By the option that takes a file: what the config has in place of one.
  std::map<std::string, std::string> contents;

  bool operator==(const SshHost&) const = default;
};

struct Cluster {
  std::string image;
  std::vector<std::string> options;  ///< For every call of kubectl.
  std::map<std::string, std::string> requests;
  std::map<std::string, std::string> limits;
  std::map<std::string, std::string> node_selector;

  bool operator==(const Cluster&) const = default;
};

struct Backend {
  std::string name;    ///< For people: "Podman", "SSH (ci@build1)".
  std::string client;  ///< The program that leads there.
  std::variant<ContainerEngine, SshHost, Cluster> place;
  Environment variables;
  std::string setup_command;
  bool spares_main_session = false;
  /// Why it cannot be used. Commands then fail, rather than run somewhere else.
  std::string trouble;

  bool operator==(const Backend&) const = default;
};

}  // namespace crewd::config
