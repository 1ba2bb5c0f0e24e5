#include "crewd/base/text.hpp"

#include "crewd/base/json.hpp"
#include "crewd/base/secrets.hpp"

#include "support/catch.hpp"

namespace crewd {
namespace {

TEST_CASE("text is never cut inside a character") {
  const std::string text = "a汉🙂字b";
  for (std::size_t bytes = 0; bytes <= text.size(); ++bytes) {
    CHECK(is_utf8(head(text, bytes)));
    CHECK(is_utf8(tail(text, bytes)));
    CHECK(is_utf8(abridge(text, bytes)));
  }
  CHECK(display_width("a汉") == 3);
  CHECK(excerpt(" one\ntwo three", 7) == "one two…");
}

TEST_CASE("only a near miss gets a suggestion") {
  const std::vector<std::string> names{"builder", "cto"};
  CHECK(did_you_mean("bulder", names) == R"( Did you mean "builder"?)");
  CHECK(did_you_mean("research", names).empty());
  CHECK(did_you_mean("stauts", std::vector<std::string>{"start", "status"}) == R"( Did you mean "status"?)");
}

TEST_CASE("known secrets are masked, also while they are still arriving") {
  remember_secret("planted-value-123");
  CHECK(mask_secrets("a planted-value-123 and sk-lookalike-456") == "a [secret] and sk-lookalike-456");
  CHECK(mask_secrets_so_far("the key is planted-val") == "the key is ");
}

TEST_CASE("JSON is bounded in depth and in values, and read without regard to its shape") {
  CHECK(parse_json(std::string(128, '[') + std::string(128, ']')));
  CHECK_FALSE(parse_json(std::string(129, '[') + std::string(129, ']')));
  CHECK(parse_json('"' + std::string(200, '[') + '"'));
  const auto list = [](std::size_t count, std::size_t bytes_each) {
    return "[" + join(std::vector(count, "0" + std::string(bytes_each - 2, ' ')), ",") + "]";
  };
  CHECK(parse_json(list(500'001, 16)));
  CHECK_FALSE(parse_json(list(500'001, 15)));
  const Json json = parse_json_or_null(R"({"text": 1, "big": 1e300, "list": ["a", 2]})");
  CHECK(text_at(json, "text").empty());
  CHECK(integer_at(json, "big", -1) == -1);
  CHECK(texts_at(json, "list") == std::vector<std::string>{"a"});
  CHECK(array_at(member(json, "text"), "anything").empty());
}

}  // namespace
}  // namespace crewd
