// web_search
#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/async.hpp"
#include "crewd/base/text.hpp"
#include "crewd/tools/web.hpp"
#include "crewd/tools/web_reach.hpp"

#include "search_vendors.hpp"

namespace crewd::tools {
namespace {

constexpr std::size_t max_search_answer = std::size_t{4} << 20;
constexpr std::size_t longest_search_prose = 12'000;
/// Estimates of what a search with a key costs. Providers do not say.
constexpr double dollars_for_hits = 0.01;
constexpr double dollars_for_prose = 0.03;

Result<WebQuery> read_web_query(const Json& arguments, const config::WebSearch& settings) {
  WebQuery query{.text = std::string(trim(text_at(arguments, "query"))),
                 .count = static_cast<std::size_t>(
                     std::clamp<std::int64_t>(integer_at(arguments, "count", settings.results), 1, most_web_hits)),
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
  if (query.has_dates() && !search_api_of(settings.provider).takes_dates)
    return fail("This search provider takes no dates. Use freshness.");
  return query;
}

std::string search_refusal(const config::WebSearch& settings, int status) {
  const char* advice = "";
  if (status == 429 || status == 202) {
    advice = " Its rate limit is reached; try again later.";
  } else if (!settings.key.empty() && status / 100 == 4) {
    advice = " Check the arguments, or have an owner check the API key.";
  } else if (status == 403 && settings.provider == config::WebSearch::Provider::searxng) {
    advice = " An owner must add json to search.formats in its settings.";
  }
  return fmt::format("{} answered HTTP {}.{}", search_api_of(settings.provider).name, status, advice);
}

std::string list_hits(const WebAnswer& answer, std::size_t count) {
  std::vector<std::string> entries;
  for (const WebHit& hit : answer.hits) {
    if (entries.size() == count && answer.prose.empty()) break;
    entries.push_back(fmt::format("{}. {}\n{}\n{}", entries.size() + 1, excerpt(hit.title, 300), excerpt(hit.url, 2000),
                                  excerpt(hit.summary, 800)));
  }
  if (!answer.prose.empty()) entries.insert(entries.begin(), abridge(answer.prose, longest_search_prose));
  return entries.empty() ? "No results." : mark_untrusted(join(entries, "\n\n"));
}

class WebSearchTool final : public agent::Tool {
 public:
  WebSearchTool(net::Client& http, agent::Budgets& budgets) : http_(http), budgets_(budgets) {}

  [[nodiscard]] const model::ToolSpec& spec() const override { return spec_; }
  [[nodiscard]] bool offered(const agent::Turn& turn) const override {
    return turn.config->web_tools->search.provider != config::WebSearch::Provider::none;
  }
  [[nodiscard]] bool repeatable(const Json& /*arguments*/) const override { return true; }

  Task<agent::ToolResult> run(const agent::Call& call) override {
    co_return agent::ToolResult::of(co_await search(call.turn, call.arguments));
  }

 private:
  Task<Result<std::string>> search(const agent::Turn& turn, const Json& arguments) {
    const config::WebSearch& settings = turn.config->web_tools->search;
    CREWD_CO_TRY(const auto& query, read_web_query(arguments, settings));
    const SearchApi& api = search_api_of(settings.provider);
    net::Request request = api.request(settings, query);
    if (net::header(request.headers, "Accept").empty()) request.headers.push_back({"Accept", "application/json"});
    request.timeout = request.idle_timeout = settings.timeout;
    request.max_body = max_search_answer;
    const auto response = co_await http_.send(std::move(request));
    if (!response) co_return fail("The search failed: {}", response.error().message);
    if (response->status != 200) co_return fail("{}", search_refusal(settings, response->status));
    if (!settings.key.empty()) {
      const agent::ModelCall paid{.model = "web_search/" + lower(api.name),
                                  .cost = settings.model.empty() ? dollars_for_hits : dollars_for_prose};
      co_await budgets_.charge(budgets_.bill_for(turn), paid);
    }
    CREWD_CO_TRY(const auto& answer, co_await offload([&] { return api.read(response->body); }));
    co_return list_hits(answer, query.count);
  }

  net::Client& http_;
  agent::Budgets& budgets_;
  model::ToolSpec spec_{
      "web_search", "Search the web.",
      R"({"type":"object","properties":{"query":{"type":"string"},"count":{"type":"integer"},"freshness":{"type":"string","enum":["day","week","month","year"]}},"required":["query"]})"};
};

}  // namespace

std::shared_ptr<agent::Tool> make_web_search(net::Client& http, agent::Budgets& budgets) {
  return std::make_shared<WebSearchTool>(http, budgets);
}

}  // namespace crewd::tools
