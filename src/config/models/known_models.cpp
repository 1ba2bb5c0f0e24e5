#include "known_models.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include "crewd/base/embedded.hpp"
#include "crewd/base/json.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/model_names.hpp"

#include "built_in.hpp"

namespace crewd::config {

std::span<const EmbeddedFile> embedded_models();
std::span<const EmbeddedFile> embedded_aliases();

namespace {

/// For each line of a sorted table whose first column is `key`, the other columns.
std::vector<std::string_view> catalog_lines(std::span<const EmbeddedFile> file, std::string_view key) {
  const std::string_view table = file.front().content;
  const std::string start = fmt::format("\n{}\t", key);
  std::vector<std::string_view> found;
  if (key.find_first_of("\t\n") != std::string_view::npos) return found;
  std::string_view rest = table.substr(std::min(table.find(start), table.size()));
  while (rest.starts_with(start)) {
    rest.remove_prefix(start.size());
    found.push_back(rest.substr(0, rest.find('\n')));
    rest.remove_prefix(found.back().size());
  }
  return found;
}

struct KnownModel {
  std::string_view provider;
  std::int64_t window = 0;
  std::int64_t output_limit = 0;
  std::string_view traits;
  std::string_view prices;
};

/// Its maker's row comes first.
std::vector<KnownModel> known_models(std::string_view name) {
  std::vector<KnownModel> rows;
  for (const std::string_view line : catalog_lines(embedded_models(), name)) {
    const std::vector<std::string_view> cells = split(line, '\t');
    rows.push_back(
        {cells.at(0), to_integer(cells.at(1)).value(), to_integer(cells.at(2)).value(), cells.at(3), cells.at(4)});
  }
  return rows;
}

/// The same for "Anthropic/Claude-Opus-4.6" and "claude-opus-4-6".
std::string lookup_name(std::string_view id) { return replace_all(lower(id.substr(id.rfind('/') + 1)), ".", "-"); }

/// Without a final date, or one of OpenRouter's suffixes that only choose among hosts.
std::string general_name(std::string name) {
  if (name.find_first_of("2:") == std::string::npos) return name;
  RE2::Replace(&name, R"(([-@]20\d\d-?\d\d-?\d\d|:nitro|:floor|:online|:exacto)$)", "");
  return name;
}

/// A provider of the user's own that points at a vendor's host is that vendor.
std::string_view catalog_provider(const Model& model) {
  for (const BuiltInProvider& row : built_in_providers()) {
    if (!row.base_url.starts_with("https://")) continue;
    const std::string_view origin = row.base_url.substr(0, row.base_url.find('/', std::size("https://")));
    if ((model.base_url + "/").starts_with(std::string(origin) + "/")) return row.id;
  }
  return model.provider;
}

/// The provider's own row, else another's. A name such as "auto" means something else to each provider.
std::optional<KnownModel> find_known_model(std::string_view provider, const std::string& name) {
  const std::vector<KnownModel> rows = known_models(name);
  if (const auto own = std::ranges::find(rows, provider, &KnownModel::provider); own != rows.end()) return *own;
  const bool is_specific = name.find_first_of("-0123456789") != std::string::npos;
  return is_specific && !rows.empty() ? std::optional(rows.front()) : std::nullopt;
}

/// "input,output,cache read,cache write", then "above,input,..." for each tier.
void apply_known_prices(std::string_view text, Model& model) {
  for (const std::string_view part : split(text, ' ')) {
    const auto numbers = parse_json_or_null(fmt::format("[{}]", part)).get<std::vector<double>>();
    const auto four = std::span(numbers).last<4>();
    const Prices prices{four[0], four[1], four[2], four[3]};
    if (numbers.size() == four.size()) {
      model.prices = prices;
    } else {
      model.tiers.push_back({static_cast<std::int64_t>(numbers.front()), prices});
    }
  }
  model.sources.prices = FactSource::catalog;
}

void apply_known_limits(const KnownModel& row, FactSource source, Model& model) {
  model.context_tokens = row.window;
  model.max_tokens = std::min(row.output_limit, usual_max_tokens);
  model.reasoning = row.traits.contains("reasoning");
  model.images = row.traits.contains("images");
  model.pdf = row.traits.contains("pdf");
  // The catalog lists only models that call tools.
  model.sources = {
      .context_tokens = source, .max_tokens = source, .reasoning = source, .inputs = source, .tools = source};
}

/// What a model can do in Ollama depends on the build that was pulled, so only the server can tell.
void assume_ollama_facts(Model& model) {
  model.context_tokens = usual_ollama_window;
  model.max_tokens = usual_ollama_window / 8;
  const bool in_cloud = model.id.ends_with("cloud") || model.base_url.contains("://ollama.com");
  if (!in_cloud) model.prices = Prices{};
}

}  // namespace

std::vector<std::string> catalog_names(std::string_view provider) {
  std::vector<std::string> names;
  for (const std::string_view line : lines(embedded_models().front().content)) {
    const std::vector<std::string_view> cells = split(line, '\t');
    if (cells.size() > 1 && cells[1] == provider) names.emplace_back(cells[0]);
  }
  return names;
}

void apply_known_facts(Model& model) {
  if (model.api == Api::rehearsal) {
    model.prices = Prices{};
    return;
  }
  if (model.api == Api::ollama) return assume_ollama_facts(model);
  const std::string_view provider = catalog_provider(model);
  const std::string name = lookup_name(model.id);
  std::optional<KnownModel> row = find_known_model(provider, name);
  if (!row) row = find_known_model(provider, general_name(name));
  if (!row) {
    if (const auto assumed = find_known_model(provider, "*")) apply_known_limits(*assumed, FactSource::assumed, model);
    return;
  }
  const std::int64_t assumed_output = model.max_tokens;
  apply_known_limits(*row, FactSource::catalog, model);
  const bool is_own = row->provider == provider;
  // A relay passes on the maker's price, or near enough. One reseller's price says nothing about another's.
  if (row->prices != "unknown" && (is_own || row->traits.contains("maker"))) apply_known_prices(row->prices, model);
  if (is_own || row->traits.contains("maker")) return;
  // OpenRouter reads a PDF on any model's behalf, and a short limit on replies is that of one of its hosts.
  model.pdf = false;
  if (model.max_tokens < assumed_output) {
    model.max_tokens = assumed_output;
    model.sources.max_tokens = FactSource::assumed;
  }
}

std::optional<std::string> known_alias(std::string_view name) {
  const std::vector<std::string_view> found = catalog_lines(embedded_aliases(), name);
  return found.empty() ? std::nullopt : std::optional<std::string>(found.front());
}

std::string normal_model_id(std::string_view provider, std::string_view id) {
  if (id.empty() || id.ends_with('*')) return std::string(id);
  std::optional<std::string> ref = known_alias(fmt::format("{}/{}", provider, lower(id)));
  if (!ref && !id.contains('/')) {
    if (const auto pattern = known_alias(fmt::format("{}/*", provider))) ref = replace_all(*pattern, "*", id);
  }
  return ref ? ref->substr(provider.size() + 1) : std::string(id);
}

}  // namespace crewd::config
