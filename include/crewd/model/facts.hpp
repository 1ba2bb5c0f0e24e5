// What the configuration cannot know about a model: what its server reports, and what its errors have revealed.
// Use from the event loop only.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "crewd/base/async.hpp"
#include "crewd/model/client.hpp"
#include "crewd/store/writer.hpp"

namespace crewd::model {

/// What a server says about one of its models. Whatever it does not say is empty.
struct ServerReport {
  std::optional<std::int64_t> context_tokens;
  /// The most that Ollama can be asked for.
  std::optional<std::int64_t> trained_tokens;
  std::optional<std::int64_t> max_tokens;
  std::optional<bool> reasoning;
  std::optional<bool> images;
  std::optional<bool> pdf;
  std::optional<bool> tools;
  std::optional<bool> chats;  ///< False for a model that only embeds, or draws.
  std::optional<config::Prices> prices;
  /// The server runs the model on another's account, so it is not free.
  bool forwarded = false;
  /// False when the server is down, or still without the model, so that asking again soon may help.
  bool settled = true;
};

/// Asks Ollama, llama.cpp, vLLM, LM Studio, OpenRouter and their like, for a few seconds at most. The other vendors'
/// own servers are not asked.
[[nodiscard]] Task<ServerReport> ask_server(net::Client& http, config::Model model);

/// Replaces the facts that came from the catalog or were assumed.
void apply_report(const ServerReport& report, config::Model& model);

[[nodiscard]] store::Schema limits_schema();

/// Lowers the model's limits to those that its errors have revealed. They lapse after a week, since plans change, and
/// as soon as the config or the server gives another window.
void apply_learned_limits(store::Database& db, Time now, config::Model& model);

/// The gateway's knowledge. A server is first asked when one of its models is needed, and later in the background.
class Facts {
 public:
  Facts(Scope& scope, Clock& clock, net::Client& http, store::Writer& writer);
  ~Facts();
  Facts(const Facts&) = delete;
  Facts& operator=(const Facts&) = delete;

  Task<config::Model> describe(config::Model model);
  /// With what is known so far.
  [[nodiscard]] config::Model known(config::Model model);
  void learn(const config::Model& model, Limits limits);

 private:
  struct Record;
  Record& record_of(const config::Model& model);
  Task<> refresh(config::Model model);

  Scope& scope_;
  Clock& clock_;
  net::Client& http_;
  store::Writer& writer_;
  std::map<std::string, std::unique_ptr<Record>> records_;
  Signal answered_;
};

/// A client that takes what it knows about models from `facts`, once that has been set.
class InformedClient final : public Client {
 public:
  explicit InformedClient(std::unique_ptr<Client> inner) : inner_(std::move(inner)) {}

  Task<Result<Reply, Fault>> ask(std::span<const config::Model> models, const Request& request) override {
    return inner_->ask(models, request);
  }
  Task<config::Model> describe(config::Model model) override {
    return facts != nullptr ? facts->describe(std::move(model)) : Client::describe(std::move(model));
  }
  config::Model known(config::Model model) override {
    return facts != nullptr ? facts->known(std::move(model)) : model;
  }
  void learn(const config::Model& model, Limits limits) override {
    if (facts != nullptr) facts->learn(model, limits);
  }

  Facts* facts = nullptr;

 private:
  std::unique_ptr<Client> inner_;
};

}  // namespace crewd::model
