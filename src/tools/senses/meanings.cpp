#include "crewd/tools/meanings.hpp"

#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/model/services.hpp"

namespace crewd::tools {
namespace {

constexpr std::size_t most_embedded_bytes = 1500;
constexpr std::size_t rows_embedded_at_once = 64;
constexpr std::size_t most_neighbours = 60;
constexpr Duration longest_query_embedding = 15s;
constexpr Duration longest_batch_embedding = 5min;
constexpr Duration longest_wait_for_vectors = 5s;
constexpr Duration rest_after_silence = 1min;

Result<std::vector<store::Neighbour>> read_nearest(const fs::path& database, std::string_view corpus,
                                                   std::span<const float> query) {
  CREWD_TRY(const auto& db, store::Database::open_foreign(database));
  return store::nearest(*db, corpus, query, most_neighbours);
}

}  // namespace

Task<Result<std::vector<model::Vector>, model::Fault>> Meanings::embed(const Embedder& embedder,
                                                                       std::vector<std::string> texts, Duration limit) {
  for (std::string& text : texts) text = std::string(head(mask_secrets(std::move(text)), most_embedded_bytes));
  const Duration began = clock_.awake();
  CREWD_CO_TRY(auto&& served, co_await model::embed(http_, embedder.model, texts, limit));
  co_await budgets_.charge(
      embedder.bill,
      {.took = clock_.awake() - began, .model = embedder.model.ref(), .usage = served.usage, .cost = served.cost});
  co_return std::move(served.value);
}

Task<> Meanings::fill(Embedder embedder, store::Corpus corpus, std::string version) {
  if (!store::has_vectors_of(writer_.db(), corpus, version))
    co_await writer_.commit([&](store::Transaction& tx) { store::start_vectors(tx, corpus, version); });
  for (std::size_t at_once = rows_embedded_at_once;;) {
    const auto rows = store::rows_without_vectors(writer_.db(), corpus, at_once);
    if (rows.empty()) co_return;
    if (budgets_.is_used_up(embedder.bill))
      co_return log::warn("{} is not all embedded yet, since a budget is used up.", corpus.name);
    std::vector<std::string> texts;
    for (const store::CorpusRow& row : rows) texts.push_back(row.text);
    auto vectors = co_await embed(embedder, std::move(texts), longest_batch_embedding);
    // Some vendors take only a few texts in a call. One that is refused alone is left to the search by words.
    const bool refused = !vectors && vectors.error().kind == model::Failure::rejected;
    if (refused && rows.size() > 1) {
      at_once = rows.size() / 2;
      continue;
    }
    if (refused) {
      vectors = std::vector<model::Vector>(1);
      at_once = rows_embedded_at_once;
    }
    if (!vectors) co_return log::warn("{} is not all embedded yet: {}", corpus.name, vectors.error().message);
    co_await writer_.commit([&](store::Transaction& tx) { store::store_vectors(tx, corpus, rows, *vectors); });
  }
}

Task<Meanings::Found> Meanings::search(const agent::Turn& turn, const config::MemorySearch& settings,
                                       store::Corpus corpus, std::string_view query) {
  if (!settings.embedder || trim(query).empty()) co_return Found{};
  const auto by_words = [](std::string_view why) {
    return Found{.caveat = fmt::format("Searched by words only: {}", why)};
  };
  const Embedder embedder{settings.embedder->resolve(*turn.config, *turn.agent()), budgets_.bill_for(turn)};
  Absence& absence = absences_[embedder.model.base_url];
  if (budgets_.is_used_up(embedder.bill)) co_return by_words("a budget is used up.");
  const Duration began = clock_.awake();
  if (began < absence.until) co_return by_words(absence.why);
  const auto wanted = co_await embed(embedder, {std::string(query)}, longest_query_embedding);
  if (!wanted) {
    log::warn("{} is searched by words only: {}", corpus.name, wanted.error().message);
    if (clock_.awake() - began > longest_wait_for_vectors)
      absence = {clock_.awake() + rest_after_silence, wanted.error().message};
    co_return by_words(wanted.error().message);
  }

  const std::string version = fmt::format("{}#{}", embedder.model.ref(), wanted->front().size());
  Job& filling = fillings_[corpus.name];
  if (!filling.running()) filling = scope_.spawn("embedding", fill(embedder, corpus, version));
  const Job awaited = filling;
  co_await race(awaited.join(), clock_.sleep(longest_wait_for_vectors));
  if (!store::has_vectors_of(writer_.db(), corpus, version))
    co_return by_words("the embedding model has just changed.");

  auto nearest =
      co_await offload([&] { return read_nearest(turn.config->paths.database(), corpus.name, wanted->front()); });
  if (!nearest) co_return by_words(nearest.error().message);
  std::erase_if(*nearest, [&](const store::Neighbour& one) { return one.similarity < settings.least_similarity; });
  const bool whole = store::rows_without_vectors(writer_.db(), corpus, 1).empty();
  co_return Found{std::move(*nearest), whole ? "" : "A part is not embedded yet, and was searched by words only."};
}

}  // namespace crewd::tools
