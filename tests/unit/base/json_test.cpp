#include <random>

#include <nlohmann/json.hpp>

#include "crewd/base/json_reuse.hpp"

#include "support/catch.hpp"

namespace crewd {
namespace {

/// Documents with few keys, so that one often has part of another's shape. Now and then a byte is wrong.
class Documents {
 public:
  std::string next() {
    std::string text = value(3);
    if (below(4) == 0)
      text[below(text.size())] = pick({"\"", "\\", ",", "]", "}", "e", "-", " ", "\xFF", "\n"}).front();
    return text;
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  std::string pick(std::vector<std::string> choices) { return choices[below(choices.size())]; }

  std::string string() {
    std::string text = "\"";
    for (std::size_t left = below(3); left > 0; --left) {
      text += pick({"a", "a", "é😀", R"(\n\"\\\/)", R"(\u0000\u001f\u007f\u4e2d)", std::string(5000, 'x')});
    }
    return text + '"';
  }

  std::string value(int depth) {
    const std::size_t kind = below(depth > 0 ? 5 : 2);
    if (kind == 0) return string();
    if (kind == 1) {
      return pick({"null", "true", "false", "0", "-7", "0.1", "2.5e-7", "1.7976931348623157e308", "1e999",
                   "0.30000000000000004", "-9223372036854775808", "18446744073709551615", "18446744073709551616"});
    }
    std::string items;
    for (std::size_t left = below(4); left > 0; --left) {
      items += (kind == 2 ? "" : string() + ": ") + value(depth - 1) + (left > 1 ? "," : "");
    }
    return kind == 2 ? "[" + items + "] " : " {" + items + "}";
  }

  std::mt19937 random_{1};
};

TEST_CASE("JSON is read and written as the library of its values would, whatever was read before") {
  Documents documents;
  Json reused;
  for (int count = 0; count < 2000; ++count) {
    const std::string text = documents.next();
    CAPTURE(text);
    const Json expected = Json::parse(text, nullptr, false);
    REQUIRE(parse_json_into(text, reused).has_value() == !expected.is_discarded());
    REQUIRE(to_text(reused) == (expected.is_discarded() ? "null" : expected.dump()));
  }
}

TEST_CASE("what is not quite Unicode is mended in JSON") {
  CHECK(to_text(parse_json_or_null(R"(["\ud83d\ude00", "cut \ud83d", "\ude00"])")) == R"(["😀","cut �","�"])");
  CHECK(to_text(Json{{"k\xFF", "a\xC3"}}) == R"({"k�":"a�"})");
  CHECK(parse_json_or_null("\xEF\xBB\xBF[1]").size() == 1);
}

}  // namespace
}  // namespace crewd
