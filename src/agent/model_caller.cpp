#include "model_caller.hpp"

#include <algorithm>

#include "crewd/agent/budgets.hpp"
#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/chat/tokens.hpp"

namespace crewd::agent {
namespace {

constexpr int most_repairs = 16;

std::function<void(std::string_view)> previewer(chat::Activity* activity) {
  if (activity == nullptr || !activity->previews()) return {};
  // The work of a preview grows with the text, so a long reply is shown in larger steps.
  return [activity, shown = std::size_t{0}](std::string_view text) mutable {
    if (text.size() >= shown && text.size() < shown + (shown / 100)) return;
    shown = text.size();
    if (auto visible = mask_secrets_so_far(chat::visible_so_far(text)); !visible.empty())
      activity->preview(std::move(visible));
  };
}

}  // namespace

Result<std::vector<config::Model>> models_for(const Turn& turn) {
  const std::string& chosen = turn.first().model.empty() ? turn.session.model : turn.first().model;
  if (chosen.empty()) return turn.agent()->models;
  auto model = turn.config->find_model(*turn.agent(), chosen);
  if (!model) return fail("{} `!model default` goes back to the agent's own.", model.error().message);
  return std::vector{std::move(*model)};
}

ModelCaller::ModelCaller(Workshop& workshop, Turn& turn, Journal& journal, std::vector<config::Model> models,
                         const Preamble& preamble)
    : workshop_(workshop),
      turn_(turn),
      journal_(journal),
      context_(journal.context()),
      models_(std::move(models)),
      system_(preamble.system),
      tools_(preamble.tools),
      first_position_(turn.first().taken ? 0 : context_.length()) {}

Task<Result<model::Reply, model::Fault>> ModelCaller::call(std::span<const config::Model> models,
                                                           const model::Request& request) {
  const Duration began = workshop_.clock.awake();
  Budgets::Charged charged{.for_person = turn_.attended()};
  if (workshop_.budgets != nullptr) {
    charged = co_await workshop_.budgets->ask(turn_, models, request);
  } else {
    charged.reply = co_await workshop_.models.ask(models, request);
  }
  auto reply = std::move(charged.reply);
  if (reply) {
    journal_.add_spent({.at = workshop_.clock.now(),
                        .took = workshop_.clock.awake() - began,
                        .model = models[reply->answered_by].ref(),
                        .usage = reply->usage,
                        .cost = reply->cost,
                        .attended = charged.for_person});
  }
  co_return reply;
}

std::int64_t ModelCaller::room() const {
  const auto usable = std::ranges::find_if(models_, [](const config::Model& model) { return model.unusable.empty(); });
  const config::Model& model = usable == models_.end() ? models_.front() : *usable;
  return model.context_tokens - std::min(model.max_tokens, model.context_tokens / 4) - (model.context_tokens / 10);
}

bool ModelCaller::is_nearly_full() const {
  const std::int64_t fixed = estimate_tokens(system_) + estimate_tokens(tools_);
  // No summary can make room then, and one before every call would only cost money.
  if (fixed >= room()) return false;
  const auto entries = context_.entries();
  const auto reply = std::find_if(entries.rbegin(), entries.rend(),
                                  [](const model::Entry& entry) { return entry.role == model::Role::assistant; });
  const std::int64_t reported = turn_.session.context_tokens + estimate_tokens(std::span(reply.base(), entries.end()));
  return std::max(reported, fixed + estimate_tokens(entries)) > room();
}

Task<Result<bool, model::Fault>> ModelCaller::make_room(int pressure) {
  auto compacted = co_await compact(pressure);
  if (compacted.value_or(false) && turn_.config->turns.compaction.notify) {
    co_await journal_.announce("compacted", "This conversation has grown long, so its older part was summarised.");
  }
  co_return compacted;
}

Task<Result<model::Reply, model::Fault>> ModelCaller::next() {
  const bool may_compact = turn_.config->turns.compaction.enabled;
  if (may_compact && is_nearly_full()) {
    // If this fails the request may fit all the same.
    if (const auto done = co_await make_room(0); !done) log::warn("{}: {}", turn_.session.key, done.error().message);
  }
  int pressure = 0;
  for (int repairs = 0;; ++repairs) {
    const model::Request request{system_, tools_, context_.entries(), turn_.session.agent,
                                 previewer(journal_.activity())};
    auto reply = co_await call(models_, request);
    if (reply || repairs == most_repairs) co_return reply;

    bool repaired = false;
    switch (reply.error().kind) {
      case model::Failure::overflow: {
        if (!may_compact) break;
        const auto compacted = co_await make_room(pressure++);
        if (!compacted) co_return std::unexpected(compacted.error());
        repaired = *compacted || context_.drop_media() || context_.shorten();
        break;
      }
      case model::Failure::bad_replay:
        repaired = context_.drop_replay();
        break;
      case model::Failure::bad_media:
        repaired = context_.drop_media();
        break;
      case model::Failure::rejected:
        co_return co_await retry_without_unanswered(std::move(reply.error()));
      default:
        break;
    }
    if (!repaired) co_return reply;
  }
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
