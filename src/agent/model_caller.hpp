// ModelCaller: gets a turn's next reply from its models, and repairs the context where the context is what they refuse.
#pragma once

#include <string>
#include <vector>

#include "journal.hpp"

namespace crewd::agent {

/// How many of the oldest entries a summary should replace; 0 when none can go. It keeps the latest turns that fit
/// in `keep_tokens`, and `keep_turns` of them if they fit in twice that. A call is never parted from its result.
[[nodiscard]] std::size_t choose_cut(std::span<const model::Entry> entries, std::int64_t keep_tokens, int keep_turns);

/// The session's or the wake's own model, which never falls back, or else the agent's.
[[nodiscard]] Result<std::vector<config::Model>> models_for(const Turn& turn);

class ModelCaller {
 public:
  /// `preamble` must outlive it.
  ModelCaller(Workshop& workshop, Turn& turn, Journal& journal, std::vector<config::Model> models,
              const Preamble& preamble);

  Task<Result<model::Reply, model::Fault>> next();
  /// Replaces the older part of the context with a summary, keeping less at each `pressure` from 0 up.
  /// False when there was nothing to replace. A failure changes nothing.
  Task<Result<bool, model::Fault>> compact(int pressure, std::string instructions = {});

 private:
  /// Every model call of a turn goes through here.
  Task<Result<model::Reply, model::Fault>> call(std::span<const config::Model> models, const model::Request& request);
  /// A compaction that nobody asked for.
  Task<Result<bool, model::Fault>> make_room(int pressure);
  Task<Result<model::Reply, model::Fault>> retry_without_unanswered(model::Fault fault);
  Task<Result<std::string, model::Fault>> summarise(std::string_view prose, std::string_view instructions);
  [[nodiscard]] bool is_nearly_full() const;
  /// The tokens that a request may take.
  [[nodiscard]] std::int64_t room() const;

  Workshop& workshop_;
  Turn& turn_;
  Journal& journal_;
  Context& context_;
  std::vector<config::Model> models_;
  std::string_view system_;
  std::span<const model::ToolSpec> tools_;
  /// Where this attempt's own entries begin.
  std::int64_t first_position_;
};

}  // namespace crewd::agent
