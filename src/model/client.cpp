#include "crewd/model/client.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/model/usage.hpp"
#include "crewd/phrases/models.hpp"

#include "adjustments.hpp"
#include "attempt.hpp"
#include "rehearsal.hpp"

namespace crewd::model {
namespace {

constexpr Duration offline_patience = 60min;
/// OpenAI's limit, which others have copied.
constexpr std::size_t common_tool_limit = 128;

bool is_repairable(Cause cause) {
  return cause == Cause::overflow || cause == Cause::bad_replay || cause == Cause::bad_media;
}

/// The caller is never asked to remove what the request does not hold.
Cause cause_for(const ModelError& error, const Request& request) {
  const auto has_media = [](const Entry& entry) { return !entry.media.empty(); };
  const auto has_replay = [](const Entry& entry) { return !entry.replay.empty(); };
  if (error.cause == Cause::request_too_large) {
    return std::ranges::any_of(request.entries, has_media) ? Cause::bad_media : Cause::overflow;
  }
  if (error.cause == Cause::bad_media && std::ranges::none_of(request.entries, has_media)) return Cause::rejected;
  if (error.cause == Cause::bad_replay && std::ranges::none_of(request.entries, has_replay)) return Cause::rejected;
  return error.cause;
}

bool may_have_too_many_tools(const ModelError& error, const Request& request) {
  if (error.cause != Cause::rejected || request.tools.size() <= common_tool_limit) return false;
  const std::string words = lower(error.detail);
  return words.contains("tools") || words.contains("function");
}

/// An MCP server's tools, whose names hold "__", give way to our own.
std::vector<ToolSpec> tools_within_limit(std::span<const ToolSpec> tools) {
  std::vector<ToolSpec> kept;
  for (const bool remote : {false, true}) {
    for (const ToolSpec& tool : tools) {
      if (tool.name.contains("__") == remote && kept.size() < common_tool_limit) kept.push_back(tool);
    }
  }
  return kept;
}

void report(const config::Model& model, const Request& request, const Limits& limits) {
  if (request.on_limits && (limits.context_tokens || limits.max_tokens)) request.on_limits(model, limits);
}

/// A garbled reply is paid for too.
void add_discarded(Reply& reply, const Usage& discarded, const config::Model& model) {
  reply.discarded_tokens = discarded.prompt() + discarded.output;
  add_usage(reply.usage, discarded);
  if (reply.cost) *reply.cost += cost_of(discarded, model).value_or(0);
}

/// One of the models given, and how it last failed.
struct Candidate {
  const config::Model* model = nullptr;
  std::size_t place = 0;
  std::optional<Cause> failure;

  [[nodiscard]] bool can_be_tried() const { return model->unusable.empty() && (!failure || failure == Cause::offline); }

  [[nodiscard]] Fault fault() const {
    if (failure) {
      Fault fault = fault_of(*failure, *model);
      fault.model = place;
      return fault;
    }
    return {Failure::unusable, phrases::model_unusable(model->ref(), excerpt(model->unusable, 300))};
  }
};

/// Tells of the first model, which is the one to repair, and of the last that was tried in its place.
Fault final_fault(std::span<const Candidate> candidates) {
  if (candidates.empty()) return {Failure::unusable, phrases::no_model()};
  Fault fault = candidates.front().fault();
  const auto last = std::find_if(candidates.rbegin(), std::prev(candidates.rend()),
                                 [](const Candidate& candidate) { return candidate.failure.has_value(); });
  if (&*last == &candidates.front()) return fault;
  const Fault other = last->fault();
  if (fault.kind == Failure::unusable) fault.kind = other.kind;
  if (!fault.message.ends_with('.')) fault.message += '.';
  fault.message += phrases::the_fallback() + other.message;
  return fault;
}

class RetryingClient final : public Client {
 public:
  RetryingClient(net::Client& http, Clock& clock) : http_(http), clock_(clock) {}

  Task<Result<Reply, Fault>> ask(std::span<const config::Model> models, const Request& request) override {
    std::vector<Candidate> candidates;
    for (const config::Model& model : models) {
      if (!model.unusable.empty()) log::debug("[model] skipping {}: {}", model.ref(), model.unusable);
      candidates.push_back({.model = &model, .place = candidates.size()});
    }
    const Duration deadline = clock_.awake() + offline_patience;
    // Only models that the network could not reach are tried again after a round.
    for (int round = 0;; ++round) {
      for (Candidate& candidate : candidates) {
        if (!candidate.can_be_tried()) continue;
        const bool has_fallback = std::ranges::count_if(candidates, &Candidate::can_be_tried) > 1;
        auto reply = co_await ask_with_tools_that_fit(*candidate.model, request, has_fallback);
        if (reply) {
          reply->answered_by = candidate.place;
          co_return std::move(*reply);
        }
        candidate.failure = reply.error();
        if (is_repairable(reply.error())) co_return std::unexpected(candidate.fault());
      }
      if (std::ranges::none_of(candidates, &Candidate::can_be_tried) || clock_.awake() >= deadline) {
        co_return std::unexpected(final_fault(candidates));
      }
      co_await clock_.sleep(backoff(std::min(round, 8), 1s, 30s));
    }
  }

 private:
  /// Only a model that refuses the whole list of tools gets a shorter one.
  Task<Result<Reply, Cause>> ask_with_tools_that_fit(const config::Model& model, const Request& request,
                                                     bool has_fallback) {
    if (request.tools.size() <= common_tool_limit || !tool_limited_.contains(model.ref())) {
      auto reply = co_await ask_one(model, request, has_fallback);
      if (reply) co_return std::move(*reply);
      if (!may_have_too_many_tools(reply.error(), request))
        co_return std::unexpected(cause_for(reply.error(), request));
    }
    const std::vector<ToolSpec> kept = tools_within_limit(request.tools);
    Request shorter = request;
    shorter.tools = kept;
    auto reply = co_await ask_one(model, shorter, has_fallback);
    if (!reply) co_return std::unexpected(cause_for(reply.error(), request));
    if (tool_limited_.insert(model.ref()).second) {
      log::warn("[model] {} refused {} tools and gets the first {}. Choose among the MCP tools with tools.deny.",
                model.ref(), request.tools.size(), kept.size());
    }
    co_return std::move(*reply);
  }

  Task<Result<Reply, ModelError>> ask_one(const config::Model& model, const Request& request, bool has_fallback) {
    if (model.api == config::Api::rehearsal) co_return rehearse(built_in_script(), request);
    const std::string key = fmt::format("{} {} {}", model.ref(), model.thinking, model.temperature.value_or(-1));
    const auto known = adjustments_.find(key);
    AdjustedQuery adjusted(model, request, known == adjustments_.end() ? Adjustments{} : known->second, clock_.awake());
    RetryState state{.has_fallback = has_fallback};
    Usage discarded;
    while (true) {
      auto reply = co_await attempt(http_, clock_, adjusted.query());
      if (reply) {
        adjustments_[key] = adjusted.adjustments();
        report(model, request, adjusted.limits());
        if (discarded.prompt() + discarded.output > 0) add_discarded(*reply, discarded, model);
        co_return std::move(*reply);
      }
      ModelError& error = reply.error();
      log::warn("[model] {} failed: {}", model.ref(), error.detail);
      if (request.on_error) request.on_error(error.detail);
      add_usage(discarded, error.usage);
      if (adjusted.adjust(error, clock_.awake())) continue;
      const auto delay = retry_delay(error, state);
      if (!delay) {
        report(model, request, {.context_tokens = adjusted.limits().context_tokens});
        co_return std::unexpected(std::move(error));
      }
      ++state.retries;
      state.waited += *delay;
      co_await clock_.sleep(*delay);
    }
  }

  net::Client& http_;
  Clock& clock_;
  /// What worked, for each configured model and setting.
  std::map<std::string, Adjustments> adjustments_;
  /// The configured models that have refused a long list of tools and taken a shorter one.
  std::set<std::string> tool_limited_;
};

}  // namespace

std::unique_ptr<Client> make_client(net::Client& http, Clock& clock) {
  return std::make_unique<RetryingClient>(http, clock);
}

}  // namespace crewd::model
