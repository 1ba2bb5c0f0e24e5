// web_search, through Brave or SearXNG.
#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/net/url.hpp"
#include "crewd/tools/web.hpp"

#include "reach.hpp"

namespace crewd::tools {
namespace {

constexpr std::size_t max_search_answer = std::size_t{4} << 20;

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

Result<WebQuery> read_web_query(const Json& arguments, const config::WebSearch& settings) {
  WebQuery query{.text = std::string(trim(text_at(arguments, "query"))),
                 .count = static_cast<std::size_t>(
                     std::clamp<std::int64_t>(integer_at(arguments, "count", settings.results), 1, 10)),
                 .country = upper(text_at(arguments, "country")),
                 .language = lower(text_at(arguments, "language")),
                 .freshness = lower(text_at(arguments, "freshness")),
                 .after = text_at(arguments, "date_after"),
                 .before = text_at(arguments, "date_before")};
  if (query.text.empty()) return fail("web_search needs a query.");
  if (holds_known_secret(to_text(arguments)))
    return fail("The query holds one of the gateway's secrets, so it was not sent.");
  if (!contains_ignoring_case(std::to_array<std::string>({"", "day", "week", "month", "year"}), query.freshness))
    return fail("freshness must be day, week, month or year.");
  if (query.has_dates() && settings.provider == config::WebSearch::Provider::searxng)
    return fail("This search provider takes no dates. Use freshness.");
  return query;
}

std::string query_string(net::Fields fields) {
  std::erase_if(fields, [](const auto& field) { return field.second.empty(); });
  return net::form_encode(fields);
}

net::Request brave_request(const config::WebSearch& settings, const WebQuery& query) {
  std::string freshness = query.freshness.empty() ? "" : "p" + query.freshness.substr(0, 1);
  if (query.has_dates()) {
    freshness = fmt::format("{}to{}", query.after.empty() ? "1970-01-01" : query.after,
                            query.before.empty() ? iso_time(system_clock().now()).substr(0, 10) : query.before);
  }
  // Brave has codes of its own for these two.
  const std::string language = query.language == "zh" ? "zh-hans" : query.language == "ja" ? "jp" : query.language;
  return {.url = settings.base_url + "/res/v1/web/search?" +
                 query_string({{"q", query.text},
                               {"count", std::to_string(query.count)},
                               {"country", query.country},
                               {"search_lang", language},
                               {"freshness", freshness},
                               {"text_decorations", "false"}}),
          .headers = {{"X-Subscription-Token", settings.key}}};
}

net::Request searxng_request(const config::WebSearch& settings, const WebQuery& query) {
  return {
      .url =
          settings.base_url + "/search?" +
          query_string(
              {{"q", query.text}, {"format", "json"}, {"language", query.language}, {"time_range", query.freshness}})};
}

std::string search_refusal(bool brave, int status) {
  const char* advice = "";
  if (status == 429) {
    advice = " Its rate limit is reached; try again later.";
  } else if (brave && status / 100 == 4) {
    advice = " Check the arguments, or have an owner check the API key.";
  } else if (status == 403) {
    advice = " An owner must add json to search.formats in its settings.";
  }
  return fmt::format("{} answered HTTP {}.{}", brave ? "Brave" : "SearXNG", status, advice);
}

std::string list_hits(std::span<const Json> hits, std::size_t count, const char* summary_key) {
  std::vector<std::string> entries;
  for (const Json& hit : hits.first(std::min(count, hits.size()))) {
    entries.push_back(fmt::format("{}. {}\n{}\n{}", entries.size() + 1, excerpt(text_at(hit, "title"), 300),
                                  excerpt(text_at(hit, "url"), 2000), excerpt(text_at(hit, summary_key), 800)));
  }
  return entries.empty() ? "No results." : mark_untrusted(join(entries, "\n\n"));
}

class WebSearchTool final : public agent::Tool {
 public:
  explicit WebSearchTool(net::Client& http) : http_(http) {}

  [[nodiscard]] const model::ToolSpec& spec() const override { return spec_; }
  [[nodiscard]] bool offered(const agent::Turn& turn) const override {
    return turn.config->web_tools->search.provider != config::WebSearch::Provider::none;
  }
  [[nodiscard]] bool repeatable(const Json& /*arguments*/) const override { return true; }

  Task<agent::ToolResult> run(const agent::Call& call) override {
    co_return agent::ToolResult::of(co_await search(call.turn.config->web_tools->search, call.arguments));
  }

 private:
  Task<Result<std::string>> search(const config::WebSearch& settings, const Json& arguments) {
    CREWD_CO_TRY(const auto& query, read_web_query(arguments, settings));
    const bool brave = settings.provider == config::WebSearch::Provider::brave;
    net::Request request = brave ? brave_request(settings, query) : searxng_request(settings, query);
    request.method = "GET";
    request.headers.push_back({"Accept", "application/json"});
    request.timeout = request.idle_timeout = settings.timeout;
    request.max_body = max_search_answer;
    const auto response = co_await http_.send(std::move(request));
    if (!response) co_return fail("The search failed: {}", response.error().message);
    if (response->status != 200) co_return fail("{}", search_refusal(brave, response->status));
    const Json answer = parse_json_or_null(response->body);
    if (!answer.is_object())
      co_return fail("The search provider's answer is not JSON. An owner should check its baseUrl.");
    co_return list_hits(array_at(brave ? member(answer, "web") : answer, "results"), query.count,
                        brave ? "description" : "content");
  }

  net::Client& http_;
  model::ToolSpec spec_{
      "web_search", "Search the web.",
      R"({"type":"object","properties":{"query":{"type":"string"},"count":{"type":"integer"},"freshness":{"type":"string","enum":["day","week","month","year"]}},"required":["query"]})"};
};

}  // namespace

std::shared_ptr<agent::Tool> make_web_search(net::Client& http) { return std::make_shared<WebSearchTool>(http); }

}  // namespace crewd::tools
