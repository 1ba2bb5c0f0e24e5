// tools.web and browser: fetching pages, searching and browsing.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/clock.hpp"

namespace crewd::config {

/// Where web_fetch, and a download that is redirected out of its platform, may go besides the public internet, and
/// where web_fetch may not. Host names are in lower case.
struct Reach {
  bool private_networks = false;
  /// 198.18.0.0/15 and fc00::/7, from which some proxies hand out stand-in addresses.
  bool benchmark_range = false;
  bool unique_local_range = false;
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> blocked_hosts;  ///< "*" stands for any text.
};

/// Whether `host` may be reached at this resolved address. Unless `reach` says otherwise, only public ones may.
[[nodiscard]] bool may_reach(const Reach& reach, std::string_view host, std::string_view address);
[[nodiscard]] bool is_blocked(const Reach& reach, std::string_view host);

/// "wiki." and "wiki" are one host to a Reach.
[[nodiscard]] std::string_view without_final_dots(std::string_view host);

struct WebFetch {
  bool enabled = true;
  Duration timeout = 30s;
  int max_redirects = 3;
  std::size_t max_bytes = 750'000;
  std::size_t usual_chars = 20'000;
  std::size_t max_chars = 20'000;
  std::string user_agent = "Mozilla/5.0 (compatible; crewd)";
  Reach reach;
};

struct WebSearch {
  enum class Provider { none, brave, searxng, duckduckgo, gemini, grok, perplexity, sonar, tavily, exa };
  Provider provider = Provider::none;
  std::string base_url;  ///< Without a final slash.
  std::string key;
  std::string model;  ///< Of a provider that answers in prose.
  std::string region;
  std::string safe_search;
  int results = 5;
  Duration timeout = 30s;
};

struct Browser {
  bool enabled = true;
  bool evaluates = true;
  bool own_sandbox = true;  ///< Chromium's, inside the workbench's.
  std::string program;      ///< Empty for the first of the usual names that is found.
  std::vector<std::string> arguments;
  Reach reach;
};

struct WebTools {
  WebFetch fetch;
  WebSearch search;
  Browser browser;
};

}  // namespace crewd::config
