// The models that have an engine, and those that have an API, as one chain of fallbacks. Use from the event loop only.
#pragma once

#include <memory>

#include "crewd/model/client.hpp"

namespace crewd::engines {

class Pool;

class Client final : public model::Client {
 public:
  explicit Client(std::unique_ptr<model::Client> apis) : apis_(std::move(apis)) {}

  Task<Result<model::Reply, model::Fault>> ask(std::span<const config::Model> models,
                                               const model::Request& request) override;

  /// Set it before a model with an engine is asked.
  Pool* pool = nullptr;

 private:
  Task<Result<model::Reply, model::Fault>> ask_in_order(std::span<const config::Model> models,
                                                        const model::Request& request);
  Task<Result<model::Reply, model::Fault>> ask_engine(const config::Model& model, const model::Request& request,
                                                      bool has_fallback) const;

  std::unique_ptr<model::Client> apis_;
};

}  // namespace crewd::engines
