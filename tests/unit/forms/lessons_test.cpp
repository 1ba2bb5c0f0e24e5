#include "crewd/forms/lessons.hpp"

#include "support/catch.hpp"

namespace crewd::forms {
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
      {"a blank form", "# Scars\nUse these:\n- 现象\n- 根因\n- Fix\n- 以后如何避免（什么时候升级）\n- Cause:\n", {}},
      {"a form as a list",
       "# Lost mail\n- 现象\n  - No mail\n- 根因：A full disk",
       {"Lost mail: 现象 No mail 根因:A full disk"}},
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

TEST_CASE("a note on one subject is a lesson, with or without labels") {
  using Texts = std::vector<std::string>;
  const auto read = [](const char* note) { return lesson_texts(read_lesson_note(note, LessonKind::scar)); };
  CHECK(read("# Lost mail\n\nThe disk was full.\n\nWatch it.") == Texts{"Lost mail: The disk was full. Watch it."});
  CHECK(read("磁盘满了，邮件就丢了。") == Texts{"磁盘满了，邮件就丢了。"});
  CHECK(read("# Mail\n- One\n- Two") == Texts{"One", "Two"});
  CHECK(read("# Nothing yet\n").empty());
}

}  // namespace
}  // namespace crewd::forms
