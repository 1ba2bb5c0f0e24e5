// tools.web, browser, and the plugins that hold a search provider's settings.
#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/config/web_tools.hpp"

#include "../sections.hpp"
#include "tool_lists.hpp"

namespace crewd::config {
namespace {

Reach read_reach(const Setting& policy) {
  Reach reach{.allowed_hosts = read_allowed(policy["allowedHostnames"]),
              .blocked_hosts = read_denied(policy.guard("blockedHostnames"))};
  policy["dangerouslyAllowPrivateNetwork"].read(reach.private_networks);
  policy["allowRfc2544BenchmarkRange"].read(reach.benchmark_range);
  policy["allowIpv6UniqueLocalRange"].read(reach.unique_local_range);
  return reach;
}

WebFetch read_web_fetch(const Setting& section) {
  WebFetch fetch{.enabled = section.guard("enabled").left_on(), .reach = read_reach(section["ssrfPolicy"])};
  if (const auto seconds = section["timeoutSeconds"].integer(1, 600)) fetch.timeout = *seconds * 1s;
  section["maxRedirects"].read(fetch.max_redirects, 0, 20);
  section["maxResponseBytes"].read(fetch.max_bytes, 32'000, 10'000'000);
  section["maxChars"].read(fetch.usual_chars, 100, 1'000'000);
  fetch.max_chars = std::max(fetch.max_chars, fetch.usual_chars);
  section["maxCharsCap"].read(fetch.max_chars, 100, 1'000'000);
  section["userAgent"].read(fetch.user_agent);
  return fetch;
}

/// It reaches what web_fetch does, unless it has a policy of its own. A host that either blocks is blocked.
Browser read_browser(const Setting& openclaw, const Reach& of_fetch) {
  const Setting section = openclaw["browser"];
  const Setting policy = section["ssrfPolicy"];
  Browser browser{.enabled = section.guard("enabled").left_on(),
                  .evaluates = section.guard("evaluateEnabled").left_on(),
                  .own_sandbox = !section["noSandbox"].flag().value_or(false),
                  .program = section["executablePath"].text().value_or(""),
                  .arguments = section["extraArgs"].texts(),
                  .reach = policy ? read_reach(policy) : of_fetch};
  browser.enabled &= openclaw["plugins"]["entries"]["browser"]["enabled"].left_on();
  if (policy) std::ranges::copy(of_fetch.blocked_hosts, std::back_inserter(browser.reach.blocked_hosts));
  if (const Setting headless = section["headless"]; headless.flag() == false)
    headless.warn("is not acted on: an agent's browser has no window. `crewd browser login` opens one to sign in.");
  if (const Setting url = section["cdpUrl"]; url.text())
    url.warn("is not acted on: crewd attaches to no running browser, and starts one in the agent's workbench.");
  return browser;
}

struct SearchVendor {
  WebSearch::Provider provider;
  std::string_view name;
  std::string_view plugin;
  std::string_view base_url;
  std::string_view variable;  ///< Holds its key, or with no `base_url`, its address.
  std::string_view model;
  bool only_if_named = false;  ///< Its key, if it needs one, may be there for another purpose.
};

constexpr auto search_vendors = [] {
  using enum WebSearch::Provider;
  return std::to_array<SearchVendor>({
      {brave, "brave", "brave", "https://api.search.brave.com", "BRAVE_API_KEY"},
      {searxng, "searxng", "searxng", "", "SEARXNG_BASE_URL"},
      {perplexity, "perplexity", "perplexity", "https://api.perplexity.ai", "PERPLEXITY_API_KEY"},
      {tavily, "tavily", "tavily", "https://api.tavily.com", "TAVILY_API_KEY"},
      {exa, "exa", "exa", "https://api.exa.ai", "EXA_API_KEY"},
      {duckduckgo, "duckduckgo", "duckduckgo", "https://html.duckduckgo.com", "", "", true},
      {gemini, "gemini", "google", "https://generativelanguage.googleapis.com/v1beta", "GEMINI_API_KEY",
       "gemini-3.6-flash", true},
      {grok, "grok", "xai", "https://api.x.ai/v1", "XAI_API_KEY", "grok-4.7", true},
      {sonar, "perplexity", "perplexity", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", "perplexity/sonar-pro",
       true},
  });
}();

/// Empty when it lacks its key or its address. Older files have a provider's settings under tools.web.search.
std::optional<WebSearch> read_search_vendor(const Sources& sources, const Setting& section,
                                            const Environment& environment, const SearchVendor& vendor) {
  using enum WebSearch::Provider;
  const Setting plugin = sources.openclaw["plugins"]["entries"][vendor.plugin];
  const Setting own = plugin["config"]["webSearch"].otherwise(section[vendor.name]);
  const std::string from_variable = vendor.variable.empty() ? "" : variable(environment, vendor.variable);
  const bool needs_key = !vendor.variable.empty() && !vendor.base_url.empty();
  WebSearch search{.provider = vendor.provider,
                   .base_url = own["baseUrl"].text().value_or(vendor.base_url.empty() ? from_variable
                                                                                      : std::string(vendor.base_url)),
                   .model = own["model"].text().value_or(std::string(vendor.model)),
                   .region = own["region"].text().value_or(""),
                   .safe_search = lower(own["safeSearch"].text().value_or(""))};
  Setting key = vendor.provider == brave ? own["apiKey"].otherwise(section["apiKey"]) : own["apiKey"];
  if (vendor.only_if_named && from_variable.empty())
    key = key.otherwise(sources.openclaw["models"]["providers"][vendor.plugin]["apiKey"]);
  if (needs_key) search.key = key ? sources.secrets.read(key).value_or("") : from_variable;
  if (vendor.provider == perplexity && search.key.starts_with("sk-or-")) return std::nullopt;
  if (vendor.provider == perplexity && !search.model.empty()) search.provider = sonar;
  while (search.base_url.ends_with('/')) search.base_url.pop_back();
  const bool ready = plugin["enabled"].left_on() && !search.base_url.empty() && (!needs_key || !search.key.empty());
  return ready ? std::optional(search) : std::nullopt;
}

/// The provider that is named, or else the first that is set up.
WebSearch read_search_provider(const Sources& sources, const Setting& section, const Environment& environment) {
  const std::string named = lower(trim(section["provider"].text().value_or("")));
  std::optional<WebSearch> chosen;
  std::string_view needed;
  for (const SearchVendor& vendor : search_vendors) {
    if (chosen || (named.empty() ? vendor.only_if_named : named != vendor.name)) continue;
    chosen = read_search_vendor(sources, section, environment, vendor);
    if (needed.empty()) needed = vendor.variable;
  }
  if (chosen || named.empty()) return chosen.value_or(WebSearch{});
  section["provider"].warn(fmt::format(
      "is not available, so web_search is not offered. {}",
      needed.empty()
          ? "crewd has brave, exa, gemini, grok, perplexity, searxng, tavily and duckduckgo, which needs no key."
          : fmt::format("It needs {}, and its plugin must not be turned off.", needed)));
  return {};
}

}  // namespace

void read_web_tools(const Sources& sources, Snapshot& snapshot) {
  const Setting web = sources.openclaw["tools"]["web"];
  WebTools tools{.fetch = read_web_fetch(web["fetch"])};
  tools.browser = read_browser(sources.openclaw, tools.fetch.reach);
  const Setting search = web["search"];
  tools.search = read_search_provider(sources, search, snapshot.environment);
  search["maxResults"].read(tools.search.results, 1, 10);
  if (const auto seconds = search["timeoutSeconds"].integer(1, 600)) tools.search.timeout = *seconds * 1s;
  if (!search.guard("enabled").left_on()) tools.search = {};
  snapshot.web_tools = std::make_shared<const WebTools>(std::move(tools));
}

}  // namespace crewd::config
