#include "crewd/crew/search.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>

#include "crewd/base/text.hpp"
#include "crewd/store/search.hpp"

namespace crewd::crew {
namespace {

constexpr int most_tasks_searched = 10'000;
constexpr std::size_t most_search_words = 16;
constexpr std::size_t most_search_bytes = 500;
/// Each may cost a question to the platform.
constexpr std::size_t most_matches_checked = 200;

struct TaskMatch {
  std::int64_t id = 0;
  std::bitset<most_search_words> words;
  double weight = 0;
};

/// Latest first.
std::vector<TaskMatch> tasks_with_any(store::Database& db, const std::vector<std::string>& words) {
  store::Rows rows = db.query(R"(
    SELECT task.id, lower(printf('%s %s %s %s %.8000s', task.tid, task.agent, task.title, task.objective, entry.text))
    FROM (SELECT * FROM crew_tasks UNION ALL SELECT * FROM other_tasks ORDER BY id DESC LIMIT ?) AS task
    LEFT JOIN crew_entries AS entry ON entry.id = task.closeout)",
                              {most_tasks_searched});
  std::vector<TaskMatch> matches;
  while (const auto row = rows.next<std::tuple<std::int64_t, std::string>>()) {
    const auto& [id, text] = *row;
    TaskMatch match{.id = id};
    for (std::size_t i = 0; i < words.size(); ++i) match.words[i] = text.contains(words[i]);
    if (match.words.any()) matches.push_back(match);
  }
  return matches;
}

void sort_by_rarity(std::vector<TaskMatch>& matches) {
  for (std::size_t i = 0; i < most_search_words; ++i) {
    const auto uses = std::ranges::count_if(matches, [&](const TaskMatch& match) { return match.words[i]; });
    if (uses == 0) continue;
    const double weight = std::log(1 + (static_cast<double>(matches.size()) / static_cast<double>(uses)));
    for (TaskMatch& match : matches) match.weight += match.words[i] ? weight : 0;
  }
  std::ranges::sort(matches, std::greater(), [](const TaskMatch& match) { return std::pair(match.weight, match.id); });
}

}  // namespace

std::vector<FoundTask> search_tasks(store::Database& db, std::string_view query, std::size_t limit,
                                    const TaskCheck& may_see) {
  std::vector<std::string> words = store::search_words(head(query, most_search_bytes));
  words.resize(std::min(words.size(), most_search_words));
  std::vector<TaskMatch> matches = tasks_with_any(db, words);
  sort_by_rarity(matches);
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

}  // namespace crewd::crew
