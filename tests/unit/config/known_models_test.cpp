#include "config/models/known_models.hpp"

#include "crewd/base/embedded.hpp"
#include "crewd/base/text.hpp"

#include "support/catch.hpp"

namespace crewd::config {

std::span<const EmbeddedFile> embedded_models();

TEST_CASE("every row of the catalog is found under its own name") {
  int rows = 0;
  for (const std::string_view line : lines(embedded_models().front().content)) {
    if (line.empty() || line.starts_with('#') || line.starts_with('*')) continue;
    const auto cells = split(line, '\t');
    Model model{.provider = std::string(cells.at(1)), .id = upper(cells.at(0))};
    apply_known_facts(model);
    CAPTURE(line);
    REQUIRE(model.sources.context_tokens == FactSource::catalog);
    REQUIRE(model.context_tokens == to_integer(cells.at(2)));
    REQUIRE(model.max_tokens > 0);
    REQUIRE(model.prices.has_value() == (cells.at(5) != "unknown"));
    ++rows;
  }
  CHECK(rows > 100);
}

TEST_CASE("a model's facts carry over to other providers, and only its maker's price") {
  struct Row {
    const char* provider;
    const char* url;
    const char* id;
    FactSource window;
    bool priced;
  };
  const Row row = GENERATE(values<Row>({
      {"relay", "", "anthropic/claude-opus-4.6", FactSource::catalog, true},
      {"relay", "", "claude-opus-5@20260801", FactSource::catalog, true},
      {"relay", "", "claude-opus-5-mine", FactSource::assumed, false},
      {"relay", "", "gpt-oss-120b", FactSource::catalog, false},
      {"mine", "https://api.groq.com/openai/v1", "openai/gpt-oss-120b", FactSource::catalog, true},
      {"mine", "https://api.groq.com.example/v1", "openai/gpt-oss-120b", FactSource::catalog, false},
      {"openrouter", "", "openrouter/auto", FactSource::catalog, false},
      {"anthropic", "", "claude-of-tomorrow", FactSource::assumed, false},
  }));
  CAPTURE(row.provider, row.url, row.id);
  Model model{.provider = row.provider, .id = row.id, .base_url = row.url};
  apply_known_facts(model);
  CHECK(model.sources.context_tokens == row.window);
  CHECK(model.prices.has_value() == row.priced);
}

TEST_CASE("one reseller's short limit on replies does not bind another provider") {
  Model model{.provider = "moonshot", .id = "kimi-k2.5"};
  const std::int64_t assumed = model.max_tokens;
  apply_known_facts(model);
  CHECK(model.max_tokens >= assumed);
}

}  // namespace crewd::config
