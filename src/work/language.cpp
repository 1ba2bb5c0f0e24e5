#include "crewd/work/language.hpp"

#include <algorithm>

namespace crewd::work {

chat::Language language_of(store::Database& db, Id id) {
  std::vector<Work> asked = requests_behind(db, id);
  std::ranges::sort(asked, {}, &Work::id);
  const Work top = asked.empty() ? find(db, id).value_or(Work{}) : asked.front();
  const auto spoken = chat::language_at(db, top.thread);
  return spoken ? *spoken : chat::language_of(title_of(db, top.id));
}

}  // namespace crewd::work
