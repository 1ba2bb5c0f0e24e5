// Whether agents have a browser, and whether it starts in a sandbox.
#include "crewd/browser/program.hpp"
#include "crewd/config/web_tools.hpp"
#include "crewd/setup/doctor.hpp"

namespace crewd::setup {

Findings check_browser(const config::Snapshot& config) {
  const config::Browser& settings = config.web_tools->browser;
  if (!settings.enabled) return {};
  if (const fs::path found = browser::find_browser(config); !found.empty())
    return {{.message = fmt::format("The browser tool runs {}.", found.string())}};
  if (settings.program.empty()) {
    return {
        {Finding::Level::note, "No Chromium or Chrome was found, so agents have no browser tool.",
         "Install one from a package that is no snap (`apt install chromium` on Debian), and restart the gateway."}};
  }
  return {
      {Finding::Level::warning,
       fmt::format("browser.executablePath, {}, is no program that a sandbox on this machine shows.", settings.program),
       "Name one under /usr or /opt. If it is in the agents' image or on their remote machine, all is well."}};
}

Task<Findings> check_browser_live(const config::Snapshot& config) {
  if (!config.web_tools->browser.enabled || browser::find_browser(config).empty()) co_return Findings();
  const Result<> shown = co_await browser::try_browser(config);
  if (shown) co_return Findings{{.message = "The browser starts in a sandbox."}};
  co_return Findings{{Finding::Level::error, shown.error().message, "Or set browser.enabled to false."}};
}

}  // namespace crewd::setup
