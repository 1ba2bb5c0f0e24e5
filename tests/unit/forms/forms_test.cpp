#include <random>

#include "crewd/base/text.hpp"
#include "crewd/forms/discussions.hpp"
#include "crewd/forms/tasks.hpp"

#include "forms/reader.hpp"
#include "support/catch.hpp"

namespace crewd::forms {
namespace {

const std::string short_closeout =
    "CLOSEOUT A | Cache the index | 20270105\n---\n## What was done\n- Added a cache\n## Key decisions\n1. Keep it in "
    "memory\n## Pitfalls\n- It went stale\n## Signal: 2 (seen twice)";

struct NamedText {
  const char* name;
  std::string text;
};

}  // namespace

TEST_CASE("a closeout reads the same however it is dressed") {
  const NamedText row = GENERATE(values<NamedText>({
      {"plain", short_closeout},
      {"CRLF and a byte order mark", "\xEF\xBB\xBF" + replace_all(short_closeout, "\n", "\r\n")},
      {"after a sentence", "All finished, as agreed:\n\n" + short_closeout},
      {"in a fence", "Here it is:\n```markdown\n" + short_closeout + "\n```\nAnything else?"},
      {"in Slack's tight fence", "```" + short_closeout + "```"},
      {"only the body in a fence", replace_all(short_closeout, "---", "```") + "\n```"},
      {"with a speaker and an emoji", "[Builder] ✅ " + short_closeout},
      {"Markdown bold",
       "**CLOSEOUT A | Cache the index | TID:1**\n**What was done:**\n- Added a cache\n**Pitfalls**:\n- It went "
       "stale\n**Signal: 2**"},
      {"Slack bold",
       "*CLOSEOUT A* | Cache the index\n*What was done*\n- Added a cache\n*Pitfalls:*\n- It went stale\n*Signal:* 2"},
      {"Chinese, full width",
       "CLOSEOUT A ｜ Cache the index ｜ TID：7\n---\n## 做了什么\n- Added a cache\n## 踩坑：\n- It went stale\n## "
       "Signal：2（通用）"},
      {"the long template",
       "# CLOSEOUT\n## Task: Cache the index\n- ID: 20270105-1\n- Type: A\n- Owner: builder\n## 1. What Changed "
       "(links: paths)\n- Added a cache\n## 2) Scars / Gotchas\n- It went stale\n## Signal Score (0-3)\n2\n## KO "
       "Intake\nno"},
      {"lower case",
       "## Closeout: Cache the index\nwhat was done:\n- Added a cache\npitfalls:\n- It went stale\nsignal: 2/3"},
  }));
  CAPTURE(row.name);
  const auto written = read_closeout(row.text);
  REQUIRE(written);
  CHECK(written->form.type == TaskType::artifact);
  CHECK(written->form.title == "Cache the index");
  CHECK(written->form.result == "- Added a cache");
  CHECK(written->form.pitfalls == "- It went stale");
  CHECK(written->form.signal == 2);
}

TEST_CASE("a form that is only talked about is none") {
  const NamedText row = GENERATE(values<NamedText>({
      {"in a sentence", "I will write a CLOSEOUT A | like this | later.\nSignal: 3"},
      {"starting a sentence", "CLOSEOUT is the summary that ends a task.\nSignal: a number from 0 to 3"},
      {"a promise", "Closeout: I will write it tomorrow."},
      {"a bare word", "CLOSEOUT"},
      {"quoted", "> " + replace_all(short_closeout, "\n", "\n> ")},
      {"an example", "For example:\n```\n" + short_closeout + "\n```"},
      {"an example in Chinese", "例如：\n" + short_closeout},
      {"the template", "CLOSEOUT <A/P/S> | <title> | TID:<tid>\n## What was done\n- things\n## Signal: 0-3"},
      {"inline code", "`CLOSEOUT A | title | date`"},
      {"a list of terms", "- CLOSEOUT: ends a task\n- Signal: 2 or more is kept"},
      {"a file's name", "CLOSEOUT_TEMPLATE.md\nResult: updated"},
  }));
  CAPTURE(row.name);
  CHECK_FALSE(read_closeout(row.text));
}

TEST_CASE("a closeout is never refused for a missing field") {
  const auto written = read_closeout("CLOSEOUT S | Fix the <div> | 2027-01-05");
  REQUIRE(written);
  CHECK(written->form.type == TaskType::system);
  CHECK(written->form.title == "Fix the <div>");
  CHECK_FALSE(written->form.signal);
  CHECK(read_closeout("CLOSEOUT A | x\n值得沉淀: yes")->form.signal == 2);
  CHECK_FALSE(read_closeout("CLOSEOUT A | x\nSignal: 7")->form.signal);
}

TEST_CASE("code in a section holds no labels, and the next form ends this one") {
  const auto text =
      "Done.\n\nCLOSEOUT S | x\nRollback:\n```sh\n# Signal\ngit revert 3\n```\nSignal: 1\n\nSELF_UPDATE\nRollback: no";
  const auto written = read_closeout(text);
  REQUIRE(written);
  CHECK(written->form.rollback == "```sh\n# Signal\ngit revert 3\n```");
  CHECK(written->form.signal == 1);
  CHECK(written->rest == "Done.\n\nSELF_UPDATE\nRollback: no");
}

TEST_CASE("what surrounds a form is kept when it is taken out") {
  CHECK(read_closeout("Before.\n```\n" + short_closeout + "\n```\nAfter.")->rest == "Before.\nAfter.");
  CHECK(read_closeout(short_closeout + "\n\nShall I go on?")->rest == "Shall I go on?");
  CHECK(read_closeout(short_closeout)->rest.empty());
}

TEST_CASE("a checkpoint gives its progress") {
  const NamedText row = GENERATE(values<NamedText>({
      {"short",
       "CHECKPOINT P | Move 5% of it | 20270105 | Progress: 40%\n---\nCompleted: the plan\nIn progress: copy (50%)"},
      {"Chinese", "CHECKPOINT P｜Move 5% of it｜TID：9｜进度：40％\n已完成：the plan\n进行中：copy"},
      {"on a line of its own", "**CHECKPOINT P | Move 5% of it**\n**Progress:** about 40 %\n**Completed:** the plan"},
      {"the long template",
       "# CHECKPOINT\n## Task: Move 5% of it\n- Type: P\n- Checkpoint#: 2\n## 当前进度 / Where We Are\n40%\n## "
       "已完成\nthe plan"},
  }));
  CAPTURE(row.name);
  const auto written = read_checkpoint(row.text);
  REQUIRE(written);
  CHECK(written->form.type == TaskType::project);
  CHECK(written->form.title == "Move 5% of it");
  CHECK(written->form.progress == 40);
  CHECK(written->form.completed == "the plan");
}

TEST_CASE("what a tool writes reads back") {
  const Closeout closeout{
      {.type = TaskType::system, .title = "Rotate keys", .tid = "t-1"}, 3, "- a\n- b", "c", "d", "e", "f"};
  const Closeout again = read_closeout(write_form(closeout)).value().form;
  CHECK(write_form(again) == write_form(closeout));
  const Checkpoint checkpoint{{.type = TaskType::project, .title = "Move", .tid = "t-2"}, 0, "a", "b", "c", "d"};
  CHECK(write_form(read_checkpoint(write_form(checkpoint)).value().form) == write_form(checkpoint));
  const Spec spec =
      read_spec(write_spec({{.objective = "Pick", .done_when = "a\nb"}, {}, "Queues"}, 3) + "\n\n@cto 5?").value();
  CHECK(spec.criteria == std::vector<std::string>{"a", "b"});
  CHECK(spec.max_rounds == 3);
}

TEST_CASE("an anchor names its target, its title and its packet") {
  const std::string header =
      GENERATE("A2A cto→builder | Add it | TID:1-x", "*A2A CTO -> builder ｜ Add it ｜ TID：1-x*");
  const auto card = read_anchor(header + "\n---\n目标：Speed\nDoD: Under 10 ms\nCC: cos");
  REQUIRE(card);
  CHECK(card->owner == "builder");
  CHECK(card->title == "Add it");
  CHECK(card->tid == "1-x");
  CHECK(card->objective == "Speed");
  CHECK(card->done_when == "Under 10 ms");
  CHECK_FALSE(read_anchor("I posted this:\n" + header));
  CHECK_FALSE(read_anchor("A2A means that one agent → another hands over work."));
  CHECK_FALSE(read_anchor("A2A <FROM>→<TO> | <TITLE> | TID:<id>"));
}

TEST_CASE("a ledger's unfinished rows are cards") {
  const auto cards = read_ledger(
      "| id | owner | type | objective | status |\n|--|--|--|--|--|\n| 1 | cto | P | Move | doing |\n"
      "| 2 | cto | A | Old | done |\n|\n");
  REQUIRE(cards.size() == 1);
  CHECK(cards[0].type == TaskType::project);
  CHECK(cards[0].objective == "Move");
  CHECK(read_ledger("| 20270105-1 | S | Rotate keys | open |").at(0).tid == "20270105-1");
}

TEST_CASE("reports and questions are told from plain remarks") {
  CHECK(read_report("**Status:** success\nResult: all green") == Report::finished);
  CHECK(read_report("Status: blocked") == Report::unfinished);
  CHECK(read_report("[Builder] Round 1/3\nDone: x\nWAIT：指示") == Report::unfinished);
  CHECK(read_report("The status is fine; wait for it.") == Report::none);
  CHECK(asks("Which one?\n1. Postgres\n2. SQLite\nTell me."));
  CHECK(asks("用哪个数据库？"));
  CHECK_FALSE(asks("Why was it slow?\n\nThe index was missing.\nI added it."));
  CHECK_FALSE(asks("See https://example.test/a?b=1"));
}

TEST_CASE("a discussion's forms are read in both languages") {
  const auto spec = read_spec(
      "## DISCUSSION SPEC\n目标：选队列\n验收标准：\n1、有数据\n   - 含延迟\n2、有结论\n\n请先回答。\n最大轮次：5 轮");
  REQUIRE(spec);
  CHECK(spec->topic == "选队列");
  CHECK(spec->criteria.size() == 2);
  CHECK(spec->max_rounds == 5);
  CHECK(read_marks("Criteria Status:\n1. ✅\n2. ❌", 2) == Marks{1, 1});
  CHECK(read_marks("1. ❌ no figures\n2. ❌", 2) == Marks{0, 2});
  CHECK(read_marks("Criteria Status:\n1. Metrics: met.\n2. Failover: NOT MET\n@cto is it done?", 2) == Marks{1, 1});
  CHECK(read_marks("验收状态：\n1. 数据：已满足\n2. 选型：未满足", 2) == Marks{1, 1});
  CHECK_FALSE(read_marks("We met, and are not yet done.", 2));
  CHECK_FALSE(read_close("DISCUSSION_CLOSE\nConsensus: NATS\nCriteria Status:\n1. met\n2. not met")->agreed);
  CHECK_FALSE(read_marks("✅ Good point.", 1));
  CHECK(read_close("DISCUSSION_CLOSE\nTopic: x\nConsensus: NATS\nRounds Used: 2/8")->agreed);
  CHECK_FALSE(read_close("DISCUSSION_CLOSE\nConsensus：未达成共识，原因：成本")->agreed);
  CHECK_FALSE(read_close("*DISCUSSION_CLOSE*\nConsensus: NATS\nCriteria Status:\n1. ✅\n2. ❌")->agreed);
  CHECK_FALSE(read_close("I will write DISCUSSION_CLOSE when we agree.\nTopic: x"));
}

TEST_CASE("any jumble of a form's pieces is read without harm") {
  const std::vector<std::string> pieces = {"CLOSEOUT", "CHECKPOINT", "DISCUSSION SPEC",
                                           "A2A a→b",  " A",         " | ",
                                           "｜",       "\n",         "\n",
                                           "\r\n",     "```",        "**",
                                           "Signal",   ":",          "：",
                                           "(",        "[",          "]",
                                           "<@",       "%",          "2",
                                           "- ",       "\xE2",       "|"};
  std::mt19937 random(7);
  for (int round = 0; round < 1500; ++round) {
    std::string text;
    for (auto count = random() % 24; count > 0; --count) text += pieces[random() % pieces.size()];
    CAPTURE(text);
    if (const auto written = read_closeout(text)) REQUIRE(text.contains(written->form.text));
    REQUIRE_NOTHROW((void)read_checkpoint(text), (void)read_spec(text), (void)read_anchor(text),
                    (void)read_ledger(text));
  }
}

}  // namespace crewd::forms
