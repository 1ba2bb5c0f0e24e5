#include <random>

#include "agent/model_caller.hpp"
#include "support/catch.hpp"
#include "support/crew_rig.hpp"

namespace crewd::agent {
namespace {

bool is_summary_request(const test::Asked& asked) { return !asked.is("cto"); }

test::Scripted overflows_past(std::size_t bytes, const test::Asked& asked) {
  if (asked.all.size() > bytes) return std::unexpected(model::Fault{model::Failure::overflow, "Too long."});
  return test::says(is_summary_request(asked) ? "the summary" : "ok");
}

TEST_CASE("a cut never parts a call from its result, and always leaves the latest input") {
  std::mt19937 random(GENERATE(range(0U, 50U)));
  std::vector<model::Entry> entries{{.text = "first"}};
  for (auto steps = random() % 30; steps > 0; --steps) {
    entries.push_back({.role = model::Role::assistant});
    entries.push_back(
        {.role = random() % 2 == 0 ? model::Role::user : model::Role::tool, .text = std::string(random() % 4000, 'x')});
  }
  const std::size_t cut =
      choose_cut(entries, static_cast<std::int64_t>(random() % 5000), static_cast<int>(random() % 4));
  REQUIRE(cut < entries.size());
  CHECK(entries[cut].role != model::Role::tool);
  CHECK((cut > 0) == (entries.size() > 1));
}

TEST_CASE_METHOD(test::CrewRig, "an overflow shrinks the context until it fits, and the transcript keeps everything") {
  start();
  model.script = [](const test::Asked& asked) { return overflows_past(20'000, asked); };
  const auto root = say(test::cto_channel, "the root");
  for (int turn = 0; turn < 9; ++turn) follow_up(root, fmt::format("turn {} {}", turn, std::string(6000, 'x')));
  follow_up(root, "start " + std::string(90'000, 'y') + " end");
  const auto replies = replies_to(root);
  REQUIRE(replies.size() == 12);
  CHECK(std::ranges::count(replies, "ok") == 11);
  CHECK(replies[10].contains("only its start and its end"));
  for (const char* kept : {"the summary", "start y", "y end"}) CHECK(model.asked.back().all.contains(kept));
  const auto lines = read_transcript(*gateway->db, 1, 0);
  REQUIRE(lines.size() == 22);
  CHECK(lines[20].entry.text.size() > 90'000);
}

TEST_CASE_METHOD(test::CrewRig, "a summary that fails changes nothing, and says so") {
  start();
  const auto root = say(test::cto_channel, "the root");
  follow_up(root, "more");
  model.script = [](const test::Asked& asked) -> test::Scripted {
    if (is_summary_request(asked)) return std::unexpected(model::Fault{model::Failure::unavailable, "It is down."});
    return test::says("ok");
  };
  follow_up(root, "!compact");
  CHECK(replies_to(root).back().contains("It is down."));
  follow_up(root, "again");
  CHECK(model.asked.back().all.contains("the root"));
}

TEST_CASE_METHOD(test::CrewRig, "a context that the model reports as nearly full is summarised before it overflows") {
  start();
  model.script = [this](const test::Asked& asked) {
    auto reply = overflows_past(1'000'000, asked);
    if (model.asked.size() == 6) reply->usage.input = 10'000'000;
    return reply;
  };
  const auto root = say(test::cto_channel, "the root");
  for (int turn = 1; turn <= 6; ++turn) follow_up(root, fmt::format("turn {}", turn));
  const std::string& seen = model.asked.back().all;
  CHECK(seen.contains("the summary"));
  CHECK(seen.contains("turn 3"));
  CHECK_FALSE(seen.contains("the root"));
}

}  // namespace
}  // namespace crewd::agent
