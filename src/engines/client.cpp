#include "crewd/engines/client.hpp"

#include <algorithm>

#include "crewd/engines/pool.hpp"
#include "crewd/phrases/models.hpp"

namespace crewd::engines {
namespace {

using model::Failure;

bool has_engine(const config::Model& model) { return model.engine != nullptr; }
bool is_usable(const config::Model& model) { return model.unusable.empty(); }

bool is_repairable(const model::Fault& fault) {
  return fault.kind == Failure::overflow || fault.kind == Failure::bad_replay || fault.kind == Failure::bad_media;
}

void add_fault(std::optional<model::Fault>& all, model::Fault next) {
  if (!all) {
    all = std::move(next);
    return;
  }
  if (all->kind == Failure::unusable) all->kind = next.kind;
  all->message += phrases::the_fallback() + next.message;
  if (next.limit && (!all->limit || next.limit->until < all->limit->until)) all->limit = std::move(next.limit);
}

}  // namespace

Task<Result<model::Reply, model::Fault>> Client::ask(std::span<const config::Model> models,
                                                     const model::Request& request) {
  return std::ranges::any_of(models, has_engine) ? ask_in_order(models, request) : apis_->ask(models, request);
}

Task<Result<model::Reply, model::Fault>> Client::ask_in_order(std::span<const config::Model> models,
                                                              const model::Request& request) {
  std::optional<model::Fault> faults;
  for (std::size_t place = 0; place < models.size();) {
    const auto rest = models.subspan(place);
    const auto apis = std::span(rest.begin(), std::ranges::find_if(rest, has_engine));
    // Work that a subscription has begun waits for it, and does not move to a model that is billed.
    const bool waits = rest.front().ref() == request.asker.begun_by;
    const bool has_fallback = !waits && std::ranges::any_of(rest.subspan(1), is_usable);
    auto reply = co_await (apis.empty() ? ask_engine(rest.front(), request, has_fallback) : apis_->ask(apis, request));
    if (reply) {
      reply->answered_by += place;
      co_return reply;
    }
    reply.error().model += place;
    if (is_repairable(reply.error()) || (reply.error().limit && waits)) co_return reply;
    add_fault(faults, std::move(reply.error()));
    place += std::max<std::size_t>(apis.size(), 1);
  }
  co_return std::unexpected(std::move(*faults));
}

Task<Result<model::Reply, model::Fault>> Client::ask_engine(const config::Model& model, const model::Request& request,
                                                            bool has_fallback) const {
  const config::Engine& engine = *model.engine;
  if (!request.asker.for_owner && !engine.for_anyone) {
    co_return std::unexpected(model::Fault{Failure::unusable, phrases::engine_for_owners(model.ref())});
  }
  if (auto limit = pool->known_limit(model); limit && has_fallback) {
    co_return std::unexpected(model::Fault{.kind = Failure::throttled,
                                           .message = engine.title + " " + phrases::engine_at_limit() + ".",
                                           .limit = std::move(limit)});
  }
  co_return co_await pool->ask(model, request);
}

}  // namespace crewd::engines
