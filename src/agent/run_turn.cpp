#include "run_turn.hpp"

#include <algorithm>

#include "crewd/agent/prompt.hpp"
#include "crewd/config/messaging.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/phrases/turns.hpp"

#include "input.hpp"
#include "kits.hpp"
#include "loop.hpp"

namespace crewd::agent {
namespace {

using queue::Ending;

/// An agent without the `message` tool could never be heard, so its replies are posted whatever the setting.
bool speaks_only_by_tool(const Turn& turn, const Tools& tools) {
  const config::Messaging& settings = *turn.config->messaging;
  const bool direct = turn.session.conversation_kind == chat::Kind::direct;
  return (direct ? settings.direct_replies : settings.group_replies) == config::VisibleReplies::message_tool &&
         turn.reply_to().account != config::local_account && follows_chat(turn, turn.first()) &&
         std::ranges::any_of(tools, [](const auto& tool) { return tool->answers_to("message"); });
}

std::string why_it_ended(const Turn& turn, Ending ending) {
  if (turn.agent() == nullptr) return phrases::agent_removed(turn.session.agent);
  switch (ending) {
    case Ending::stopped:
      return phrases::turn_stopped();
    case Ending::timed_out:
      return phrases::turn_timed_out();
    case Ending::gave_up:
      return phrases::turn_given_up();
    default:
      return phrases::turn_broke();
  }
}

std::string note_on_ending(const Turn& turn, Ending ending) {
  if (turn.first().kind == queue::WakeKind::stop)
    return "\n[A person cancelled the work that you had handed on. If you are asked to go on, hand it over anew.]";
  return fmt::format("\n[That turn was {}. Do not take it up again unless you are asked to.]",
                     ending == Ending::stopped ? "stopped by a person" : "ended at its time limit");
}

}  // namespace

Task<> run_turn(TurnServices& services, Turn& turn, Journal& journal) {
  const chat::Address& place = turn.reply_to().conversation.empty() ? turn.session.address : turn.reply_to();
  turn.place = intake::known_conversation(services.writer.db(), place.conversation);
  Context& context = journal.context();
  if (turn.first().kind == queue::WakeKind::reset) {
    for (TurnObserver* observer : services.observers) co_await observer->before_reset(turn);
    context.restart();
    turn.session.heard = turn.first().heard;
    co_return co_await journal.finish(Ending::silent, "");
  }
  if (!turn.first().taken) co_await begin_context(services, turn, context);
  auto models = models_for(turn);
  if (!models) co_return co_await journal.finish_with_notice(Ending::failed, models.error().message);
  for (TurnObserver* observer : services.observers) observer->started(turn);
  const Result<RoleFiles> role = role_files_for(turn, services.check_link);
  if (!role) co_return co_await journal.finish_with_notice(Ending::failed, role.error().message);
  co_await post_role_warnings(services, turn, *role);
  context.load();
  Tools tools = co_await services.tools.for_turn(turn);
  if (speaks_only_by_tool(turn, tools)) journal.keep_reply_private();
  const auto preamble = services.preambles.share(
      {system_prompt(turn, intake::known_conversation(services.writer.db(), turn.session.address.conversation), *role,
                     services.observers),
       specs_for(services.writer.db(), turn, tools)});
  ModelCaller caller(services, turn, journal, std::move(*models), *preamble);
  if (turn.first().kind == queue::WakeKind::compact) co_return co_await compact_turn(turn, journal, caller);
  ToolRunner runner(services.tools, turn, journal, std::move(tools));
  if (!turn.first().taken) co_await journal.add_input(turn.wakes);
  co_await answer_turn(turn, journal, caller, runner);
}

Task<> end_turn(TurnServices& services, Turn& turn, Journal& journal, Ending ending) {
  std::string why = why_it_ended(turn, ending);
  // The next turn should know what was asked, unless that may be what broke this one.
  if (ending == Ending::stopped || ending == Ending::timed_out) {
    const bool known = turn.first().taken || turn.first().kind != queue::WakeKind::message;
    model::Entry input = known ? model::Entry{} : co_await compose_input(services, turn, turn.wakes);
    input.text += note_on_ending(turn, ending);
    journal.context().append(std::move(input), services.clock.now());
  }
  co_await journal.finish_with_notice(ending, std::move(why));
}

}  // namespace crewd::agent
