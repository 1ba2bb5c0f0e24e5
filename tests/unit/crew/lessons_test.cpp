#include "crew/knowledge/lesson_index.hpp"
#include "crew/knowledge/lesson_records.hpp"
#include "crew/knowledge/markdown.hpp"
#include "support/catch.hpp"
#include "support/crowd.hpp"
#include "support/home.hpp"
#include "support/loop.hpp"

namespace crewd::crew {
namespace {

std::vector<std::string> lesson_texts(const std::vector<Lesson>& lessons) {
  std::vector<std::string> texts;
  for (const Lesson& lesson : lessons)
    texts.push_back(lesson.scope.empty() ? lesson.text : lesson.text + " @" + lesson.scope);
  return texts;
}

TEST_CASE("lessons are read from Markdown as people keep it") {
  struct Row {
    const char* name;
    const char* markdown;
    std::vector<std::string> lessons;
  };
  const Row row = GENERATE(values<Row>({
      {"an empty file", "# Scars\n\nWhat hurt us.\n\n> One a line\n\n- \n- (none yet)\n<!-- - An example -->\n", {}},
      {"a list", "# Scars\n- One\n  goes on\n* Two\n  - Scope: here\n1. Three", {"One goes on", "Two @here", "Three"}},
      {"categories", "## Databases\n- One\n## Empty\n## Network\n- Two", {"One", "Two"}},
      {"headings",
       "## Locks\nIndexes lock tables.\n\n**Scope:** big tables\n## Caches\nThey lie.",
       {"Locks: Indexes lock tables. @big tables", "Caches: They lie."}},
      {"Chinese fields",
       "### P1\n- 内容：先备份\n- 适用边界：生产库\n- 反例：临时库\n- 内容：再迁移",
       {"P1: 先备份 @生产库", "再迁移"}},
      {"a file of one scar",
       "# Lost mail\n## 现象\n- No mail\n## 根因\nA full disk\n",
       {"Lost mail: 现象 No mail 根因 A full disk"}},
      {"copied from a web page", "#\u00A0Scars\n-\u00A0One\n-\u00A0Two", {"One", "Two"}},
      {"a template in code", "```\n- Content: x\n```\n- Real", {"Real"}},
  }));
  CAPTURE(row.name);
  CHECK(lesson_texts(read_lessons(row.markdown, LessonKind::scar)) == row.lessons);

  const Lesson added{LessonKind::scar, "Scope: is a word", "everywhere", "none known", "drills", "cto"};
  auto read_back = read_lessons(fmt::format("{}\n{}", row.markdown, write_lesson(added)), LessonKind::scar);
  CHECK(read_back.back() == added);
  read_back.pop_back();
  CHECK(lesson_texts(read_back) == row.lessons);
}

struct LessonStore {
  void add(const std::vector<Lesson>& lessons) {
    loop.run(writer.commit([&](store::Transaction& tx) {
      for (const Lesson& lesson : lessons) insert_lesson(tx, lesson);
    }));
  }

  test::Loop loop;
  std::unique_ptr<store::Database> db = store::Database::open(":memory:", std::array{knowledge_schema()}).value();
  store::Writer writer{*db, loop};
};

TEST_CASE_METHOD(LessonStore, "a task is shown what matches it well, scars first") {
  add({{.kind = LessonKind::pattern, .text = "Build an index on the orders table concurrently"},
       {.text = "Adding indexes locks tables"},
       {.text = "迁移数据库之前先备份"},
       {.text = "Sell a stock after its thesis breaks", .agent = "cio", .shared = false}});
  const auto shown = [&](const char* request, const char* reader = "cto") {
    return lesson_texts(lessons_for_task(*db, request, reader));
  };
  CHECK(shown("Please add an INDEX to the orders table") ==
        std::vector<std::string>{"Adding indexes locks tables", "Build an index on the orders table concurrently"});
  CHECK(shown("帮我迁移数据库").size() == 1);
  CHECK(shown("Book a table for lunch on Friday").empty());
  CHECK(shown("What is it on the way to?").empty());
  CHECK(shown("Does the stock thesis hold?").empty());
  CHECK(shown("Does the stock thesis hold?", "cio").size() == 1);
  CHECK(search_lessons(*db, R"(thesis" OR * NEAR( -)", "", 5).size() == 1);
  CHECK(search_lessons(*db, "?!", "", 5).empty());
}

TEST_CASE_METHOD(LessonStore, "an old lesson is found by words that are each common") {
  std::vector<Lesson> lessons{{.text = "cache deploy"}};
  for (int number = 0; number < 3200; ++number)
    lessons.push_back({.text = fmt::format("{} n{}", number % 2 == 0 ? "cache" : "deploy", number)});
  add(lessons);
  CHECK(search_lessons(*db, "deploy cache", "", 1).at(0).text == "cache deploy");
  CHECK(search_lessons(*db, "cache n8 unheard", "", 1).at(0).text == "cache n8");
  CHECK(lessons_for_task(*db, "deploy cache", "cto").empty());
}

TEST_CASE("10,000 files of lessons are indexed, and the shared ones besides") {
  test::Loop loop;
  const test::Scratch home;
  const config::Live config(std::make_shared<config::Snapshot>(config::Home().load(
      fmt::format("{{agents: {{entries: {{main: {{workspace: '{}'}}}}}}}}", home.path().string()))));
  const auto db = store::Database::open(":memory:", std::array{knowledge_schema()}).value();
  store::Writer writer(*db, loop);
  LessonIndex index(writer, config);
  test::fill_with_notes(home.path() / shared_file_for(lesson_kinds[0]).stem(), 10'001);
  loop.run(index.refresh());
  CHECK(indexed_files(*db).size() == 10'000);
  CHECK_FALSE(is_index_stale(*db, *config.get()));

  const fs::path shared = home.write(shared_file_for(lesson_kinds[1]), "- Still heard\n");
  loop.run(index.refresh());
  CHECK(indexed_in(*db, shared.string()).size() == 1);
}

}  // namespace
}  // namespace crewd::crew
