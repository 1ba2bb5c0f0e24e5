#include "board/flow/machine.hpp"

#include "crewd/board/prompts.hpp"

#include "board/flow/folders.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace crewd::board {

TEST_CASE("every status but the final ones can be led to done") {
  constexpr Move moves[]{Move::claim,   Move::start,    Move::submit, Move::approve, Move::reject,
                         Move::release, Move::reassign, Move::retry,  Move::block,   Move::cancel};
  for (std::size_t index = 0; index < names_of<Status>.size(); ++index) {
    const SubTask first{.status = static_cast<Status>(index), .ready = true};
    std::set<Status> reached;
    for (std::vector<SubTask> next{first}; !next.empty();) {
      const SubTask sub = next.back();
      next.pop_back();
      for (const Move move : moves) {
        const auto to = status_after(sub, move);
        if (to && reached.insert(*to).second) next.push_back({.status = *to, .ready = true});
      }
    }
    CAPTURE(name(first.status));
    CHECK(reached.contains(Status::done) == !first.finished());
    CHECK(reached.empty() == first.finished());
  }
}

TEST_CASE("a move leads where the state machine says") {
  struct Row {
    const char* name;
    SubTask sub;
    Move move;
    std::optional<Status> to;
  };
  const Row row = GENERATE(values<Row>({
      {"a claim", {.ready = true}, Move::claim, Status::assigned},
      {"a claim before its inputs", {}, Move::claim, {}},
      {"a second claim", {.status = Status::assigned, .ready = true}, Move::claim, {}},
      {"a start before its inputs", {.status = Status::assigned}, Move::start, {}},
      {"a submit without a start", {.status = Status::assigned, .ready = true}, Move::submit, {}},
      {"assigning what is pending", {}, Move::reassign, Status::assigned},
      {"blocking a review", {.status = Status::review}, Move::block, Status::blocked},
      {"resuming a review",
       {.status = Status::blocked, .assignee = "a", .submitted = true},
       Move::retry,
       Status::review},
      {"resuming work", {.status = Status::blocked, .assignee = "a"}, Move::retry, Status::assigned},
      {"resuming with nobody", {.status = Status::blocked}, Move::retry, Status::pending},
  }));
  CAPTURE(row.name);
  const auto to = status_after(row.sub, row.move);
  CHECK((to ? std::optional(*to) : std::nullopt) == row.to);
}

TEST_CASE("patrol warns, and then acts") {
  using enum FindingType;
  struct Row {
    const char* name;
    SubTask sub;
    Duration waited;
    std::optional<Check> next;
  };
  const Row row = GENERATE(values<Row>({
      {"work begun", {.status = Status::in_progress}, 0h, Check{1h, timeout}},
      {"slow work", {.status = Status::in_progress}, 1h, Check{2h, timeout, Severity::critical}},
      {"unclaimed", {.ready = true}, 0h, Check{1h, orphan}},
      {"waiting for its inputs", {}, 0h, {}},
      {"unreviewed", {.status = Status::review}, 2h, Check{4h, stuck, Severity::critical}},
      {"with a person", {.status = Status::blocked, .with_person = true}, 0h, {}},
      {"done", {.status = Status::done}, 0h, {}},
  }));
  CAPTURE(row.name);
  CHECK(next_check(row.sub, {}, row.waited) == row.next);
  CHECK(next_check({.status = Status::in_progress}, {.timeout = 5min}, 0h) == Check{5min, timeout, Severity::critical});
}

TEST_CASE("any name makes a safe folder") {
  const auto [title, folder] = GENERATE(table<std::string, std::string>({
      {"Daily news", "Daily_news_abcdef"},
      {"每日新闻：采集｜第1轮", "每日新闻_采集_第1轮_abcdef"},
      {"../../etc/passwd", "______etc_passwd_abcdef"},
      {"-rf $(x) `y`", "_rf___x___y__abcdef"},
      {"Café 🎉", "Café___abcdef"},
      {std::string(500, 'a'), std::string(120, 'a') + "_abcdef"},
  }));
  CHECK(folder_name(title, "abcdef12-3456") == folder);
}

TEST_CASE("a folder is not made through a link") {
  const test::Scratch scratch;
  const config::Board settings{.root = scratch.path() / "board"};
  REQUIRE(make_folder(settings, "task/one"));
  fs::create_directory_symlink(scratch.path(), settings.root / "tasks/other");
  CHECK_FALSE(make_folder(settings, "other/two"));
  CHECK_FALSE(fs::exists(scratch.path() / "two"));
}

TEST_CASE("an edited template reaches every specialisation, and is not overwritten") {
  const test::Scratch scratch;
  const config::Board settings{.root = scratch.path()};
  CHECK(compose_prompt(settings, {Role::executor, "writer"}).starts_with("# On the task board: executor"));
  scratch.write("prompts/templates/executor.md",
                "\xEF\xBB\xBF"
                "先读输入。\r\n");
  REQUIRE(install_prompts(scratch.path()));
  CHECK(compose_prompt(settings, {Role::executor, "writer"}).starts_with("先读输入。\n\n## Specialisation: writer"));
  CHECK(fs::exists(scratch.path() / "prompts/templates/patrol.md"));
}

}  // namespace crewd::board
