#include "crewd/forms/lessons.hpp"

#include "crewd/store/file_index.hpp"

#include "knowledge/lesson_index.hpp"
#include "knowledge/lesson_records.hpp"
#include "support/catch.hpp"
#include "support/crowd.hpp"
#include "support/home.hpp"
#include "support/loop.hpp"

namespace crewd::knowledge {
namespace {

std::vector<std::string> lesson_texts(const std::vector<Lesson>& lessons) {
  std::vector<std::string> texts;
  for (const Lesson& lesson : lessons)
    texts.push_back(lesson.scope.empty() ? lesson.text : lesson.text + " @" + lesson.scope);
  return texts;
}

struct LessonStore {
  void add(const std::vector<Lesson>& lessons) {
    loop.run(writer.commit([&](store::Transaction& tx) {
      for (const Lesson& lesson : lessons) insert_lesson(tx, lesson);
    }));
  }

  test::Loop loop;
  std::unique_ptr<store::Database> db =
      store::Database::open(":memory:",
                            std::array{store::file_index_schema(), store::vectors_schema(), knowledge_schema()})
          .value();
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

TEST_CASE_METHOD(LessonStore,
                 "a request in Chinese finds its lessons in a small store, however late it comes to the point") {
  add({{.text = "读取表格文件要先去掉字节顺序标记，否则第一列的列名对不上"},
       {.text = "金额求和用定点小数，浮点数会有误差"}});
  const auto shown = [&](const std::string& request) { return lessons_for_task(*db, request, "builder").size(); };
  const std::string preface =
      "背景：运营同事每周五下午都要手工整理各个门店报上来的销售明细，经常加班到很晚，上个季度还因为抄错数字被财务退回过"
      "两次，"
      "所以希望有一个小工具来代劳，不需要图形界面，命令行能跑就行。";
  CHECK(shown(preface + "写一个脚本读取表格文件，按列名分组，对金额求和，注意浮点误差。") == 2);
  CHECK(shown("给报表里的金额做一个汇总求和") == 1);
  CHECK(shown(preface + "先帮我订一间会议室。") == 0);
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
  const auto db = store::Database::open(
                      ":memory:", std::array{store::file_index_schema(), store::vectors_schema(), knowledge_schema()})
                      .value();
  store::Writer writer(*db, loop);
  LessonIndex index(writer, config);
  test::fill_with_notes(home.path() / shared_file_for(forms::lesson_kinds[0]).stem(), 10'001);
  loop.run(index.refresh());
  CHECK(db->integer("SELECT count(*) FROM indexed_files") == 10'000);
  CHECK_FALSE(is_index_stale(*db, *config.get()));

  const fs::path shared = home.write(shared_file_for(forms::lesson_kinds[1]), "- Still heard\n");
  loop.run(index.refresh());
  CHECK(indexed_in(*db, shared.string()).size() == 1);
}

}  // namespace
}  // namespace crewd::knowledge
