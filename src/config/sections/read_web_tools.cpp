// tools.web, and the plugins that hold a search provider's settings.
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

/// Chooses the provider that is named, or else the first that is set up.
void read_search_provider(const Sources& sources, const Setting& section, const Environment& environment,
                          WebSearch& search) {
  const Setting plugins = sources.openclaw["plugins"]["entries"];
  const Setting brave = plugins["brave"]["config"]["webSearch"];
  const Setting key = brave["apiKey"].otherwise(section["apiKey"]);
  const std::string brave_key = key ? sources.secrets.read(key).value_or("") : variable(environment, "BRAVE_API_KEY");
  const std::string brave_url = brave["baseUrl"].text().value_or("https://api.search.brave.com");
  const std::string searxng_url =
      plugins["searxng"]["config"]["webSearch"]["baseUrl"].text().value_or(variable(environment, "SEARXNG_BASE_URL"));
  const std::string named = lower(trim(section["provider"].text().value_or("")));
  const auto wanted = [&](const char* name) {
    return plugins[name]["enabled"].left_on() && (named.empty() || named == name);
  };
  if (wanted("brave") && !brave_key.empty()) {
    search = {.provider = WebSearch::Provider::brave, .base_url = brave_url, .key = brave_key};
  } else if (wanted("searxng") && !searxng_url.empty()) {
    search = {.provider = WebSearch::Provider::searxng, .base_url = searxng_url};
  } else if (!named.empty()) {
    section["provider"].warn(
        "is not available, so web_search is not offered. crewd has \"brave\", which needs BRAVE_API_KEY, and "
        "\"searxng\", which needs SEARXNG_BASE_URL.");
  }
  while (search.base_url.ends_with('/')) search.base_url.pop_back();
}

}  // namespace

void read_web_tools(const Sources& sources, Snapshot& snapshot) {
  const Setting web = sources.openclaw["tools"]["web"];
  WebTools tools{.fetch = read_web_fetch(web["fetch"])};
  const Setting search = web["search"];
  read_search_provider(sources, search, snapshot.environment, tools.search);
  search["maxResults"].read(tools.search.results, 1, 10);
  if (const auto seconds = search["timeoutSeconds"].integer(1, 600)) tools.search.timeout = *seconds * 1s;
  if (!search.guard("enabled").left_on()) tools.search = {};
  snapshot.web_tools = std::make_shared<const WebTools>(std::move(tools));
}

}  // namespace crewd::config
