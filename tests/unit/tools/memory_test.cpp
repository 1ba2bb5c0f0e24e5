#include "crewd/tools/memory.hpp"

#include <nlohmann/json.hpp>

#include "crewd/store/file_index.hpp"
#include "crewd/store/vectors.hpp"

#include "support/configured.hpp"
#include "support/loop.hpp"

namespace crewd::tools {
namespace {

struct Remembering : test::Configured {
  test::Loop loop;
  std::unique_ptr<store::Database> db =
      store::Database::open(scratch.path() / "db",
                            std::vector{store::file_index_schema(), store::vectors_schema(), memory_schema()})
          .value();
  store::Writer writer{*db, loop};
  agent::Turn own_turn = turn();

  std::string run(agent::Tool& tool, const Json& arguments) { return loop.run(tool.run({own_turn, arguments})).text; }
  std::string search(const char* query) { return run(*make_memory_search(writer), {{"query", query}}); }
  std::string get(const Json& arguments) { return run(*make_memory_get(), arguments); }
};

}  // namespace

TEST_CASE_METHOD(Remembering, "memory is searched in any script, and follows its files") {
  write("workspace/MEMORY.md", "\xEF\xBB\xBF# Pets\r\n我的猫很胖\r\n# Work\r\nWe deployed 数据库迁移 on Friday");
  CHECK(search("猫") == "MEMORY.md, lines 1-2:\n# Pets\n我的猫很胖");
  for (const char* query : {"迁移", "when did we deploy?", "\"friday* NOT", "数据库什么时候迁移"})
    CHECK(search(query).starts_with("MEMORY.md, lines 3-4"));

  write("workspace/MEMORY.md", "nothing");
  const fs::path note = write("workspace/memory/2027/01.md", "猫");
  CHECK(search("猫") == "memory/2027/01.md, lines 1-1:\n猫");
  fs::remove(note);
  CHECK(search("猫").starts_with("Nothing"));
}

TEST_CASE_METHOD(Remembering, "a long note is indexed whole, and an unreadable one is named") {
  std::string text;
  for (int i = 0; i < 450; ++i) text += fmt::format("# topic{}\ntext\n", i);
  write("workspace/memory/long.md", text);
  write("workspace/memory/old.md", "\xC4\xE3\xBA\xC3");
  CHECK(search("topic0").starts_with("memory/long.md, lines 1-2"));
  CHECK(search("topic449").starts_with("memory/long.md, lines 899-900"));
  CHECK(search("topic0").contains("Not searched: memory/old.md"));
}

TEST_CASE_METHOD(Remembering, "a word that is everywhere hides neither an old passage nor a thorough one") {
  write("workspace/memory/2026.md", "# Plan\nThe deploy needs a rollback");
  std::string text = "# Deploy\ndeploy deploy\n";
  for (int i = 0; i < 2000; ++i) text += fmt::format("# Day {}\nOne more deploy\n", i);
  write("workspace/memory/2027.md", text);
  CHECK(search("deploy rollback").starts_with("memory/2026.md"));
  CHECK(search("deploy").starts_with("memory/2027.md, lines 1-2"));
}

TEST_CASE_METHOD(Remembering, "a note that was indexed before an upgrade is forgotten once it has gone") {
  store::Schema first = memory_schema();
  first.steps.resize(1);
  first.steps.push_back(R"(INSERT INTO memory_notes VALUES ('main', 'memory/a.md', 'stamp', '');
                           INSERT INTO memory_passages VALUES (1, 'main', 'memory/a.md', 1, 1, 'deploy');
                           INSERT INTO memory_words (rowid, words) VALUES (1, 'deploy'))");
  first.steps.push_back(memory_schema().steps.at(1));
  const auto upgraded =
      store::Database::open(":memory:", std::vector{store::file_index_schema(), store::vectors_schema(), first})
          .value();
  store::Writer upgraded_writer{*upgraded, loop};
  CHECK(run(*make_memory_search(upgraded_writer), {{"query", "deploy"}}) == "Nothing in memory has these words.");
  CHECK(upgraded->integer("SELECT count(*) FROM memory_passages") == 0);
}

TEST_CASE_METHOD(Remembering, "only memory files can be read as memory") {
  write("workspace/memory/a.md", "1\n2\n3\n");
  fs::create_symlink(write("private.md", "hush"), paths().state / "workspace/memory/link.md");
  write("workspace/SOUL.md", "hush");
  CHECK(get({{"path", "memory/a.md"}, {"from", 2}, {"lines", 1}}) == "2\n[There is more: call again with from=3.]");
  for (const char* path : {"memory/link.md", "memory/../SOUL.md", "../private.md"})
    CHECK(get({{"path", path}}).contains("is not MEMORY.md"));
  CHECK(search("hush").starts_with("Nothing"));
}

}  // namespace crewd::tools
