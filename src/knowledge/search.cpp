// Finding the lessons for a query, or for a new task.
#include "crewd/store/search.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "crewd/base/text.hpp"
#include "crewd/store/ranking.hpp"

#include "lesson_records.hpp"

namespace crewd::knowledge {
namespace {

/// Each term costs a search of the index, which is nothing while that is small.
constexpr std::size_t most_terms_in_large_index = 64;
constexpr std::int64_t large_index = 2000;
constexpr std::size_t most_request_bytes = 4000;
constexpr std::size_t lessons_for_a_task = 3;
/// Nobody has asked for these lessons, so the bar is above that of a search.
constexpr double least_similarity_to_task = 0.5;

/// Words of any request, and of the daemon's own hand-overs.
constexpr std::string_view empty_words =
    " a about after again all also always am an and any are as at be because been before but by can could d did do "
    "does don done for from get had has have he help here hi hello how i if in into is it its just let like ll m make "
    "may me more most must my need never new no not now of on one only or other our out over please re s she should so "
    "some t than thank thanks that the their them then there these they this those to too up us use ve very want was "
    "we "
    "were what when where which while who why will with without would you your a2a closeout objective task tid "
    "我们 你们 一个 一下 这个 那个 可以 需要 应该 不要 什么 怎么 如何 帮我 请你 请帮 时候 的时 进行 任务 目标 完成 ";

/// Chinese is searched by pairs of characters. A pair with one of these nearly always straddles two words.
constexpr std::string_view particles = "的了吗呢吧把我你他她它这那是也都";

bool is_empty_word(std::string_view term) {
  const auto parts = split(term.substr(1, term.size() - 2), ' ');
  if (std::ranges::any_of(parts, [](std::string_view part) { return particles.contains(part); })) return true;
  return empty_words.contains(fmt::format(" {} ", fmt::join(parts, "")));
}

/// Pairs of characters overlap, so there are about two for each word.
std::size_t count_words(const std::vector<std::string>& terms) {
  const auto pairs = std::ranges::count_if(terms, [](const std::string& term) { return term.contains(' '); });
  return terms.size() - static_cast<std::size_t>(pairs) / 2;
}

std::vector<store::Hit> rank_lessons(store::Database& db, std::vector<std::string> terms) {
  const std::int64_t last = db.integer("SELECT max(id) FROM crew_lessons");
  if (last > large_index) terms.resize(std::min(terms.size(), most_terms_in_large_index));
  const auto latest_matches = [&](std::string_view query, std::size_t limit) {
    return db.all<std::int64_t>("SELECT rowid FROM crew_lesson_words(?) ORDER BY rowid DESC LIMIT ?", {query, limit});
  };
  return store::rank(terms, last, latest_matches);
}

std::vector<Lesson> readable_by(store::Database& db, std::span<const store::Neighbour> by_meaning,
                                const std::vector<store::Hit>& hits, std::string_view reader, std::size_t limit) {
  std::vector<std::int64_t> ids;
  std::ranges::transform(hits, std::back_inserter(ids), &store::Hit::id);
  if (!by_meaning.empty()) ids = store::merge_rankings(by_meaning, ids);
  std::vector<Lesson> lessons;
  for (auto id = ids.begin(); id != ids.end() && lessons.size() < limit; ++id) {
    auto lesson = find_lesson(db, *id);
    if (lesson && (lesson->shared || reader.empty() || lesson->agent == reader)) lessons.push_back(std::move(*lesson));
  }
  return lessons;
}

}  // namespace

std::vector<Lesson> search_lessons(store::Database& db, std::string_view query, std::string_view reader, int limit,
                                   std::span<const store::Neighbour> by_meaning) {
  std::vector<std::string> terms = store::search_terms(query);
  if (!std::ranges::all_of(terms, is_empty_word)) std::erase_if(terms, is_empty_word);
  return readable_by(db, by_meaning, rank_lessons(db, std::move(terms)), reader, static_cast<std::size_t>(limit));
}

std::vector<Lesson> lessons_for_task(store::Database& db, std::string_view request, std::string_view reader,
                                     std::span<const store::Neighbour> by_meaning) {
  std::vector<std::string> terms = store::search_terms(head(request, most_request_bytes));
  std::erase_if(terms, is_empty_word);
  // The more words a request has, the more it shares with any lesson by chance.
  const std::size_t words = count_words(terms);
  const std::size_t needed = words <= 8 ? 2 : words <= 30 ? 3 : 4;
  if (terms.size() < needed) terms.clear();
  std::vector<store::Hit> hits = rank_lessons(db, std::move(terms));
  std::erase_if(hits, [&](const store::Hit& hit) { return hit.telling_terms < needed; });
  const bool is_close = !by_meaning.empty() && by_meaning.front().similarity >= least_similarity_to_task;
  const std::vector<Lesson> best =
      readable_by(db, by_meaning.first(is_close ? 1 : 0), hits, reader, 2 * lessons_for_a_task);
  std::vector<Lesson> lessons;
  for (const LessonKind kind : forms::lesson_kinds) {
    for (const Lesson& lesson : best) {
      if (lesson.kind == kind && lessons.size() < lessons_for_a_task) lessons.push_back(lesson);
    }
  }
  return lessons;
}

}  // namespace crewd::knowledge
