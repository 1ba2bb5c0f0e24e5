#include "crewd/crew/search.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/search/index.hpp"
#include "crewd/store/ranking.hpp"
#include "crewd/store/search.hpp"

#include "records.hpp"

namespace crewd::crew {
namespace {

constexpr std::size_t most_search_bytes = 500;
/// Each may cost a question to the platform.
constexpr std::size_t most_matches_checked = 200;

/// Of a query that store::rank() has made.
std::vector<std::string> words_in(std::string_view query) {
  std::vector<std::string> words;
  for (const std::string_view word : split(query, ' ')) {
    if (word != "AND") words.emplace_back(word);
  }
  return words;
}

std::vector<store::Hit> rank_tasks(store::Database& db, std::string_view query) {
  std::vector<std::string> words = store::search_words(head(query, most_search_bytes));
  words.resize(std::min(words.size(), search::most_words));
  const search::Finder finder(db, search::Kind::task);
  return store::rank(words, next_task_id(db) - 1,
                     [&](std::string_view all, std::size_t limit) { return finder.latest(words_in(all), limit); });
}

}  // namespace

std::vector<FoundTask> search_tasks(store::Database& db, std::string_view query, std::size_t limit,
                                    const TaskCheck& may_see) {
  std::vector<store::Hit> matches = rank_tasks(db, query);
  matches.resize(std::min(matches.size(), most_matches_checked));
  std::vector<FoundTask> found;
  for (auto match = matches.begin(); match != matches.end() && found.size() < limit; ++match) {
    auto task = find_task(db, match->id);
    if (!task || !may_see(*task)) continue;
    auto closeout = find_closeout(db, task->closeout);
    found.push_back({std::move(*task), std::move(closeout)});
  }
  return found;
}

bool are_all_tasks_searched(store::Database& db) { return search::Finder(db, search::Kind::task).unsearched() == 0; }

std::optional<std::int64_t> task_cited_in(store::Database& db, std::string_view text) {
  constexpr std::string_view label = "TID:";
  const std::size_t found = text.rfind(label);
  if (found == std::string_view::npos) return std::nullopt;
  const std::string_view rest = trim(text.substr(found + label.size()));
  const auto tasks = tasks_with_tid(db, rest.substr(0, rest.find_first_of(" ,;.)")));
  return tasks.empty() ? std::nullopt : std::optional(tasks.front().id);
}

}  // namespace crewd::crew
