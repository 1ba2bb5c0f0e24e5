#include "turn_loop.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/agent/prompt.hpp"
#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/messaging.hpp"
#include "crewd/model/limits.hpp"

#include "batch.hpp"
#include "input.hpp"
#include "model_caller.hpp"
#include "repeats.hpp"

namespace crewd::agent {
namespace {

using queue::Ending;

std::vector<model::ToolSpec> specs_of(const Tools& tools) {
  std::vector<model::ToolSpec> specs;
  specs.reserve(tools.size());
  for (const auto& tool : tools) specs.push_back(tool->spec());
  return specs;
}

/// An agent without the `message` tool could never be heard, so its replies are posted whatever the setting.
bool speaks_only_by_tool(const Turn& turn, const Tools& tools) {
  const config::Messaging& settings = *turn.config->messaging;
  const bool direct = turn.session.conversation_kind == chat::Kind::direct;
  return (direct ? settings.direct_replies : settings.group_replies) == config::VisibleReplies::message_tool &&
         turn.reply_to().account != config::local_account && follows_chat(turn, turn.first()) &&
         std::ranges::any_of(tools, [](const auto& tool) { return tool->answers_to("message"); });
}

/// Secrets are masked first, so that the cut cannot leave half of one.
void cut_if_overlong(model::Entry& said) {
  if (said.text.size() <= model::max_reply_bytes) return;
  said.text =
      fmt::format("{}\n\n_(Cut off: the model's reply was over the limit of {} MB.)_",
                  head(mask_secrets(std::move(said.text)), model::max_reply_bytes), model::max_reply_bytes >> 20);
  said.replay.clear();
}

/// Why none of a reply's calls may run; empty when they may.
std::string excess_in(std::span<const model::ToolCall> calls) {
  if (calls.size() > model::max_calls_in_reply) return fmt::format("over {} tool calls", model::max_calls_in_reply);
  std::size_t bytes = 0;
  for (const model::ToolCall& call : calls) bytes += call.arguments.size();
  return bytes > model::max_reply_bytes ? fmt::format("over {} MB of tool calls", model::max_reply_bytes >> 20) : "";
}

class TurnLoop {
 public:
  TurnLoop(Workshop& workshop, Turn& turn, Journal& journal, ModelCaller& caller, Tools tools)
      : workshop_(workshop),
        turn_(turn),
        journal_(journal),
        context_(journal.context()),
        caller_(caller),
        tools_(std::move(tools)) {}

  Task<> run() {
    // The first call without a result may have been under way when the turn was cut off.
    bool in_doubt = turn_.first().taken;
    if (!in_doubt) co_await add_input(0);
    for (;;) {
      while (!context_.open_calls().empty()) {
        if (co_await make_call(std::exchange(in_doubt, false))) co_return;
      }
      in_doubt = false;
      if (const auto more = new_messages(); !more.empty()) {
        turn_.wakes.insert(turn_.wakes.end(), more.begin(), more.end());
        // Whoever has joined may be allowed fewer tools.
        tools_ = co_await workshop_.tools.for_turn(turn_);
        co_await add_input(turn_.wakes.size() - more.size());
      }
      if (const int limit = turn_.config->limits.turn_steps; journal_.steps() >= limit) {
        co_return co_await give_up(
            fmt::format("I stopped after {} steps without finishing. Reply to let me go on.", limit));
      }
      auto reply = co_await caller_.next();
      if (!reply) co_return co_await give_up(reply.error());
      cut_if_overlong(reply->entry);
      if (const std::string excess = excess_in(reply->entry.calls); !excess.empty())
        co_return co_await refuse_calls(std::move(*reply), excess);
      if (reply->entry.calls.empty()) co_return co_await answer(std::move(*reply));
      if (!trim(reply->entry.text).empty()) last_words_ = reply->entry.text;
      add_reply(std::move(*reply));
      co_await journal_.save();
    }
  }

 private:
  Task<> add_input(std::size_t from) {
    auto input = co_await compose_input(workshop_, turn_, std::span(turn_.wakes).subspan(from));
    if (journal_.reply_is_private()) input.text += "\n[Nobody sees your reply here. To speak, send it with `message`.]";
    context_.append(std::move(input), workshop_.clock.now());
  }

  [[nodiscard]] std::vector<queue::Item> new_messages() const {
    // Before its first step a turn has just been given all that there was.
    if (journal_.steps() == 0 && !turn_.first().taken) return {};
    return steering(workshop_.inbox.open(turn_.session.key), turn_.wakes, turn_.config->turns.queue_mode);
  }

  void add_reply(model::Reply reply) {
    // The journal takes the usage for the context's size.
    reply.usage.input -= reply.discarded_tokens;
    journal_.add_reply(std::move(reply.entry), reply.usage);
  }

  Task<> give_up(std::string why) {
    log::warn("{}: {}", turn_.session.key, why);
    return journal_.finish_with_notice(Ending::failed, std::move(why));
  }

  Task<> give_up(const model::Fault& fault) {
    log::warn("{}: {}", turn_.session.key, fault.message);
    return journal_.finish_with_fault(fault);
  }

  Task<> refuse_calls(model::Reply reply, std::string_view excess) {
    reply.entry.calls.clear();
    reply.entry.replay.clear();
    add_reply(std::move(reply));
    return give_up(fmt::format("The model made {} in one reply, so I ran none. Reply to let me go on.", excess));
  }

  Task<> answer(model::Reply reply) {
    std::string text = trim(reply.entry.text).empty() ? last_words_ : reply.entry.text;
    const model::Stop stop = reply.stop;
    add_reply(std::move(reply));
    if (text.empty() && stop == model::Stop::refused) return give_up("The model declined to answer this.");
    if (text.empty() && stop == model::Stop::length) {
      return give_up("The model used up its output limit (maxTokens) before it said anything.");
    }
    if (text.empty() && turn_.attended() && !journal_.reply_is_private())
      return give_up("The model ended its turn without a reply.");
    if (stop == model::Stop::length) text += "\n\n_(Cut off at the model's output limit.)_";
    return journal_.finish(Ending::answered, mask_secrets(std::move(text)));
  }

  /// True when the turn has ended.
  Task<bool> make_call(bool in_doubt) {
    const model::ToolCall wanted = context_.open_calls().front();
    const auto found = std::ranges::find_if(tools_, [&](const auto& tool) { return tool->answers_to(wanted.name); });
    Tool* tool = found == tools_.end() ? nullptr : found->get();
    const Json arguments = trim(wanted.arguments).empty() ? Json::object() : parse_json_or_null(wanted.arguments);
    const Call call{turn_, arguments, fmt::format("{}:{}", turn_.key(), context_.length())};

    ToolResult result;
    bool counts = false;
    if (in_doubt && tool != nullptr && !tool->repeatable(arguments)) {
      result = ToolResult::error(
          "The outcome of this call is unknown: it was interrupted, by a restart or a new message, and may have run "
          "wholly, in part or not at all. It was not run again. Check its effects before you repeat it.");
    } else if (!in_doubt && has_new_message_from_person()) {
      result = ToolResult::error("Not run, because a new message arrived first. Call it again if it is still wanted.");
    } else {
      result = co_await attempt(tool, wanted.name, call);
      counts = tool == nullptr || !tool->polls(arguments);
    }
    if (co_await journal_.save_result(wanted, std::move(result))) co_return true;
    if (!counts || !repeats_.add(wanted, context_.entries().back().text)) co_return false;
    co_await give_up(fmt::format("I stopped because I made the same `{}` call {} times. Reply to let me go on.",
                                 excerpt(wanted.name, 64), Repeats::limit));
    co_return true;
  }

  [[nodiscard]] bool has_new_message_from_person() const {
    return std::ranges::any_of(new_messages(),
                               [](const queue::Item& item) { return item.origin == queue::Origin::person; });
  }

  Task<ToolResult> attempt(Tool* tool, const std::string& name, const Call& call) {
    if (tool == nullptr) {
      std::vector<std::string> names;
      for (const auto& known : tools_) names.push_back(known->spec().name);
      co_return ToolResult::error(fmt::format(R"(You have no tool "{}".{} Your tools: {}.)", excerpt(name, 64),
                                              did_you_mean(name, names), names.empty() ? "none" : join(names, ", ")));
    }
    if (!call.arguments.is_object()) {
      co_return ToolResult::error("The arguments are not a valid JSON object. Its schema: " + tool->spec().parameters);
    }
    try {
      co_return co_await tool->run(call);
    } catch (const std::exception& exception) {
      if (is_cancellation(exception)) throw;
      log::error("the tool {} failed: {}", name, exception.what());
      co_return ToolResult::error(fmt::format("The tool failed: {}", exception.what()));
    }
  }

  Workshop& workshop_;
  Turn& turn_;
  Journal& journal_;
  Context& context_;
  ModelCaller& caller_;
  Tools tools_;
  Repeats repeats_;
  /// What the model said beside its calls. It is the answer if the model has nothing to add.
  std::string last_words_;
};

Task<> compact_on_request(const Turn& turn, Journal& journal, ModelCaller& caller) {
  const std::int64_t before = estimate_tokens(journal.context().entries());
  const auto done = co_await caller.compact(0, turn.first().text);
  if (!done) co_return co_await journal.finish_with_notice(Ending::failed, done.error().message);
  co_await journal.finish_with_notice(
      Ending::answered, *done ? fmt::format("Compacted from about {} to {} tokens. The transcript keeps everything.",
                                            before, estimate_tokens(journal.context().entries()))
                              : "There is too little here to compact.");
}

std::string why_it_ended(const Turn& turn, Ending ending) {
  if (turn.agent() == nullptr) return fmt::format("The agent `{}` is no longer in the config.", turn.session.agent);
  switch (ending) {
    case Ending::stopped:
      return "The turn was stopped.";
    case Ending::timed_out:
      return "I ran out of time for this turn. Reply to let me go on.";
    case Ending::gave_up:
      return "The gateway went down each time it worked on this, so I have given it up. Other messages will work.";
    default:
      return "Something went wrong inside the gateway while it worked on this. Its log has the cause.";
  }
}

}  // namespace

Task<> run_turn(Workshop& workshop, Turn& turn, Journal& journal) {
  Context& context = journal.context();
  if (turn.first().purpose == reset_purpose) {
    context.restart();
    turn.session.heard = turn.first().heard;
    co_return co_await journal.finish(Ending::silent, "");
  }
  if (!turn.first().taken) begin_context(workshop, turn, context);
  auto models = models_for(turn);
  if (!models) co_return co_await journal.finish_with_notice(Ending::failed, models.error().message);
  const Result<RoleFiles> role = role_files_for(turn, workshop.observers);
  if (!role) co_return co_await journal.finish_with_notice(Ending::failed, role.error().message);
  co_await post_role_warnings(workshop, turn, *role);
  context.load();
  Tools tools = co_await workshop.tools.for_turn(turn);
  if (speaks_only_by_tool(turn, tools)) journal.keep_reply_private();
  const auto preamble = workshop.preambles.share({system_prompt(turn, *role, workshop.observers), specs_of(tools)});
  ModelCaller caller(workshop, turn, journal, std::move(*models), *preamble);
  co_await caller.describe_models();
  if (turn.first().purpose == compact_purpose) co_return co_await compact_on_request(turn, journal, caller);
  TurnLoop loop(workshop, turn, journal, caller, std::move(tools));
  co_await loop.run();
}

Task<> end_turn(Workshop& workshop, Turn& turn, Journal& journal, Ending ending) {
  std::string why = why_it_ended(turn, ending);
  // The next turn should know what was asked, unless that may be what broke this one.
  if (ending == Ending::stopped || ending == Ending::timed_out) {
    const bool known = turn.first().taken || !turn.first().purpose.empty();
    model::Entry input = known ? model::Entry{} : co_await compose_input(workshop, turn, turn.wakes);
    input.text += fmt::format("\n[That turn was {}. Do not take it up again unless you are asked to.]",
                              ending == Ending::stopped ? "stopped by a person" : "ended at its time limit");
    journal.context().append(std::move(input), workshop.clock.now());
  }
  co_await journal.finish_with_notice(ending, std::move(why));
}

}  // namespace crewd::agent
