#include "model_caller.hpp"

#include <algorithm>

#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/chat/tokens.hpp"
#include "crewd/phrases/models.hpp"
#include "crewd/phrases/turns.hpp"

namespace crewd::agent {
namespace {

constexpr int most_repairs = 16;

bool has_image(const model::Entry& entry) {
  return std::ranges::any_of(entry.media,
                             [](const model::Media& media) { return media.media_type.starts_with("image/"); });
}

std::function<void(std::string_view)> previewer(chat::Activity* activity) {
  if (activity == nullptr || !activity->previews()) return {};
  return [activity](std::string_view text) {
    if (auto visible = mask_secrets_so_far(chat::visible_so_far(text)); !visible.empty())
      activity->preview(std::move(visible));
  };
}

model::Asker asker_for(store::Database& db, const Turn& turn, bool has_begun) {
  return {.session = turn.session.key,
          .workspace = turn.workspace(),
          .for_owner = is_for_owner(db, turn),
          .begun_by = has_begun ? last_model(db, turn.session.id) : ""};
}

}  // namespace

Result<std::vector<config::Model>> models_for(const Turn& turn) {
  const std::string& chosen = turn.first().model.empty() ? turn.session.model : turn.first().model;
  if (chosen.empty()) return turn.agent()->models;
  auto model = turn.config->find_model(*turn.agent(), chosen);
  if (!model) return phrases::back_to_default.error(model.error().message);
  return std::vector{std::move(*model)};
}

ModelCaller::ModelCaller(TurnServices& services, Turn& turn, Journal& journal, std::vector<config::Model> models,
                         const Preamble& preamble)
    : services_(services),
      turn_(turn),
      journal_(journal),
      context_(journal.context()),
      payer_(services.budgets != nullptr ? services.budgets->payer_for(turn) : nullptr),
      models_(std::move(models)),
      system_(preamble.system),
      tools_(preamble.tools),
      first_position_(turn.first().taken ? 0 : context_.length()) {}

Task<Result<model::Reply, model::Fault>> ModelCaller::call(std::span<const config::Model> models,
                                                           model::Request request) {
  request.on_limits = [this](const config::Model& model, const model::Limits& limits) { learn(model, limits); };
  request.on_error = [this](std::string_view error) { journal_.set_model_error(error); };
  if (std::ranges::any_of(models, [](const config::Model& model) { return model.engine != nullptr; })) {
    request.asker = asker_for(services_.writer.db(), turn_, journal_.steps() > 0);
    // Only the conversation itself has a cache key. A summary is asked for apart from it.
    if (request.cache_key.empty()) request.asker.session.clear();
  }
  const Duration began = services_.clock.awake();
  Budgets::Charged charged{.for_person = turn_.attended()};
  if (payer_) {
    charged = co_await services_.budgets->ask(turn_, *payer_, models, request);
  } else {
    charged.reply = co_await services_.models.ask(models, request);
  }
  auto reply = std::move(charged.reply);
  if (reply) {
    journal_.set_model_error("");
    journal_.add_call({.at = services_.clock.now(),
                       .took = services_.clock.awake() - began,
                       .model = models[reply->answered_by].ref(),
                       .usage = reply->usage,
                       .cost = reply->cost,
                       .attended = charged.for_person,
                       .payer = payer_ ? payer_->work : 0});
  }
  co_return reply;
}

Task<> ModelCaller::describe_models() {
  for (config::Model& model : models_) {
    if (model.unusable.empty()) model = co_await services_.models.describe(model);
  }
  const auto usable = std::ranges::find_if(models_, [](const config::Model& model) { return model.unusable.empty(); });
  current_ = usable == models_.end() ? 0 : static_cast<std::size_t>(usable - models_.begin());
}

void ModelCaller::learn(const config::Model& model, const model::Limits& limits) {
  services_.models.learn(model, limits);
  for (config::Model& ours : models_) {
    if (ours.ref() != model.ref()) continue;
    ours.context_tokens = limits.context_tokens.value_or(ours.context_tokens);
    ours.max_tokens = limits.max_tokens.value_or(ours.max_tokens);
  }
}

std::int64_t ModelCaller::fixed_tokens() const { return estimate_tokens(system_) + estimate_tokens(tools_); }

std::int64_t ModelCaller::room() const {
  const config::Model& model = models_[current_];
  return model.context_tokens - std::min(model.max_tokens, model.context_tokens / 4) - (model.context_tokens / 10);
}

bool ModelCaller::is_nearly_full() const {
  const std::int64_t fixed = fixed_tokens();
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
    co_await journal_.announce("compacted", phrases::was_compacted());
  }
  co_return compacted;
}

Task<Result<model::Reply, model::Fault>> ModelCaller::next() {
  context_.trim_old_results();
  if (turn_.config->turns.compaction.enabled && is_nearly_full()) {
    // If this fails the request may fit all the same.
    if (const auto done = co_await make_room(0); !done) log::warn("{}: {}", turn_.session.key, done.error().message);
  }
  pressure_ = 0;
  std::string earlier_faults;
  for (int repairs = 0;; ++repairs) {
    auto reply = co_await call(
        models_, {system_, tools_, context_.entries(), turn_.session.agent, previewer(journal_.activity())});
    if (!reply && reply.error().kind == model::Failure::rejected && !refuses_by_size_) {
      reply = co_await retry_without_unanswered(std::move(reply.error()));
    }
    if (reply) {
      co_await announce_unseen_images(models_[reply->answered_by]);
      co_return reply;
    }
    model::Fault& fault = reply.error();
    if (repairs < most_repairs) {
      const auto repaired = co_await repair(fault);
      if (repaired.value_or(false)) continue;
      if (!repaired) fault = repaired.error();
    }
    // The client asks no fallback after an overflow, since that can usually be repaired.
    earlier_faults += fault.message;
    if (fault.kind != model::Failure::overflow || !drop_current_model()) {
      co_return std::unexpected(model::Fault{fault.kind, std::move(earlier_faults)});
    }
    earlier_faults += phrases::the_fallback_says();
  }
}

bool ModelCaller::drop_current_model() {
  const auto usable = std::find_if(models_.begin() + static_cast<std::ptrdiff_t>(current_) + 1, models_.end(),
                                   [](const config::Model& model) { return model.unusable.empty(); });
  if (usable == models_.end()) return false;
  models_.erase(models_.begin(), usable);
  current_ = 0;
  return true;
}

Task<> ModelCaller::announce_unseen_images(const config::Model& model) {
  const auto entries = context_.entries();
  if (model.images || entries.empty() || entries.back().role != model::Role::user || !has_image(entries.back()))
    co_return;
  co_await journal_.announce("images", phrases::sees_no_images(model.ref()));
}

}  // namespace crewd::agent
