// crewd browser
#include <set>

#include "crewd/base/text.hpp"
#include "crewd/browser/profile.hpp"
#include "crewd/terminal/read_config.hpp"

#include "../listing.hpp"

namespace crewd::cli {
namespace {

constexpr std::size_t largest_cookies_txt = std::size_t{8} << 20;

Result<fs::path> browser_profile(const config::Snapshot& config, const Call& call) {
  CREWD_TRY(const config::Agent* agent, config.named_agent(call.text("agent")));
  return browser::profile_of({config.paths, agent->id});
}

std::string site_of(const Json& cookie) {
  const std::string& domain = text_at(cookie, "domain");
  return domain.substr(domain.starts_with('.') ? 1 : 0);
}

/// Changes the profile, and says whose cookies it then holds.
Outcome change_cookies(const fs::path& profile, const Call& call,
                       const std::function<void(browser::Cookies&)>& change) {
  CREWD_TRY(const auto& cookies, browser::change_profile(profile, change));
  std::set<std::string> sites;
  for (const auto& [key, cookie] : cookies) sites.insert(site_of(cookie));
  print(
      fmt::format("The browser of {} has {}.\n", call.text("agent"),
                  sites.empty() ? "no cookies" : "cookies for " + join(std::vector(sites.begin(), sites.end()), ", ")));
  return {};
}

Outcome import_cookies(const fs::path& profile, const Call& call) {
  CREWD_TRY(const auto& text, read_file(call.text("--cookies"), largest_cookies_txt));
  Result<browser::Cookies> given = browser::read_cookies_txt(text);
  if (!given) return fail("{}: {}.", call.text("--cookies"), given.error().message);
  return change_cookies(profile, call, [&](browser::Cookies& kept) {
    given->merge(kept);
    kept = std::move(*given);
  });
}

Task<Outcome> browser_login(const Call& call) {
  CREWD_CO_TRY(const auto config, terminal::read_config(call));
  CREWD_CO_TRY(const auto& profile, browser_profile(*config, call));
  if (call.has("--cookies")) co_return import_cookies(profile, call);
  std::string url = call.has("url") ? call.text("url") : "about:blank";
  if (call.has("url") && !url.contains("://")) url.insert(0, "https://");
  print("Sign in to the sites that the agent may use as you, and then close the window.\n");
  if (const Result<> done = co_await browser::sign_in(*config, call.environment, profile, url); !done)
    co_return fail("{}\nOn a machine with no screen, give a cookies.txt with --cookies.", done.error().message);
  co_return change_cookies(profile, call, [](browser::Cookies&) {});
}

Outcome browser_logout(const Call& call) {
  CREWD_TRY(const auto config, terminal::read_config(call));
  CREWD_TRY(const auto& profile, browser_profile(*config, call));
  const std::string site = call.has("site") ? "." + lower(call.text("site")) : "";
  return change_cookies(profile, call, [&](browser::Cookies& kept) {
    std::erase_if(kept, [&](const auto& one) { return ("." + site_of(one.second)).ends_with(site); });
  });
}

}  // namespace

void add_browser_verbs(Verbs& verbs) {
  const Option agent{"agent", "The agent's id", Takes::text, true};
  verbs.push_back({"browser", "Sign an agent's browser in to sites, and out"});
  verbs.push_back({"browser login",
                   "Open a window with the agent's cookies, and keep those that signing in gives it",
                   {agent,
                    {"url", "The page to start at", Takes::text},
                    {"--cookies", "Open no window, and take the cookies from this cookies.txt", Takes::text}},
                   browser_login});
  verbs.push_back({"browser logout",
                   "Delete the agent's cookies",
                   {agent, {"site", "Only those of this domain and the names beneath it", Takes::text}},
                   browser_logout});
}

}  // namespace crewd::cli
