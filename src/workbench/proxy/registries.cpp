#include "registries.hpp"

#include <algorithm>
#include <map>

#include "crewd/base/process.hpp"
#include "crewd/base/text.hpp"
#include "crewd/net/relay.hpp"
#include "crewd/net/url.hpp"

namespace crewd::workbench {
namespace {

constexpr std::size_t largest_settings = std::size_t{1} << 20;

/// "section.key" or "key". It reads INI, and as much of TOML as has one plain value to a line.
using Settings = std::map<std::string, std::string, std::less<>>;

std::string_view unquoted(std::string_view value) {
  if (!value.starts_with('"') && !value.starts_with('\'')) return value;
  return value.substr(1, value.find(value.front(), 1) - 1);
}

/// Later files override earlier ones.
Settings read_settings(std::initializer_list<fs::path> files) {
  Settings settings;
  for (const fs::path& file : files) {
    const std::string text = as_text(read_file(file, largest_settings).value_or("")).value_or("");
    std::string section;
    std::string* last = nullptr;
    for (const std::string_view written : lines(text)) {
      const std::string_view line = trim(written);
      const std::size_t equals = line.find('=');
      if (line.starts_with('#') || line.starts_with(';')) continue;
      if (line.starts_with('[')) {
        section = replace_all(line.substr(0, line.find(']')), "[", "") + ".";
      } else if (last && line.starts_with("http") && line.contains("://") && line.find("://") < equals) {
        last->append(" ").append(line);
      } else if (equals != std::string_view::npos) {
        last =
            &(settings[section + std::string(trim(line.substr(0, equals)))] = unquoted(trim(line.substr(equals + 1))));
      }
    }
  }
  return settings;
}

std::string without_login(std::string_view url) {
  const std::size_t start = url.find("://");
  if (start == std::string_view::npos) return std::string(url);
  const std::size_t at = url.substr(0, url.find('/', start + 3)).rfind('@');
  return at == std::string_view::npos || at < start ? std::string(url)
                                                    : std::string(url.substr(0, start + 3)).append(url.substr(at + 1));
}

/// Takes a list of URLs, and gives it back without their logins. A signpost lies at `page` beneath each.
std::string add_urls(Registries& found, std::string_view urls, const char* page, const char* mark) {
  std::vector<std::string> kept;
  for (const std::string_view written : split(urls, ' ')) {
    if (written.empty()) continue;
    const std::string& url = kept.emplace_back(without_login(written));
    const auto to = net::destination_of(url.substr(url.starts_with("sparse+") ? 7 : 0));
    if (!to) continue;
    found.hosts.push_back(to->name());
    if (url != written) {
      const std::string_view login = written.substr(written.find("://") + 3, written.size() - url.size() - 1);
      // With no password, the name is itself a token.
      if (login.contains(':')) found.users[to->name()] = net::url_decode(login.substr(0, login.find(':')));
    }
    if (page)
      found.signposts.push_back(
          {fmt::format("{}{}{}", url.substr(url.find("http")), url.ends_with('/') ? "" : "/", page), mark});
  }
  return join(kept, " ");
}

/// Debian has pip only inside a venv, unless it is installed apart.
constexpr const char* ask_pip =
    R"(venv_pip() { d=$(mktemp -d) && python3 -m venv "$d" && "$d/bin/pip" "$@"; rm -rf "$d"; }
  { python3 -m pip download --help || uv pip install --help || venv_pip download --help; } |
  grep -e 'Package Index (default' -e 'package index (by default')";
/// No command of cargo's prints it.
constexpr const char* ask_cargo =
    R"sh(grep -aoE 'sparse\+https://[a-z0-9.-]+/' "$(rustup which cargo || command -v cargo)")sh";

class RegistryReader {
 public:
  RegistryReader(const fs::path& home, const Environment& environment)
      : home_(home), environment_(environment), settings_(variable("XDG_CONFIG_HOME", home / ".config")) {}

  Registries read() && {
    read_npm();
    read_python();
    read_cargo();
    read_go();
    ask({"gem sources"});
    return std::move(found_);
  }

 private:
  [[nodiscard]] std::string variable(const std::string& name, const std::string& otherwise = {}) const {
    const auto found = environment_.find(name);
    return found == environment_.end() || found->second.empty() ? otherwise : found->second;
  }

  std::string add_hosts(std::string_view urls, const char* page = nullptr, const char* mark = "") {
    return add_urls(found_, urls, page, mark);
  }

  void ask(Registries::Question question) { found_.questions.push_back(std::move(question)); }

  void pass_on(const char* name, std::string value) {
    if (!value.empty()) found_.variables[name] = std::move(value);
  }

  void read_npm() {
    std::error_code ignored;
    const fs::path prefix =
        fs::weakly_canonical(find_program("node", environment_), ignored).parent_path().parent_path();
    Settings npm =
        read_settings({"/etc/npmrc", "/" / prefix / "etc/npmrc", variable("NPM_CONFIG_USERCONFIG", home_ / ".npmrc")});
    npm["registry"] = variable("npm_config_registry", variable("NPM_CONFIG_REGISTRY", npm["registry"]));
    if (npm.contains("cafile")) found_.authorities.push_back(npm["cafile"]);
    if (npm["registry"].empty()) ask({"npm config get registry --no-update-notifier"});
    for (const auto& [key, url] : npm) {
      if (!url.empty() && (key == "registry" || (key.starts_with('@') && key.ends_with(":registry"))))
        found_.npm_settings += fmt::format("{}={}\n", key, add_hosts(url, "npm/latest", "\"tarball\""));
    }
  }

  void read_python() {
    Settings pip =
        read_settings({"/etc/xdg/pip/pip.conf", "/etc/pip.conf", home_ / ".pip/pip.conf", settings_ / "pip/pip.conf",
                       home_ / "Library/Application Support/pip/pip.conf", variable("PIP_CONFIG_FILE")});
    const auto setting = [&](const std::string& key) {
      std::string value;
      for (const char* section : {"global.", "install."}) {
        for (const std::string& name : {key, replace_all(key, "-", "_")}) {
          if (pip.contains(section + name)) value = pip[section + name];
        }
      }
      return variable("PIP_" + upper(replace_all(key, "-", "_")), value);
    };
    const std::string index = add_hosts(setting("index-url"), "pip/", "href=");
    if (index.empty()) ask({ask_pip, "pip/", "href="});
    if (std::string file = setting("cert"); !file.empty()) found_.authorities.push_back(std::move(file));
    pass_on("PIP_INDEX_URL", index);
    pass_on("PIP_EXTRA_INDEX_URL", add_hosts(setting("extra-index-url"), "pip/", "href="));
    pass_on("PIP_TRUSTED_HOST", setting("trusted-host"));

    Settings uv = read_settings({"/etc/uv/uv.toml", settings_ / "uv/uv.toml"});
    const std::string own =
        variable("UV_DEFAULT_INDEX",
                 variable("UV_INDEX_URL", uv["index.default"].starts_with("true") ? uv["index.url"] : uv["index-url"]));
    pass_on("UV_DEFAULT_INDEX", own.empty() ? index : add_hosts(own, "pip/", "href="));
  }

  void read_cargo() {
    const fs::path folder = variable("CARGO_HOME", home_ / ".cargo");
    const Settings cargo = read_settings({folder / "config.toml", folder / "config"});
    if (!cargo.contains("source.crates-io.replace-with")) ask({ask_cargo, "config.json", "\"dl\""});
    for (const auto& [key, value] : cargo) {
      // Without it, cargo takes no token from a variable for a registry that always wants one.
      if (key.starts_with("registries.")) pass_on("CARGO_REGISTRY_GLOBAL_CREDENTIAL_PROVIDERS", "cargo:token");
      const bool is_address = (key.starts_with("source.") && key.ends_with(".registry")) ||
                              (key.starts_with("registries.") && key.ends_with(".index"));
      if (is_address || (key.starts_with("source.") && key.ends_with(".replace-with")))
        found_.cargo_settings +=
            fmt::format("{} = '{}'\n", key, is_address ? add_hosts(value, "config.json", "\"dl\"") : value);
    }
  }

  void read_go() {
    Settings go =
        read_settings({settings_ / "go/env", home_ / "Library/Application Support/go/env", variable("GOENV")});
    for (const char* name : {"GOSUMDB", "GONOSUMDB", "GONOPROXY", "GOPRIVATE", "GOINSECURE"})
      pass_on(name, variable(name, go[name]));
    const std::string proxies =
        add_hosts(replace_all(replace_all(variable("GOPROXY", go["GOPROXY"]), ",", " "), "|", " "));
    pass_on("GOPROXY", replace_all(proxies, " ", ","));
    if (proxies.empty()) ask({"go env GOPROXY"});
    // "name+key url"
    const std::string checksums = variable("GOSUMDB", go["GOSUMDB"]);
    if (checksums.empty()) {
      ask({"go env GOSUMDB | sed 's|^|https://|'"});
    } else if (checksums != "off") {
      add_hosts(checksums.contains(' ') ? checksums : "https://" + checksums.substr(0, checksums.find('+')));
    }
  }

  const fs::path& home_;
  const Environment& environment_;
  fs::path settings_;
  Registries found_;
};

}  // namespace

Registries read_registries(const fs::path& home, const Environment& environment) {
  return RegistryReader(home, environment).read();
}

void add_answer(Registries& registries, const Registries::Question& question, std::string_view answer) {
  for (auto at = answer.find("https://"); at != std::string_view::npos; at = answer.find("https://", at + 1))
    add_urls(registries, answer.substr(at, answer.find_first_of(" \r\n,|)>", at) - at), question.page, question.mark);
}

std::string host_on_signpost(std::string_view page, std::string_view mark) {
  const std::size_t found = page.find(mark);
  if (found == std::string_view::npos) return {};
  page.remove_prefix(std::min(page.find_first_not_of("\"': \r\n", found + mark.size()), page.size()));
  const std::size_t host = page.find("://");
  if (host > std::string_view("https").size()) return {};
  const auto to = net::destination_of(page.substr(0, page.find_first_of("/\"'", host + 3)));
  return to ? to->name() : "";
}

}  // namespace crewd::workbench
