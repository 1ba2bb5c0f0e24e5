// The one way to a model, with what is being forgotten taken out of each request.
#pragma once

#include <functional>
#include <vector>

#include "crewd/model/client.hpp"

namespace crewd::app {

/// Returns the entries to send in place of these; none when they may go as they are.
using Censor = std::function<std::vector<model::Entry>(std::span<const model::Entry>)>;

class CensoredClient final : public model::Client {
 public:
  /// `censor` may be set later. Both must outlive this.
  CensoredClient(model::Client& inner, const Censor& censor) : inner_(inner), censor_(censor) {}

  Task<Result<model::Reply, model::Fault>> ask(std::span<const config::Model> models,
                                               const model::Request& request) override {
    auto entries = censor_ ? censor_(request.entries) : std::vector<model::Entry>();
    return entries.empty() ? inner_.ask(models, request) : ask_with(models, request, std::move(entries));
  }

 private:
  Task<Result<model::Reply, model::Fault>> ask_with(std::span<const config::Model> models, model::Request request,
                                                    std::vector<model::Entry> entries) {
    request.entries = entries;
    co_return co_await inner_.ask(models, request);
  }

  model::Client& inner_;
  const Censor& censor_;
};

}  // namespace crewd::app
