#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/phrases/board.hpp"
#include "crewd/phrases/models.hpp"
#include "crewd/phrases/refusals.hpp"
#include "crewd/phrases/tasks.hpp"
#include "crewd/phrases/turns.hpp"
#include "crewd/phrases/upkeep.hpp"

#include "support/catch.hpp"

namespace crewd::phrases {

using enum chat::Language;

TEST_CASE("a cause is retold wherever it stands, and other words are kept") {
  const auto [text, expected] = GENERATE(table<std::string, const char*>({
      {"", ""},
      {"HTTP 418: a teapot {}", "HTTP 418: a teapot {}"},
      {"in_progress", "进行中"},
      {too_many_calls(over_calls(64)), "模型在一次回复中发起了超过 64 次工具调用，所以都没有执行。回复即可让我继续。"},
      {still_owes("a task card and a rollback plan", 2), "它还没有给出 任务卡、回滚方案，已提醒 2 次。"},
      {job_unfinished("{0}", "a/b " + model_down()), "定时任务 `{0}` 没有完成。a/b 过载或不可用。请过几分钟再试。"},
      {no_longer_executor("x") + " " + no_longer_executor("y"), "x 已不再是执行者。y 已不再是执行者。"},
      {"It has been rejected\n3 times.", "It has been rejected\n3 times."},
  }));
  CHECK(retell(chinese, text) == expected);
  CHECK(retell(english, text) == text);
}

TEST_CASE("every cause is known again by its English words") {
  for (const Wordings* cause = Wordings::first(); cause != nullptr; cause = cause->next) {
    CAPTURE(cause->english);
    CHECK(retell(chinese, replace_all(cause->english, "{}", "7")) ==
          replace_all(replace_all(cause->chinese, "{}", "7"), "。 ", "。"));
  }
}

}  // namespace crewd::phrases
