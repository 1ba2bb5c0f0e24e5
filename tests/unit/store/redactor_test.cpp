#include "crewd/store/redactor.hpp"

#include <array>

#include "crewd/base/files.hpp"
#include "crewd/store/sweep.hpp"

#include "support/catch.hpp"
#include "support/loop.hpp"
#include "support/scratch.hpp"

namespace crewd::store {
namespace {

TEST_CASE("a quotation is found in any form, and chance agreement is not") {
  struct Row {
    const char* name;
    const char* message;
    const char* text;
    const char* expected;
  };
  const char* sentence = "we are letting Dana go on Friday after the review";
  const Row row = GENERATE_COPY(values<Row>({
      {"whole", sentence, "He said: We are letting Dana go on Friday, after the review.", "He said: [deleted]."},
      {"in part", sentence, "so letting Dana go on Friday it is", "so [deleted] it is"},
      {"a few words", sentence, "see you on Friday", "see you on Friday"},
      {"an excerpt", sentence, "we are letting Dana go on Fri…", "[deleted]…"},
      {"across quoted lines", sentence, "> we are letting\n> Dana go on Friday", "> [deleted]"},
      {"escaped twice", sentence, R"(x\\nwe are \\\"letting\\nDana go on Friday)", R"(x\\n[deleted])"},
      {"a short message", "ok", "ok then", "ok then"},
      {"a code", "use hunter22 there", "PASSWORD=hunter22;", "PASSWORD=[deleted];"},
      {"a code in parts", "it is sk-a1-b2.", "with sk-a1-b2 now", "with [deleted] now"},
      {"a date", "by 2027-01-05 then", "on 2027-01-05", "on 2027-01-05"},
      {"a path", "is src/store/database.cpp slow?", "read src/store/database.cpp", "read src/store/database.cpp"},
      {"Chinese", "保险箱的密码是蓝色大象", "他说密码是蓝色大象。", "他说[deleted]。"},
      {"escaped Chinese", "密码是蓝色大象", R"("\u5bc6\u7801\u662f\u84dd\u8272\u5927\u8c61")", R"("[deleted]")"},
      {"short Chinese", "好的", "好的，我来做", "好的，我来做"},
      {"a code within Chinese", "密码是hunter22啊", "用hunter22登录", "用[deleted]登录"},
      {"broken text", "use hunter22 there", "\xFF hunter22 \\u12", "\xFF [deleted] \\u12"},
  }));
  CAPTURE(row.name);
  Redactor redactor;
  redactor.seek_quotations(row.message);
  CHECK(redactor.redact(row.text) == row.expected);
}

TEST_CASE("what another text shares is spared, unless it is sought exactly") {
  Redactor redactor;
  redactor.seek_quotations("ticket AB1234 has the code hunter22");
  redactor.seek_exactly("deleted");
  redactor.spare("who deleted AB1234?");
  CHECK(redactor.redact("AB1234, hunter22, or deleted") == "AB1234, [deleted], or [deleted]");
  CHECK(redactor.redact("a [deleted] b") == "a [deleted] b");
}

TEST_CASE("a sweep rewrites tables that it has never heard of, and leaves no byte of the text in the files") {
  const std::array schemas{Schema{"later", {R"(
    CREATE TABLE notes (key TEXT UNIQUE, session TEXT, body TEXT, data TEXT);
    CREATE TABLE pairs (a TEXT, b INTEGER, remark TEXT, PRIMARY KEY (a, b)) WITHOUT ROWID;
    CREATE VIRTUAL TABLE found USING fts5(words);
    CREATE TABLE numbers AS WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 3000) SELECT i FROM n;
    INSERT INTO notes SELECT i, 'keep99me', printf('%.*c', i * 37 % 1500, '.') || iif(i % 9, '', ' hunter22'), ''
      FROM numbers;
    INSERT INTO notes VALUES ('keep99me', '', '', '{"callId":"keep99me","call":"{\"id\":\"a\\nhunter22\"}"}');
    INSERT INTO pairs VALUES ('x', 1, 'hunter22'), ('x', 2, 'other');
    INSERT INTO found SELECT hex(randomblob(40)) || iif(i = 7, ' hunter22', ' other') FROM numbers;
  )"}}};
  test::Loop loop;
  const test::Scratch scratch;
  const fs::path path = scratch.path() / "later.sqlite";
  const auto db = Database::open(path, schemas).value();
  Writer writer(*db, loop);
  Redactor redactor;
  redactor.seek_quotations("hunter22 keep99me");
  const Rewrite rewrite = [&](std::string_view text) { return redactor.redact(text); };

  loop.run(writer.commit([&](Transaction& tx) {
    for (const TextTable& table : TextTable::all(*db)) {
      for (TextTable::Page page{.next = 0}; page.next;) {
        page = table.scan(*db, rewrite, "", Time(), *page.next);
        for (const TextTable::Hit& hit : page.hits) table.rewrite_row(tx, hit.row, rewrite);
      }
    }
  }));
  loop.run(writer.commit([&](Transaction& tx) {
    for (const TextTable& table : TextTable::all(*db)) {
      for (bool first = true; table.merge_index(tx, first);) first = false;
    }
  }));
  REQUIRE(empty_log(*db));

  CHECK(db->integer("SELECT count(*) FROM notes WHERE session = 'keep99me'") == 3000);
  CHECK(db->text("SELECT data FROM notes WHERE key = 'keep99me'") ==
        R"({"call":"{\"id\":\"a\\n[deleted]\"}","callId":"keep99me"})");
  CHECK(db->texts("SELECT remark FROM pairs") == std::vector<std::string>{"[deleted]", "other"});
  CHECK(db->integer("SELECT count(*) FROM found('other')") == 2999);
  for (const fs::path& file : fs::directory_iterator(scratch.path())) {
    CAPTURE(file);
    CHECK_FALSE(read_file(file, 1 << 26).value().contains("unter22"));
  }
}

}  // namespace
}  // namespace crewd::store
