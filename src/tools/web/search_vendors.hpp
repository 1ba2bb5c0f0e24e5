// Each search provider's request and answer. Safe on any thread.
#pragma once

#include <string>
#include <vector>

#include "crewd/config/web_tools.hpp"
#include "crewd/net/http.hpp"

namespace crewd::tools {

inline constexpr std::size_t most_web_hits = 10;

struct WebQuery {
  std::string text;
  std::size_t count = 0;
  std::string country;
  std::string language;
  std::string freshness;
  std::string after;
  std::string before;

  [[nodiscard]] bool has_dates() const { return !after.empty() || !before.empty(); }
};

struct WebHit {
  std::string title;
  std::string url;
  std::string summary;
};

struct WebAnswer {
  std::string prose;  ///< From a provider that answers, and gives the hits as its sources.
  std::vector<WebHit> hits;
};

struct SearchApi {
  config::WebSearch::Provider provider;
  std::string_view name;
  bool takes_dates;
  net::Request (*request)(const config::WebSearch&, const WebQuery&);
  Result<WebAnswer> (*read)(std::string_view body);  ///< It blocks.
};

[[nodiscard]] const SearchApi& search_api_of(config::WebSearch::Provider provider);

}  // namespace crewd::tools
