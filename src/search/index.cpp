#include "crewd/search/index.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/store/search.hpp"
#include "crewd/store/sweep.hpp"

namespace crewd::search {
namespace {

constexpr std::size_t bytes_per_batch = 48'000;
constexpr int rows_per_batch = 400;
/// As the tables are declared.
constexpr int longest_indexed_prefix = 4;
constexpr int most_misses = 300;

/// Has the tables search_<name> and search_<name>_waiting.
struct Source {
  std::string_view name;
  std::string_view text;  ///< A query for the text of the row ?1. It gives nothing for a row that is not to be found.
};

/// In the order of Kind.
constexpr auto sources = std::to_array<Source>({
    {"tasks", R"(SELECT printf('%s %s %s %s %s', tid, agent, title, objective,
                               (SELECT text FROM crew_entries WHERE id = closeout)) FROM crew_tasks WHERE id = ?1
                 UNION ALL SELECT printf('%s %s %s %s', tid, agent, title, objective) FROM other_tasks WHERE id = ?1)"},
    {"closeouts", "SELECT printf('%s %s', title, text) FROM crew_entries WHERE id = ?1 AND kind = 0"},
    {"lessons", R"(SELECT printf('%s %s %s %s %s', text, scope, counter_example, exception, source)
                   FROM crew_lessons WHERE id = ?1)"},
    {"messages", "SELECT text FROM messages WHERE sequence = ?1 AND NOT hidden"},
    {"transcripts",
     "SELECT text FROM transcript WHERE session = ?1 >> 32 AND position = ?1 & 0xFFFFFFFF AND role != 2"},
});

std::vector<std::int64_t> latest_waiting(store::Database& db, std::string_view name, std::int64_t limit) {
  return db.all<std::int64_t>(fmt::format("SELECT id FROM search_{}_waiting ORDER BY id DESC LIMIT ?", name), {limit});
}

/// `text` is a space and then store::indexed_words().
std::size_t first_missing(std::string_view text, std::span<const std::string> words) {
  const auto is_missing = [&](const std::string& word) { return !text.contains(" " + word); };
  return static_cast<std::size_t>(std::ranges::find_if(words, is_missing) - words.begin());
}

std::string indexed_prefix(std::string_view word) {
  std::size_t end = 0;
  for (int characters = 0; end < word.size(); ++end) {
    if ((word[end] & 0xC0) != 0x80 && ++characters > longest_indexed_prefix) break;
  }
  return std::string(word.substr(0, end));
}

/// FTS5 reads the rows of an indexed prefix only as far as they are wanted, but those of a longer one all at once,
/// which for a common word is slow. So a word is asked for in full only once it has proved much rarer than its prefix.
std::vector<std::int64_t> latest_indexed(store::Database& db, std::string_view name, std::span<const std::string> words,
                                         std::size_t limit) {
  const std::string sql = fmt::format(R"(SELECT rowid, ' ' || words FROM search_{0}(?)
      WHERE rowid NOT IN (SELECT id FROM search_{0}_waiting) ORDER BY rowid DESC)",
                                      name);
  std::vector<std::string> asked;
  std::ranges::transform(words, std::back_inserter(asked), indexed_prefix);
  for (;;) {
    std::vector<std::int64_t> ids;
    std::vector<int> misses(words.size());
    store::Rows rows = db.query(sql, {'"' + join(asked, R"("* ")") + R"("*)"});
    for (;;) {
      const auto row = ids.size() < limit ? rows.next<std::pair<std::int64_t, std::string>>() : std::nullopt;
      if (!row) return ids;
      const std::size_t missing = first_missing(row->second, words);
      if (missing == words.size()) {
        ids.push_back(row->first);
      } else if (++misses[missing] == most_misses && std::exchange(asked[missing], words[missing]) != words[missing]) {
        break;
      }
    }
  }
}

/// False when nothing was waiting.
bool index_batch(store::Transaction& tx, const Source& source) {
  std::vector<std::pair<std::int64_t, std::string>> batch;
  std::size_t bytes = 0;
  for (const std::int64_t id : latest_waiting(tx.db(), source.name, rows_per_batch)) {
    bytes += batch.emplace_back(id, tx.db().text(source.text, {id})).second.size();
    if (bytes >= bytes_per_batch) break;
  }
  if (batch.empty()) return false;
  tx.run(fmt::format("DELETE FROM search_{}_waiting WHERE id >= ?", source.name), {batch.back().first});
  // FTS5 writes a segment for each run of rising ids, and for each statement that may change several rows.
  std::ranges::reverse(batch);
  const std::string remove = fmt::format("DELETE FROM search_{} WHERE rowid = ?", source.name);
  const std::string add = fmt::format("INSERT INTO search_{} (rowid, words) VALUES (?, ?)", source.name);
  for (const auto& [id, text] : batch) tx.run(remove, {id});
  for (const auto& [id, text] : batch) {
    if (!text.empty()) tx.run(add, {id, store::indexed_words(text)});
  }
  return true;
}

}  // namespace

Finder::Finder(store::Database& db, Kind kind) : db_(db), name_(sources.at(std::to_underlying(kind)).name) {
  for (const std::int64_t id : latest_waiting(db, name_, most_waiting_read))
    waiting_.emplace_back(id, " " + store::indexed_words(db.text(sources.at(std::to_underlying(kind)).text, {id})));
  unsearched_ = db.integer(fmt::format("SELECT count(*) FROM search_{}_waiting", name_)) - std::ssize(waiting_);
}

std::vector<std::int64_t> Finder::latest(std::span<const std::string> words, std::size_t limit) const {
  if (words.empty()) return {};
  std::vector<std::int64_t> ids = latest_indexed(db_, name_, words, limit);
  for (const auto& [id, text] : waiting_) {
    if (first_missing(text, words) == words.size()) ids.push_back(id);
  }
  std::ranges::sort(ids, std::greater());
  ids.resize(std::min(ids.size(), limit));
  return ids;
}

bool is_behind(store::Database& db, std::int64_t rows) {
  return std::ranges::any_of(
      sources, [&](const Source& source) { return std::ssize(latest_waiting(db, source.name, rows + 1)) > rows; });
}

Task<bool> catch_up(store::Writer& writer, int batches) {
  for (; batches > 0 && is_behind(writer.db(), 0); --batches) {
    co_await writer.commit([](store::Transaction& tx) {
      std::ignore = std::ranges::any_of(sources, std::bind_front(index_batch, std::ref(tx)));
    });
  }
  co_return !is_behind(writer.db(), 0);
}

Task<> purge(store::Writer& writer) {
  while (!co_await catch_up(writer)) {
  }
  for (const store::TextTable& table : store::TextTable::all(writer.db())) {
    for (bool first = true, more = table.name().starts_with("search_"); more; first = false)
      co_await writer.commit([&](store::Transaction& tx) { more = table.merge_index(tx, first); });
  }
}

}  // namespace crewd::search
