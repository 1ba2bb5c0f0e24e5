// Pool: the vendors' programs that are running, one for each session. A program holds nothing but a copy of crewd's
// transcript, so any of them may be stopped between two requests. Use from the event loop only.
#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <memory>
#include <string>

#include "crewd/agent/turn.hpp"
#include "crewd/base/async.hpp"
#include "crewd/config/engine.hpp"
#include "crewd/model/client.hpp"
#include "crewd/permissions/boundary.hpp"

namespace crewd::engines {

class Program;

struct Needs {
  Scope& scope;
  Clock& clock;
  /// Where programs run that have no tools of their own. No agent can write there, so none can leave them settings.
  std::filesystem::path folder;
};

class Pool final : public agent::TurnObserver {
 public:
  explicit Pool(Needs needs) : needs_(std::move(needs)) {}

  /// `model` has an engine. Cancelling stops the program.
  Task<Result<model::Reply, model::Fault>> ask(const config::Model& model, const model::Request& request);
  /// The limit that the model last met, until it ends.
  [[nodiscard]] std::optional<model::UsageLimit> known_limit(const config::Model& model) const;
  /// For a call that a program wants to carry out with a tool of its own.
  [[nodiscard]] std::optional<permissions::StandIn> stand_in(const agent::Call& call) const;

  void finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) override;

 private:
  struct Kept {
    std::string session;
    std::shared_ptr<Program> program;
    Job expiry;
  };

  Task<Result<model::Reply, model::Fault>> ask_program(std::shared_ptr<Program> program, const model::Request& request);
  [[nodiscard]] std::shared_ptr<Program> find(std::string_view session) const;
  /// Null when the session has none.
  std::shared_ptr<Program> take(std::string session);
  void keep(const std::string& session, std::shared_ptr<Program> program);
  Task<> expire(std::string session, Duration idle);

  Needs needs_;
  std::list<Kept> kept_;  ///< The longest idle first.
  /// By model, since a plan may limit one and not another.
  std::map<std::string, model::UsageLimit> limits_;
};

}  // namespace crewd::engines
