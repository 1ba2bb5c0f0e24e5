// `/board`: the board from the chat. Anyone who may give commands can look; only an owner changes it.
#include <nlohmann/json.hpp>

#include "crewd/base/words.hpp"
#include "crewd/board/briefing.hpp"
#include "crewd/board/records.hpp"
#include "crewd/phrases/board.hpp"
#include "crewd/phrases/commands.hpp"

#include "agents/tool.hpp"
#include "flow/folders.hpp"

namespace crewd::board {
namespace {

Json new_task_from(std::string_view text) {
  return {{"name", excerpt(text.substr(0, text.find('\n')), 80)}, {"description", text}};
}

Result<std::string> answer_command(Board& board, const config::Live& live, store::Transaction& tx,
                                   const intake::Invocation& asked) {
  std::string_view rest = trim(asked.argument);
  const std::string verb = lower(take_word(rest));
  const std::string here = task_in(tx.db(), asked.wake.reply_to).value_or(MainTask{}).id;
  if (verb != "add" && verb != "run" && verb != "retry" && verb != "reassign" && verb != "cancel") {
    const std::string id(verb == "show" ? take_word(rest) : verb);
    return show(
        tx.db(), *live.get()->board, id.empty() ? here : id,
        [&](const chat::Address& thread) { return board.audiences().may_pass(tx, thread, asked.wake.reply_to); },
        asked.language);
  }
  if (!asked.wake.from_owner) return fail("{}", phrases::only_owner_steers(asked.language));

  Json arguments = new_task_from(rest);
  if (verb != "add") {
    const std::string id(rest.empty() ? here : take_word(rest));
    arguments = {{id_field(tx.db(), id), id}, {verb == "retry" ? "reason" : "agent_id", rest}};
  }
  for (const MainTask& task : tasks_named(tx.db(), arguments)) {
    if (const auto passes = board.audiences().may_pass(tx, task.thread, asked.wake.reply_to); !passes) {
      return phrases::change_it_there.error(passes.error().message);
    }
    if (!adds_words(verb, arguments)) continue;
    if (const auto passes = board.audiences().may_pass(tx, asked.wake.reply_to, task.thread); !passes)
      return phrases::write_it_there.error(passes.error().message);
  }
  const Actor owner{.near = asked.wake.reply_to, .work = work::start(tx, work::begun_by(asked.wake)).value().id};
  CREWD_TRY(const auto& done, board.perform(tx, owner, verb == "add" ? "create_task" : verb, arguments));
  return phrases::step_is(asked.language, short_id(text_at(done, "id")), text_at(done, "name"),
                          phrases::retell(asked.language, text_at(done, "status")));
}

}  // namespace

intake::Command board_command(Board& board, const config::Live& config) {
  return {.name = "board",
          .usage = "[ID | add TEXT | run ID | retry ID [ADVICE] | reassign ID AGENT | cancel ID]",
          .summary = phrases::board_does,
          .run = [&board, &config](store::Transaction& tx, const intake::Invocation& asked) {
            const auto answer = answer_command(board, config, tx, asked);
            return answer ? *answer : answer.error().message;
          }};
}

}  // namespace crewd::board
