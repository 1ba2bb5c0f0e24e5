#include "crewd/permissions/inert.hpp"

#include "permissions/wording.hpp"
#include "support/catch.hpp"

namespace crewd::permissions {

TEST_CASE("a typed answer is a few words, never a sentence") {
  struct Row {
    const char* text;
    std::optional<TypedAnswer> expected;
  };
  const Row row = GENERATE(values<Row>({
      {" Approve. ", TypedAnswer{Answer::approve}},
      {"批准！", TypedAnswer{Answer::approve}},
      {"拒绝12", TypedAnswer{Answer::deny, 12}},
      {"不批准", TypedAnswer{Answer::deny}},
      {"`always allow`", TypedAnswer{Answer::always}},
      {"approve #3 allow-always", TypedAnswer{Answer::always, 3}},
      {"approve 3 deny", TypedAnswer{Answer::deny, 3}},
      {"deny approve", std::nullopt},
      {"approve?", std::nullopt},
      {"don't approve", std::nullopt},
      {"approve 1 2", std::nullopt},
      {"12", std::nullopt},
  }));
  CAPTURE(row.text);
  CHECK(parse_typed_answer(row.text) == row.expected);
}

TEST_CASE("an action cannot hide any of itself") {
  CHECK(inert("echo 中文\n\tls") == "echo 中文\n\tls");
  CHECK(inert("a\rb\u202Ec\u200B\x1b\xff") == "a\\u{D}b\\u{202E}c\\u{200B}\\u{1B}\\xFF");
  CHECK_FALSE(inert("`````").contains("```"));
}

TEST_CASE("an action that is too long for its card is posted whole") {
  const Approval approval{.id = 7, .request = {.action = std::string(5000, 'x') + "; the end"}};
  CHECK(card_preface(approval, chat::Language::english).contains(approval.request.action));
  CHECK_FALSE(open_card(approval, chat::Language::english).contains("xxx"));
}

}  // namespace crewd::permissions
