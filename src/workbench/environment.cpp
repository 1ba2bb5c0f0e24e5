#include "environment.hpp"

#include <algorithm>
#include <fstream>

#include "crewd/base/text.hpp"
#include "crewd/workbench/layout.hpp"

namespace crewd::workbench {
namespace {

constexpr std::string_view plain_variables = "USER LOGNAME LANG LC_ALL LC_CTYPE TZ JAVA_HOME";
constexpr std::string_view host_variables =
    "PATH SHELL TMPDIR SSH_AUTH_SOCK DISPLAY DBUS_SESSION_BUS_ADDRESS XDG_RUNTIME_DIR XDG_CONFIG_HOME DOCKER_HOST "
    "KUBECONFIG OPENCLAW_STATE_DIR OPENCLAW_CONFIG_PATH "
    "HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy";
constexpr std::string_view client_variables =
    "DOCKER_CONTEXT DOCKER_CONFIG DOCKER_TLS_VERIFY DOCKER_CERT_PATH CONTAINER_HOST CONTAINER_CONNECTION "
    "CONTAINER_SSHKEY CONTAINERS_CONF CONTAINERS_STORAGE_CONF XDG_DATA_HOME KUBERNETES_SERVICE_HOST "
    "KUBERNETES_SERVICE_PORT AWS_PROFILE";
constexpr std::string_view local_variables = "PATH USER LOGNAME LANG LC_ALL LC_CTYPE JAVA_HOME";
constexpr std::string_view bundle_variables =
    "SSL_CERT_FILE CURL_CA_BUNDLE GIT_SSL_CAINFO REQUESTS_CA_BUNDLE PIP_CERT CARGO_HTTP_CAINFO AWS_CA_BUNDLE "
    "npm_config_cafile";

/// Git's token is whatever the variable holds: a stand-in, or the real one under a rule that names it.
constexpr std::string_view git_login = R"([credential "https://{}"]
helper = "!f() {{ t={}; [ -z \"$t\" ] || printf 'username=x-access-token\\npassword=%s\\n' \"$t\"; }}; f"
)";
constexpr std::string_view git_over_https = R"([url "https://{0}/"]
insteadOf = "git@{1}:"
insteadOf = "ssh://git@{1}/"
)";

void copy_variables(Environment& to, const Environment& from, std::string_view names) {
  for (const std::string_view name : split(names, ' ')) {
    if (const auto found = from.find(name); found != from.end()) to[found->first] = found->second;
  }
}

std::string git_settings(std::string_view identity, const NetworkAccess& access) {
  std::string text = "[user]\nname = crewd\nemail = crewd@localhost\n";
  for (const std::string_view line : lines(identity)) {
    const std::size_t space = line.find(' ');
    if (!line.starts_with("user.") || space == std::string_view::npos || trim(line.substr(space)).empty()) continue;
    text += fmt::format("{} = \"{}\"\n", line.substr(5, space - 5),
                        replace_all(replace_all(trim(line.substr(space)), "\\", "\\\\"), "\"", "\\\""));
  }
  text += fmt::format(git_login, "github.com", "${GH_TOKEN:-$GITHUB_TOKEN}");
  for (const Secret& secret : access.secrets) {
    for (const std::string& entry : secret.hosts) {
      const auto to = secret.skill.empty() ? destination_of_entry(entry) : std::nullopt;
      if (to)
        text +=
            fmt::format(git_login, to->name(), "$" + secret.name) + fmt::format(git_over_https, to->name(), to->host);
    }
  }
  return text;
}

struct MirrorLogins {
  std::string npm;
  std::string netrc;  ///< For pip, uv and Go.
};

/// A secret that is bound to a mirror is its token or password.
MirrorLogins mirror_logins(const NetworkAccess& access, const Registries& registries) {
  MirrorLogins logins;
  for (const std::string& host : registries.hosts) {
    const auto to = destination_of_entry(host);
    if (!to) continue;
    std::vector<const Secret*> bound = access.secrets_for(*to);
    std::erase_if(bound, [](const Secret* secret) { return !secret->skill.empty(); });
    if (bound.empty()) continue;
    const auto user = registries.users.find(host);
    const std::string stand_in = bound.front()->stand_in();
    logins.npm += fmt::format("//{}/:_authToken={}\n", host, stand_in);
    logins.netrc += fmt::format("machine {} login {} password {}\n", to->host,
                                user == registries.users.end() ? "__token__" : user->second, stand_in);
  }
  return logins;
}

}  // namespace

Environment host_environment(const config::Snapshot& config) {
  Environment environment{{"HOME", config.paths.home}};
  for (const auto names : {plain_variables, host_variables}) copy_variables(environment, config.environment, names);
  return environment;
}

Environment client_environment(const config::Snapshot& config) {
  Environment environment = host_environment(config);
  copy_variables(environment, config.environment, client_variables);
  return environment;
}

Environment system_path(const config::Snapshot& config) {
  return {{"PATH",
           search_path_within(system_layout(false), config::variable(config.environment, "PATH"), config.paths.home)}};
}

void drop_local_variables(Environment& environment) {
  for (const std::string_view name : split(local_variables, ' ')) environment.erase(std::string(name));
}

/// The home folder cannot be written, so tools are pointed at the agent's cache, which outlasts the workbench.
Environment sandbox_environment(const config::Snapshot& config, const permissions::AgentScratch& scratch,
                                const SandboxLayout& layout, bool own_certificates) {
  const fs::path& home = config.paths.home;
  const fs::path cache = sandbox_can_remap ? home / ".cache" : scratch.cache();
  Environment environment{
      {"HOME", home},
      {"PATH", search_path_within(layout, config::variable(config.environment, "PATH"), home)},
      {"TMPDIR", sandbox_can_remap ? "/tmp" : scratch.temporary()},
      {"GIT_CONFIG_GLOBAL", scratch.settings() / "gitconfig"},
      {"NPM_CONFIG_USERCONFIG", scratch.settings() / "npmrc"},
      {"NETRC", scratch.settings() / "netrc"},
      {"XDG_CACHE_HOME", cache},
      {"XDG_CONFIG_HOME", cache / "config"},
      {"XDG_STATE_HOME", cache / "state"},
      {"npm_config_cache", cache / "npm"},
      // Where its check cannot get through, a model reads the refusal as a fault of the command.
      {"npm_config_update_notifier", "false"},
      {"CARGO_HOME", cache / "cargo"},
      {"GOPATH", cache / "go"},
      {"GRADLE_USER_HOME", cache / "gradle"},
  };
  copy_variables(environment, config.environment, plain_variables);
  if (!own_certificates) return environment;
  for (const std::string_view name : split(bundle_variables, ' '))
    environment[std::string(name)] = scratch.settings() / "all.pem";
  environment["NODE_EXTRA_CA_CERTS"] = scratch.settings() / "added.pem";
  return environment;
}

SettingsFiles settings_files(std::string_view identity, const NetworkAccess& access, const Registries& registries,
                             const net::Relay::Certificates& certificates) {
  const MirrorLogins logins = mirror_logins(access, registries);
  return {{"gitconfig", git_settings(identity, access)},
          {"npmrc", registries.npm_settings + logins.npm},
          {"netrc", logins.netrc},
          {"cargo.toml", registries.cargo_settings},
          {"added.pem", certificates.added},
          {"all.pem", certificates.all}};
}

Result<> write_settings(const permissions::AgentScratch& scratch, const SettingsFiles& files) {
  for (const fs::path& folder : {scratch.temporary(), scratch.cache(), scratch.output(), scratch.settings()}) {
    if (Result<> made = make_private_folder(folder); !made) return made;
  }
  // Each run of the gateway writes them anew, so they are not synced.
  const fs::path draft = scratch.settings() / ".draft";
  for (const auto& [name, content] : files) {
    if (!(std::ofstream(draft) << content << std::flush) ||
        std::rename(draft.c_str(), (scratch.settings() / name).c_str()) != 0)
      return system_failure(scratch.settings() / name);
  }
  // Cargo takes its sources from no variable, and from no file but the one in its own folder.
  constexpr std::string_view ours = "# From your own cargo settings.\n";
  const std::string& cargo = files.at("cargo.toml");
  if (cargo.empty() && !read_beneath(scratch.cache(), "cargo/config.toml", 1 << 20).value_or("").starts_with(ours))
    return {};
  return write_beneath(scratch.cache(), "cargo/config.toml", std::string(ours) + cargo);
}

}  // namespace crewd::workbench
