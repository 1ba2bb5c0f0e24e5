#include "web/series.hpp"

#include <algorithm>

#include "support/catch.hpp"

namespace crewd::web {

TEST_CASE("a metric keeps 1,000 series apart, and counts the rest together") {
  Family family("calls", Family::Kind::counter, "Calls.");
  for (int each = 1; each <= 1500; ++each) family.add({{"id", std::to_string(each)}});
  family.add({{"id", "1000"}});
  const std::string text = family.text();
  CHECK(std::ranges::count(text, '{') == 1000);
  CHECK(text.contains("\ncalls{id=\"1000\"} 2\n"));
  CHECK(text.contains("\ncalls 500\n"));
}

}  // namespace crewd::web
