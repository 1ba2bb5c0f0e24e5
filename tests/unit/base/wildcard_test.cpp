#include "crewd/base/wildcard.hpp"

#include "support/catch.hpp"

namespace crewd {

TEST_CASE("a wildcard stands for any text, and the rest must match whole") {
  const auto [pattern, name, matches] = GENERATE(table<std::string, std::string, bool>({{"a*", "A", true},
                                                                                        {"*__*", "a__b", true},
                                                                                        {"a*b*c", "abxbc", true},
                                                                                        {"ab*ba", "aba", false},
                                                                                        {"a", "ab", false}}));
  CAPTURE(pattern, name);
  CHECK(matches_any_wildcard(std::vector{pattern}, name) == matches);
}

}  // namespace crewd
