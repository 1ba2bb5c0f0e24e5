// Searching by meaning, for memory and lessons alike. Rows are embedded when their corpus is searched, so nothing
// runs in between. Use from the event loop only.
#pragma once

#include <map>

#include "crewd/agent/budgets.hpp"
#include "crewd/config/senses.hpp"
#include "crewd/store/vectors.hpp"

namespace crewd::tools {

class Meanings {
 public:
  Meanings(Scope& scope, Clock& clock, store::Writer& writer, net::Client& http, agent::Budgets& budgets)
      : scope_(scope), clock_(clock), writer_(writer), http_(http), budgets_(budgets) {}

  struct Found {
    std::vector<store::Neighbour> nearest;
    std::string caveat;  ///< For the model, when the search by meaning was not made, or not whole.
  };

  /// Finds nothing unless `settings` name a model. Rows that take long to embed are finished without the turn.
  Task<Found> search(const agent::Turn& turn, const config::MemorySearch& settings, store::Corpus corpus,
                     std::string_view query);

 private:
  struct Embedder {
    config::Model model;
    agent::Bill bill;
  };
  struct Absence {
    Duration until{};
    std::string why;
  };

  Task<Result<std::vector<std::vector<float>>, model::Fault>> embed(const Embedder& embedder,
                                                                    std::vector<std::string> texts, Duration limit);
  Task<> fill(Embedder embedder, store::Corpus corpus, std::string version);

  Scope& scope_;
  Clock& clock_;
  store::Writer& writer_;
  net::Client& http_;
  agent::Budgets& budgets_;
  std::map<std::string, Job> fillings_;  ///< By corpus.
  /// The models that have lately kept a search waiting in vain.
  std::map<std::string, Absence> absences_;
};

}  // namespace crewd::tools
