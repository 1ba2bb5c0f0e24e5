// Changing a context that a model has refused, until it is accepted.
#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/phrases/turns.hpp"

#include "model_caller.hpp"

namespace crewd::agent {
namespace {

/// The least that a window must leave for the conversation and the reply.
constexpr std::int64_t least_free_tokens = 1024;
/// A conversation this long may be why a request was refused, whatever the refusal says.
constexpr std::int64_t suspect_tokens = 4000;

}  // namespace

Task<Result<bool, model::Fault>> ModelCaller::repair(model::Fault& fault) {
  switch (fault.kind) {
    case model::Failure::overflow:
      current_ = fault.model;
      co_return co_await repair_overflow(fault);
    case model::Failure::over_minute_limit:
      co_return is_long() ? co_await shrink() : false;
    case model::Failure::rejected:
      if (!refuses_by_size_) refuses_by_size_ = co_await takes_short_version();
      co_return refuses_by_size_ ? co_await shrink() : false;
    case model::Failure::bad_replay:
      co_return context_.drop_replay();
    case model::Failure::bad_media:
      co_return co_await drop_media();
    default:
      co_return false;
  }
}

Task<Result<bool, model::Fault>> ModelCaller::repair_overflow(model::Fault& fault) {
  const config::Model& model = models_[current_];
  const bool fills_window = fixed_tokens() + least_free_tokens > model.context_tokens;
  if (!fills_window) {
    auto shrunk = co_await shrink();
    if (!shrunk || *shrunk || estimate_tokens(context_.entries()) > least_free_tokens) co_return shrunk;
  }
  fault.message = phrases::window_too_small(
      model.ref(), fills_window ? fmt::format(" ({} tokens)", model.context_tokens) : "", estimate_tokens(system_),
      estimate_tokens(tools_), model.api == config::Api::ollama ? phrases::raise_window() : phrases::larger_window());
  co_return false;
}

Task<Result<bool, model::Fault>> ModelCaller::shrink() {
  if (!turn_.config->turns.compaction.enabled) co_return false;
  auto compacted = co_await make_room(pressure_++);
  if (!compacted || *compacted) co_return compacted;
  if (co_await drop_media()) co_return true;
  if (!context_.shorten()) co_return false;
  co_await journal_.announce("shortened", phrases::text_shortened());
  co_return true;
}

Task<bool> ModelCaller::drop_media() {
  if (!context_.drop_media()) co_return false;
  co_await journal_.announce("media", phrases::media_dropped());
  co_return true;
}

bool ModelCaller::is_long() const { return estimate_tokens(context_.entries()) >= suspect_tokens; }

/// Some servers refuse a long request without saying why. A few tokens find out: the same request with short texts.
Task<bool> ModelCaller::takes_short_version() {
  constexpr std::size_t last_entries = 8;
  constexpr std::size_t bytes_each = 200;
  if (!is_long() || !turn_.config->turns.compaction.enabled) co_return false;
  auto last = context_.entries().last(std::min(last_entries, context_.entries().size()));
  while (!last.empty() && last.front().role == model::Role::tool) last = last.subspan(1);
  std::vector<model::Entry> entries(last.begin(), last.end());
  for (model::Entry& entry : entries) entry.text = abridge(entry.text, bytes_each);
  entries.push_back({.text = "[This is a test of the connection. Reply with one word.]"});
  co_return (co_await call({&models_[current_], 1}, {system_, tools_, entries, turn_.session.agent})).has_value();
}

/// A message that the model refuses would otherwise fail every later turn too. The refusal may have another cause,
/// such as a setting, so the message is withheld only if that helps.
Task<Result<model::Reply, model::Fault>> ModelCaller::retry_without_unanswered(model::Fault fault) {
  const Session untouched = turn_.session;
  Context trial = context_;
  const bool had_replay = trial.drop_replay();
  if (trial.withhold_unanswered(first_position_) || had_replay) {
    auto reply = co_await call(models_, {system_, tools_, trial.entries(), turn_.session.agent});
    if (reply) {
      context_.withhold_unanswered(first_position_);
      context_.drop_replay();
      co_return reply;
    }
  }
  turn_.session = untouched;
  co_return std::unexpected(std::move(fault));
}

}  // namespace crewd::agent
