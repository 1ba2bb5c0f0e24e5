// Where an agent's workbenches run.
#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/config/backend.hpp"

#include "../sections.hpp"

namespace crewd::config {
namespace {

/// A section of `agents.defaults`, and the agent's own of the same name, whose keys win one by one.
struct SandboxSection {
  Setting shared;
  Setting own;

  [[nodiscard]] SandboxSection in(std::string_view key) const { return {shared[key], own[key]}; }
  Setting operator[](std::string_view key) const { return own[key].otherwise(shared[key]); }
};

/// Amounts are written as numbers too.
std::optional<std::string> word_of(const Setting& setting) {
  return setting.is(Node::Kind::number) ? fmt::format("{}", setting.node().number) : setting.text();
}

template <class Map>
void read_words(const SandboxSection& section, Map& words) {
  for (const Setting& layer : {section.shared, section.own}) {
    for (const Setting& member : layer.members()) {
      if (const auto word = word_of(member)) words[member.key()] = *word;
    }
  }
}

/// A setting, and what goes before each of its values on a command line.
using OptionNames = std::initializer_list<std::pair<const char*, const char*>>;

void read_options(const SandboxSection& section, OptionNames names, std::vector<std::string>& options) {
  for (const auto& [key, option] : names) {
    for (const Setting& item : section[key].items()) {
      if (const auto word = word_of(item); word && !word->empty()) options.push_back(option + *word);
    }
  }
}

ContainerEngine read_container_engine(const SandboxSection& docker, bool is_podman) {
  ContainerEngine engine{.is_podman = is_podman, .image = "openclaw-sandbox:bookworm-slim"};
  docker["host"].read(engine.host);
  docker["image"].read(engine.image);
  docker["containerPrefix"].read(engine.prefix);
  docker["user"].read(engine.user);
  docker["network"].read(engine.network);
  if (engine.network == "host" || engine.network.starts_with("container:")) {
    docker["network"].warn("cannot be another's network, so the container has none.");
    engine.network = "none";
  }
  engine.tmpfs = docker["tmpfs"] ? docker["tmpfs"].texts() : std::vector<std::string>{"/run"};
  if (docker["readOnlyRoot"].flag().value_or(true)) engine.options.emplace_back("--read-only");
  if (!docker["capDrop"]) engine.options.emplace_back("--cap-drop=ALL");
  read_options(docker,
               {{"capDrop", "--cap-drop="},
                {"memory", "--memory="},
                {"memorySwap", "--memory-swap="},
                {"cpus", "--cpus="},
                {"gpus", "--gpus="},
                {"pidsLimit", "--pids-limit="},
                {"seccompProfile", "--security-opt=seccomp="},
                {"apparmorProfile", "--security-opt=apparmor="},
                {"dns", "--dns="},
                {"extraHosts", "--add-host="},
                {"binds", "--volume="}},
               engine.options);
  return engine;
}

Result<SshHost> read_ssh_host(const SandboxSection& ssh, SecretRefs& secrets) {
  SshHost host;
  for (const auto& [key, option] :
       {std::pair("strictHostKeyChecking", "StrictHostKeyChecking="), std::pair("updateHostKeys", "UpdateHostKeys=")})
    host.options.push_back(std::string(option) + (ssh[key].flag().value_or(true) ? "yes" : "no"));
  if (ssh["identityFile"] || ssh["identityData"]) host.options.emplace_back("IdentitiesOnly=yes");
  for (const auto& [key, option] : {std::pair("identity", "IdentityFile"), std::pair("certificate", "CertificateFile"),
                                    std::pair("knownHosts", "UserKnownHostsFile")}) {
    const auto file = ssh[std::string(key) + "File"].text();
    if (const Setting data = ssh[std::string(key) + "Data"]) {
      CREWD_TRY(host.contents[option], secrets.read(data));
    } else if (file) {
      host.options.push_back(fmt::format("{}=\"{}\"", option, *file));
    }
  }

  ssh["workspaceRoot"].read(host.folder);
  // It is put into commands, wherever they name a folder.
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || std::string_view("/._-").contains(c); };
  if (!host.folder.starts_with('/') || !std::ranges::all_of(host.folder, is_plain))
    return ssh["workspaceRoot"].refuse("must be a full path of letters, digits and /._- alone.");

  host.destination = trim(ssh["target"].text().value_or(""));
  const std::size_t colon = host.destination.rfind(':');
  if (colon != std::string::npos && to_integer(host.destination.substr(colon + 1))) {
    host.options.push_back("Port=" + host.destination.substr(colon + 1));
    host.destination.resize(colon);
  }
  std::erase_if(host.destination, [](char c) { return c == '[' || c == ']'; });
  if (host.destination.empty()) return fail("sandbox.ssh.target must name a machine, as in \"user@host:22\".");
  return host;
}

Result<Cluster> read_cluster(const SandboxSection& kubernetes, const SandboxSection& docker) {
  Cluster cluster{.image = docker["image"].text().value_or("")};
  read_options(kubernetes, {{"context", "--context="}, {"namespace", "--namespace="}}, cluster.options);
  read_words(kubernetes.in("requests"), cluster.requests);
  read_words(kubernetes.in("limits"), cluster.limits);
  read_words(kubernetes.in("nodeSelector"), cluster.node_selector);
  if (cluster.image.empty()) return fail("sandbox.docker.image must name the image that its pods run.");
  return cluster;
}

}  // namespace

std::shared_ptr<const Backend> read_backend(const Sources& sources, const Setting& entry, const Paths& paths) {
  enum class Kind { native, docker, podman, ssh, kubernetes };
  const SandboxSection sandbox = SandboxSection{sources.openclaw["agents"]["defaults"], entry}.in("sandbox");
  const Setting named = sandbox["backend"];
  const std::string mode = lower(sandbox["mode"].is(Node::Kind::string) ? sandbox["mode"].node().text : "");
  if (named && !sandbox["mode"]) named.warn(R"(takes effect only beside mode: "all" or "non-main".)");
  if (!sandbox["mode"] || mode == "off") return nullptr;
  // Docker is OpenClaw's default, but only an image of the user's choice is worth leaving our own sandbox for.
  Kind kind = !named && sandbox.in("docker")["image"] ? Kind::docker : Kind::native;
  named.read<Kind>(kind, {{"native", Kind::native},
                          {"docker", Kind::docker},
                          {"podman", Kind::podman},
                          {"ssh", Kind::ssh},
                          {"kubernetes", Kind::kubernetes}});
  if (kind == Kind::native) return nullptr;

  Backend backend{.spares_main_session = mode == "non-main"};
  const auto is = [&]<class Place>(const char* name, const char* client, const char* section, Result<Place> place) {
    backend.name = name;
    backend.client = sandbox.in(section)["command"].text().value_or(client);
    backend.place = place.value_or(Place());
    if (!place) backend.trouble = place.error().message;
  };
  if (kind == Kind::ssh) {
    is("SSH", "ssh", "ssh", read_ssh_host(sandbox.in("ssh"), sources.secrets));
    if (backend.trouble.empty()) backend.name = "SSH to " + std::get<SshHost>(backend.place).destination;
  } else {
    const SandboxSection docker = sandbox.in("docker");
    read_words(docker.in("env"), backend.variables);
    docker["setupCommand"].read(backend.setup_command);
    const bool is_podman = kind == Kind::podman;
    if (kind == Kind::kubernetes) {
      is("Kubernetes", "kubectl", "kubernetes", read_cluster(sandbox.in("kubernetes"), docker));
    } else {
      is(is_podman ? "Podman" : "Docker", is_podman ? "podman" : "docker", "docker",
         Result<ContainerEngine>(read_container_engine(docker, is_podman)));
    }
  }
  if (backend.client.starts_with("~/")) backend.client = paths.home / backend.client.substr(2);
  if (!backend.trouble.empty()) named.warn("cannot be used, so commands will fail: " + backend.trouble);
  return std::make_shared<const Backend>(std::move(backend));
}

}  // namespace crewd::config
