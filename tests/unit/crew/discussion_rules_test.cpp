#include "crew/discussion/rules.hpp"
#include "support/catch.hpp"

namespace crewd::crew {
namespace {

const Move wakes_worker{.wake = {"cto"}};
const Move wakes_orchestrator{.wake = {"cos"}};
const Move calls_person{.call_person = true};

struct Debate {
  explicit Debate(std::optional<int> max_rounds = {}) { adopt_spec(discussion, {.max_rounds = max_rounds}); }

  Move ask(std::optional<forms::Marks> marks = {}, bool attended = false) {
    return advance(discussion,
                   {.agent = "cos", .addressees = {"cto"}, .marks = marks, .attended = attended, .final = true});
  }
  Move reply(const std::string& worker = "cto") { return advance(discussion, {.agent = worker, .final = true}); }
  Move close(bool agreed, const std::string& agent = "cos") {
    return advance(discussion, {.agent = agent, .close = forms::Close{.agreed = agreed}, .final = true});
  }
  void play(int rounds, std::optional<forms::Marks> marks = {}) {
    for (int round = 0; round < rounds; ++round) {
      REQUIRE(ask(marks) == wakes_worker);
      REQUIRE(reply() == wakes_orchestrator);
    }
  }

  Discussion discussion{.orchestrator = "cos", .speakers = {"cos"}};
};

}  // namespace

TEST_CASE("eight rounds are allowed, and the closing turn is free") {
  Debate debate;
  debate.play(8);
  SECTION("it closes with its criteria met") {
    CHECK(debate.close(true) == Move{});
    CHECK(debate.discussion.halt == Halt::criteria_met);
  }
  SECTION("it closes without them") {
    CHECK(debate.close(false) == calls_person);
    CHECK(debate.discussion.halt == Halt::round_limit);
  }
  SECTION("a ninth question waits for a person, even under a new spec") {
    adopt_spec(debate.discussion, {.max_rounds = 20});
    CHECK(debate.ask() == calls_person);
    CHECK(debate.ask() == Move{});
    CHECK(debate.ask({}, true) == wakes_worker);
    CHECK(debate.discussion.round == 9);
    CHECK(debate.discussion.max_rounds == 16);
  }
}

TEST_CASE("two rounds in a row without a newly met criterion call the person") {
  Debate debate;
  debate.play(1);
  debate.play(1, forms::Marks{0, 3});
  debate.play(2, forms::Marks{1, 2});
  CHECK(debate.ask(forms::Marks{1, 2}) == calls_person);
  CHECK(debate.discussion.halt == Halt::no_progress);
}

TEST_CASE("an orchestrator that waits for nobody is reminded before a person is called") {
  Debate debate;
  debate.play(1);
  CHECK(advance(debate.discussion, {.agent = "cos", .final = true, .may_be_reminded = true}) == Move{.remind = true});
  CHECK(debate.discussion.state == DiscussionState::running);
  CHECK(advance(debate.discussion, {.agent = "cos", .final = true}) == calls_person);
}

TEST_CASE("a limit on rounds is read as people put it") {
  using Row = std::pair<const char*, std::optional<int>>;
  const auto [text, limit] = GENERATE(values<Row>({{"Stop when agreed, or after at most 5 rounds.", 5},
                                                   {"No more than **three** rounds", 3},
                                                   {"12 rounds max", 12},
                                                   {"Round 1/6: which one?", 6},
                                                   {"终止条件：连续 2 轮无进展，或最多 5 轮", 5},
                                                   {"最多讨论四轮", 4},
                                                   {"达到最大轮次（7）", 7},
                                                   {"第 1/3 轮", 3},
                                                   {"Stop after 2 rounds without progress", {}},
                                                   {"同一 thread 内最多 N 轮（建议 5-8）", {}},
                                                   {"at most 5 roundtrips", {}}}));
  CAPTURE(text);
  CHECK(forms::read_round_limit(text) == limit);
}

TEST_CASE("only the orchestrator closes, or picks the next speaker") {
  Debate debate;
  REQUIRE(debate.ask() == wakes_worker);
  CHECK(advance(debate.discussion, {.agent = "cto", .addressees = {"builder"}}) == Move{});
  CHECK(debate.close(true, "cto") == wakes_orchestrator);
  CHECK(debate.discussion.state == DiscussionState::running);
}

TEST_CASE("the orchestrator is woken once, after the last of several workers") {
  Debate debate;
  CHECK(advance(debate.discussion, {.agent = "cos", .addressees = {"cto", "cio"}}).wake.size() == 2);
  CHECK(debate.ask() == Move{});
  CHECK(debate.reply("cio") == Move{});
  CHECK(debate.reply("cio") == Move{});
  CHECK(debate.reply("cto") == wakes_orchestrator);
  CHECK(debate.discussion.round == 1);
}

TEST_CASE("silence calls the person, and a late answer carries on") {
  Debate debate;
  REQUIRE(debate.ask() == wakes_worker);
  CHECK(advance(debate.discussion, {.agent = "cto", .silent = true}) == Move{});
  CHECK(advance(debate.discussion, {.agent = "cto", .final = true, .silent = true}) == calls_person);
  CHECK(debate.discussion.halt == Halt::silence);
  CHECK(debate.reply() == wakes_orchestrator);
  CHECK(debate.discussion.state == DiscussionState::running);
}

TEST_CASE("a person's remark while a worker has the floor changes nothing") {
  Debate debate;
  REQUIRE(debate.ask() == wakes_worker);
  CHECK(advance(debate.discussion, {.agent = "cos", .attended = true, .final = true}) == Move{});
  CHECK(debate.reply() == wakes_orchestrator);
}

}  // namespace crewd::crew
