#include "search_vendors.hpp"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"
#include "crewd/base/text.hpp"
#include "crewd/net/url.hpp"

#include "html.hpp"

namespace crewd::tools {
namespace {

using config::WebSearch;

std::string query_string(net::Fields fields) {
  std::erase_if(fields, [](const auto& field) { return field.second.empty(); });
  return net::form_encode(fields);
}

net::Request brave_request(const WebSearch& settings, const WebQuery& query) {
  std::string freshness = query.freshness.empty() ? "" : "p" + query.freshness.substr(0, 1);
  if (query.has_dates()) {
    freshness = fmt::format("{}to{}", query.after.empty() ? "1970-01-01" : query.after,
                            query.before.empty() ? iso_time(system_clock().now()).substr(0, 10) : query.before);
  }
  // Brave has codes of its own for these two.
  const std::string language = query.language == "zh" ? "zh-hans" : query.language == "ja" ? "jp" : query.language;
  return {.method = "GET",
          .url = settings.base_url + "/res/v1/web/search?" +
                 query_string({{"q", query.text},
                               {"count", std::to_string(query.count)},
                               {"country", query.country},
                               {"search_lang", language},
                               {"freshness", freshness},
                               {"text_decorations", "false"}}),
          .headers = {{"X-Subscription-Token", settings.key}}};
}

net::Request searxng_request(const WebSearch& settings, const WebQuery& query) {
  return {
      .method = "GET",
      .url =
          settings.base_url + "/search?" +
          query_string(
              {{"q", query.text}, {"format", "json"}, {"language", query.language}, {"time_range", query.freshness}})};
}

net::Request duckduckgo_request(const WebSearch& settings, const WebQuery& query) {
  const char* safety = settings.safe_search == "strict" ? "1" : settings.safe_search == "off" ? "-2" : "-1";
  return {
      .method = "GET",
      .url = settings.base_url + "/html?" +
             query_string(
                 {{"q", query.text}, {"kl", settings.region}, {"kp", safety}, {"df", query.freshness.substr(0, 1)}}),
      .headers = {{"User-Agent", config::WebFetch().user_agent}, {"Accept", "text/html"}}};
}

/// Members that are empty text are left out. The key goes as a bearer's, unless a header is named for it.
net::Request json_post(const WebSearch& settings, std::string_view path, Json body, const char* key_header = nullptr) {
  for (auto each = body.begin(); each != body.end();) each = *each == "" ? body.erase(each) : std::next(each);
  return {.url = settings.base_url + std::string(path),
          .headers = {key_header != nullptr ? net::Header{key_header, settings.key}
                                            : net::Header{"Authorization", "Bearer " + settings.key},
                      {"Content-Type", "application/json"}},
          .body = to_text(body)};
}

/// For a provider that has no filter by age.
std::string question_for(const WebQuery& query) {
  return query.freshness.empty() ? query.text : fmt::format("{} (from the last {})", query.text, query.freshness);
}

net::Request gemini_search_request(const WebSearch& settings, const WebQuery& query) {
  const Json content{{"parts", Json::array({Json{{"text", question_for(query)}}})}};
  return json_post(
      settings, fmt::format("/models/{}:generateContent", settings.model),
      {{"contents", Json::array({content})}, {"tools", Json::array({Json{{"google_search", Json::object()}}})}},
      "x-goog-api-key");
}

Json asked_of(const WebQuery& query) { return Json::array({Json{{"role", "user"}, {"content", question_for(query)}}}); }

net::Request grok_request(const WebSearch& settings, const WebQuery& query) {
  return json_post(
      settings, "/responses",
      {{"model", settings.model}, {"input", asked_of(query)}, {"tools", Json::array({Json{{"type", "web_search"}}})}});
}

net::Request sonar_request(const WebSearch& settings, const WebQuery& query) {
  const bool is_direct = net::host_of(settings.base_url) == "api.perplexity.ai";
  return json_post(settings, "/chat/completions",
                   {{"model", is_direct ? replace_all(settings.model, "perplexity/", "") : settings.model},
                    {"messages", asked_of(query)}});
}

net::Request perplexity_request(const WebSearch& settings, const WebQuery& query) {
  return json_post(settings, "/search",
                   {{"query", query.text},
                    {"max_results", query.count},
                    {"country", query.country},
                    {"search_recency_filter", query.freshness}});
}

net::Request tavily_request(const WebSearch& settings, const WebQuery& query) {
  return json_post(settings, "/search",
                   {{"query", query.text},
                    {"max_results", query.count},
                    {"time_range", query.freshness},
                    {"start_date", query.after},
                    {"end_date", query.before}});
}

net::Request exa_request(const WebSearch& settings, const WebQuery& query) {
  return json_post(
      settings, "/search",
      {{"query", question_for(query)}, {"numResults", query.count}, {"contents", {{"text", {{"maxCharacters", 800}}}}}},
      "x-api-key");
}

void add_hit(WebAnswer& answer, const Json& hit, std::string_view summary = "content") {
  if (answer.hits.size() == most_web_hits) return;
  WebHit found{text_at(hit, "title"), text_at(hit, hit.contains("uri") ? "uri" : "url"), text_at(hit, summary)};
  if (!found.url.empty() && std::ranges::count(answer.hits, found.url, &WebHit::url) == 0)
    answer.hits.push_back(std::move(found));
}

void take_web_results(WebAnswer& answer, const Json& json) {
  for (const Json& hit : array_at(member(json, "web"), "results")) add_hit(answer, hit, "description");
}

void take_results(WebAnswer& answer, const Json& json) {
  for (const Json& hit : array_at(json, "results"))
    add_hit(answer, hit, hit.contains("content") ? "content" : hit.contains("snippet") ? "snippet" : "text");
}

void take_candidates(WebAnswer& answer, const Json& json) {
  for (const Json& candidate : array_at(json, "candidates")) {
    for (const Json& part : array_at(member(candidate, "content"), "parts")) answer.prose += text_at(part, "text");
    for (const Json& chunk : array_at(member(candidate, "groundingMetadata"), "groundingChunks"))
      add_hit(answer, member(chunk, "web"));
  }
}

void take_output(WebAnswer& answer, const Json& json) {
  for (const Json& item : array_at(json, "output")) {
    for (const Json& part : array_at(item, "content")) {
      if (text_at(part, "type") == "output_text") answer.prose += text_at(part, "text");
      for (const Json& note : array_at(part, "annotations")) add_hit(answer, note);
    }
  }
}

void take_choices(WebAnswer& answer, const Json& json) {
  for (const Json& choice : array_at(json, "choices")) {
    answer.prose += text_at(member(choice, "message"), "content");
    for (const Json& note : array_at(member(choice, "message"), "annotations"))
      add_hit(answer, member(note, "url_citation"));
  }
  for (const std::string& url : texts_at(json, "citations")) add_hit(answer, {{"url", url}});
}

template <void (*take)(WebAnswer&, const Json&)>
Result<WebAnswer> read_json_answer(std::string_view body) {
  const Json json = parse_json_or_null(body);
  if (!json.is_object()) return fail("The search provider's answer is not JSON. An owner should check its baseUrl.");
  WebAnswer answer;
  take(answer, json);
  return answer;
}

/// DuckDuckGo has no API for results, so this reads its page for browsers without scripts.
Result<WebAnswer> read_duckduckgo(std::string_view page) {
  static constexpr std::string_view redirect = "uddg=";
  CREWD_TRY(const auto& elements,
            elements_of_class(page, std::to_array<std::string_view>({"result__a", "result__snippet"})));
  if (elements.empty() && (page.contains("anomaly") || page.contains("challenge-form")))
    return fail("DuckDuckGo took the search for a robot's. Try later, or have an owner set up a provider with a key.");
  WebAnswer answer;
  bool is_wanted = false;
  for (const PageElement& element : elements) {
    if (element.of_class == "result__snippet") {
      if (is_wanted) answer.hits.back().summary = element.text;
      continue;
    }
    std::string url = element.link;
    if (const std::size_t at = url.find(redirect); at != std::string::npos)
      url = net::url_decode(url.substr(at + redirect.size(), url.find('&', at) - at - redirect.size()));
    // Advertisements lead through its own host.
    is_wanted = url.starts_with("http") && !url.contains("duckduckgo.com/y.js");
    if (is_wanted) answer.hits.push_back({element.text, url});
  }
  return answer;
}

constexpr auto search_apis = [] {
  using enum WebSearch::Provider;
  return std::to_array<SearchApi>(
      {{brave, "Brave", true, brave_request, read_json_answer<take_web_results>},
       {searxng, "SearXNG", false, searxng_request, read_json_answer<take_results>},
       {duckduckgo, "DuckDuckGo", false, duckduckgo_request, read_duckduckgo},
       {gemini, "Gemini", false, gemini_search_request, read_json_answer<take_candidates>},
       {grok, "Grok", false, grok_request, read_json_answer<take_output>},
       {perplexity, "Perplexity", false, perplexity_request, read_json_answer<take_results>},
       {sonar, "Perplexity", false, sonar_request, read_json_answer<take_choices>},
       {tavily, "Tavily", true, tavily_request, read_json_answer<take_results>},
       {exa, "Exa", false, exa_request, read_json_answer<take_results>}});
}();

}  // namespace

const SearchApi& search_api_of(WebSearch::Provider provider) {
  return *std::ranges::find(search_apis, provider, &SearchApi::provider);
}

}  // namespace crewd::tools
