#include "crewd/store/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "crewd/base/text.hpp"

namespace crewd::store {
namespace {

/// Shared among a query's terms.
constexpr std::size_t most_postings = 6000;
constexpr std::size_t most_postings_of_one = 1500;
/// Enough for one term of a long query to fill a page of results.
constexpr std::size_t least_postings_of_one = 50;
/// A term in more than this share of the rows tells nothing, once there are enough of them to judge by.
constexpr double commonplace_share = 0.25;
constexpr double commonplace_from = 40;

}  // namespace

std::vector<Hit> rank(std::span<const std::string> terms, std::int64_t last, const LatestMatches& latest_matches) {
  if (terms.empty() || last == 0) return {};
  const std::size_t limit = std::clamp(most_postings / terms.size(), least_postings_of_one, most_postings_of_one);
  const auto total = static_cast<double>(last);

  std::unordered_map<std::int64_t, Hit> hits;
  Hit whole;
  std::vector<std::string> known;
  bool cut_short = false;
  for (const std::string& term : terms) {
    const auto ids = latest_matches(term, limit);
    if (ids.empty()) continue;
    known.push_back(term);
    cut_short = cut_short || ids.size() == limit;
    const double share =
        static_cast<double>(ids.size()) / (ids.size() < limit ? total : static_cast<double>(last - ids.back() + 1));
    const auto credit = [&, weight = std::log(1 + 1 / share)](Hit& hit) {
      hit.weight += weight;
      if (total < commonplace_from || share <= commonplace_share) ++hit.telling_terms;
    };
    credit(whole);
    for (const std::int64_t id : ids) credit(hits.try_emplace(id, id).first->second);
  }
  if (cut_short && known.size() > 1) {
    for (const std::int64_t id : latest_matches(join(known, " AND "), limit)) {
      whole.id = id;
      hits[id] = whole;
    }
  }

  std::vector<Hit> ranked;
  ranked.reserve(hits.size());
  for (const auto& [id, hit] : hits) ranked.push_back(hit);
  std::sort(ranked.begin(), ranked.end(), [](const Hit& left, const Hit& right) {
    return left.weight != right.weight ? left.weight > right.weight : left.id > right.id;
  });
  return ranked;
}

}  // namespace crewd::store
