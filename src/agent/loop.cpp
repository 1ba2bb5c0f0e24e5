#include "loop.hpp"

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/model/limits.hpp"
#include "crewd/phrases/turns.hpp"

namespace crewd::agent {
namespace {

/// Secrets are masked first, so that the cut cannot leave half of one.
void cut_if_overlong(model::Entry& said) {
  if (said.text.size() <= model::max_reply_bytes) return;
  const chat::Language in = chat::language_of(said.text);
  said.text = phrases::cut_at_size(in, head(mask_secrets(std::move(said.text)), model::max_reply_bytes),
                                   model::max_reply_bytes >> 20);
  said.replay.clear();
}

/// Why none of a reply's calls may run; empty when they may.
std::string excess_in(std::span<const model::ToolCall> calls) {
  if (calls.size() > model::max_calls_in_reply) return phrases::over_calls(model::max_calls_in_reply);
  std::size_t bytes = 0;
  for (const model::ToolCall& call : calls) bytes += call.arguments.size();
  return bytes > model::max_reply_bytes ? phrases::over_call_bytes(model::max_reply_bytes >> 20) : "";
}

class TurnLoop {
 public:
  TurnLoop(const Turn& turn, Journal& journal, ModelCaller& caller) : turn_(turn), journal_(journal), caller_(caller) {}

  Task<> answer(ToolRunner& tools) {
    co_await caller_.describe_models();
    while (!co_await tools.run_open_calls()) {
      co_await journal_.take_new_messages();
      if (const int limit = turn_.config->limits.turn_steps; journal_.steps() >= limit) {
        co_return co_await journal_.give_up(phrases::too_many_steps(limit));
      }
      auto asked = co_await ask_unless_in_the_way();
      if (!asked) co_return co_await journal_.set_aside();
      auto& reply = *asked;
      if (!reply) co_return co_await journal_.give_up(reply.error());
      cut_if_overlong(reply->entry);
      if (const std::string excess = excess_in(reply->entry.calls); !excess.empty())
        co_return co_await refuse_calls(std::move(*reply), excess);
      if (reply->entry.calls.empty()) co_return co_await conclude(std::move(*reply));
      if (!trim(reply->entry.text).empty()) last_words_ = reply->entry.text;
      add_reply(std::move(*reply));
      co_await journal_.save();
    }
  }

 private:
  /// No call is open here, so the model's work so far is all that is lost by giving way.
  Task<std::optional<Result<model::Reply, model::Fault>>> ask_unless_in_the_way() {
    std::optional<Result<model::Reply, model::Fault>> reply;
    if (!journal_.gives_way()) {
      reply = co_await caller_.next();
    } else if (!journal_.is_in_the_way()) {
      co_await race(store_in(reply, caller_.next()), journal_.until_in_the_way());
    }
    co_return reply;
  }

  void add_reply(model::Reply reply) {
    // The journal takes the usage for the context's size.
    reply.usage.input -= reply.discarded_tokens;
    journal_.add_reply(std::move(reply.entry), reply.usage);
  }

  Task<> refuse_calls(model::Reply reply, std::string_view excess) {
    reply.entry.calls.clear();
    reply.entry.replay.clear();
    add_reply(std::move(reply));
    return journal_.give_up(phrases::too_many_calls(excess));
  }

  Task<> conclude(model::Reply reply) {
    std::string text = trim(reply.entry.text).empty() ? last_words_ : reply.entry.text;
    const model::Stop stop = reply.stop;
    add_reply(std::move(reply));
    if (text.empty() && stop == model::Stop::refused) return journal_.give_up(phrases::model_declined());
    if (text.empty() && stop == model::Stop::length) {
      return journal_.give_up(phrases::output_used_up());
    }
    if (text.empty() && turn_.attended() && !journal_.reply_is_private()) return journal_.give_up(phrases::no_reply());
    if (stop == model::Stop::length) text += phrases::cut_at_limit(chat::language_of(text));
    return journal_.finish(queue::Ending::answered, mask_secrets(std::move(text)));
  }

  const Turn& turn_;
  Journal& journal_;
  ModelCaller& caller_;
  /// What the model said beside its calls. It is the answer if the model has nothing to add.
  std::string last_words_;
};

}  // namespace

Task<> answer_turn(const Turn& turn, Journal& journal, ModelCaller& caller, ToolRunner& tools) {
  TurnLoop loop(turn, journal, caller);
  co_await loop.answer(tools);
}

Task<> compact_turn(const Turn& turn, Journal& journal, ModelCaller& caller) {
  co_await caller.describe_models();
  const std::int64_t before = estimate_tokens(journal.context().entries());
  const auto done = co_await caller.compact(0, turn.first().text);
  if (!done) co_return co_await journal.finish_with_notice(queue::Ending::failed, done.error().message);
  co_await journal.finish_with_notice(queue::Ending::answered,
                                      *done ? phrases::compacted(before, estimate_tokens(journal.context().entries()))
                                            : phrases::too_little_to_compact());
}

}  // namespace crewd::agent
