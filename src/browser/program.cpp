#include "crewd/browser/program.hpp"

#include "crewd/base/text.hpp"
#include "crewd/config/web_tools.hpp"
#include "crewd/workbench/layout.hpp"

namespace crewd::browser {
namespace {

/// Ubuntu's chromium-browser comes last: it may only lead to a snap, which starts in no sandbox.
constexpr std::string_view usual_names =
    "chromium google-chrome google-chrome-stable brave-browser microsoft-edge chromium-browser";

constexpr std::string_view common_flags =
    "--remote-debugging-pipe --no-startup-window --no-first-run --no-default-browser-check --password-store=basic "
    "--use-mock-keychain --disable-background-networking --disable-component-update --disable-sync --disable-breakpad "
    "--disable-extensions --disable-features=Translate,OptimizationHints,AutofillServerCommunication,MediaRouter,"
    "HttpsUpgrades,BackForwardCache,PaintHolding,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup";

/// The proxy ends all TLS and checks the real certificates, so the browser only ever meets its own and a dev server's.
/// Left to itself, Chromium would take link-local addresses past the proxy too.
constexpr std::string_view workbench_flags =
    "--headless --disable-gpu --disable-dev-shm-usage --mute-audio --hide-scrollbars --disable-quic "
    "--disable-background-timer-throttling --disable-renderer-backgrounding --ignore-certificate-errors "
    "--webrtc-ip-handling-policy=disable_non_proxied_udp "
    "--proxy-bypass-list=<-loopback>;localhost;*.localhost;127.0.0.0/8;[::1];0.0.0.0";

}  // namespace

fs::path find_browser(const config::Snapshot& config) {
  const workbench::SandboxLayout shown = workbench::system_layout(false);
  const std::string& named = config.web_tools->browser.program;
  const Environment path{
      {"PATH", workbench::search_path_within(shown, config::variable(config.environment, "PATH"), config.paths.home)}};
  for (const std::string_view name : named.empty() ? split(usual_names, ' ') : std::vector<std::string_view>{named}) {
    std::error_code absent;
    fs::path found = find_program(std::string(name), path);
    const fs::path real = fs::canonical(found, absent);
    const auto holds_it = [&](const workbench::Mount& mount) { return permissions::is_within(real, mount.path); };
    if (!absent && std::ranges::any_of(shown, holds_it)) return found;
  }
  return {};
}

/// The program is looked for where it runs, which may be another machine. As root, Chromium has no sandbox to offer.
/// It puts a socket in TMPDIR, whose full path could be too long for one.
std::string launch_script() {
  return fmt::format(R"sh(program=$1; shift
for name in {}; do [ -n "$program" ] || program=$(command -v "$name"); done
[ "$(id -u)" != 0 ] || set -- --no-sandbox "$@"
[ -z "$BROWSER_PROXY" ] || set -- "$@" "--proxy-server=$BROWSER_PROXY"
folder=$(mktemp -d) && cd "$folder" || exit
TMPDIR=. "${{program:-chromium}}" "$@" "--user-data-dir=$folder" 3<&0 4>&1 </dev/null >"$folder/said" 2>&1
printf '\0'; grep -E 'FATAL|sandbox|isplay' "$folder/said" || tail -n 3 "$folder/said"
rm -rf "$folder")sh",
                     usual_names);
}

std::vector<std::string> launch_arguments(const config::Snapshot& config, Window window) {
  const config::Browser& settings = config.web_tools->browser;
  std::vector<std::string> arguments{"browser", settings.program};
  for (const std::string_view flag : split(common_flags, ' ')) arguments.emplace_back(flag);
  if (!settings.own_sandbox) arguments.emplace_back("--no-sandbox");
  arguments.insert(arguments.end(), settings.arguments.begin(), settings.arguments.end());
  if (window == Window::shown) return arguments;
  for (const std::string_view flag : split(workbench_flags, ' ')) arguments.emplace_back(flag);
  return arguments;
}

std::string why_not_started(std::string_view last_words) {
  const bool own_sandbox = last_words.contains("sandbox") || last_words.contains("namespace");
  return fmt::format(
      "The browser did not start: {}{}", excerpt(last_words, 400),
      own_sandbox ? "\nWhere Chromium's own sandbox cannot start, an owner can set browser.noSandbox." : "");
}

}  // namespace crewd::browser
