#include "crewd/forms/markdown.hpp"

#include "support/catch.hpp"

namespace crewd::forms {

TEST_CASE("a checklist is what is neither decoration nor remark") {
  for (const char* empty : {"", "# Heartbeat\n\n> Empty means no run\n", "<!-- - a\n- b -->\n- [ ]\n---\n1.\n",
                            "---\ntitle: x\n---\n#\n", "~~~md\n#\tTitle\n~~~\n1) \n[//]: # (a note)\n",
                            "Checks\n======\n\nMore\n----\n", "## See\n- [The manual](/gateway/heartbeat)\n",
                            "* [Manual](https://docs.openclaw.ai/gateway)\nhttps://docs.openclaw.ai/a\n"}) {
    CAPTURE(empty);
    CHECK(!has_checklist(empty));
  }
  for (const char* full : {"- [ ] Read the inbox", "检查任务", "#build: look for stuck threads",
                           "- [Is the shop up?](https://shop.example)", "- [Work through this](/notes/list.md)",
                           "- Follow [the manual](/gateway/heartbeat)", "- [ ] [Read this](/gateway/heartbeat)",
                           "```\nRead the inbox\n```", "```read the inbox```", "Read the inbox\n---\n"})
    CHECK(has_checklist(full));
}

}  // namespace crewd::forms
