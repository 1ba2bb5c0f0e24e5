// ModelCaller: gets a turn's next reply from its models, and repairs the context where the context is what they refuse.
#pragma once

#include <string>
#include <vector>

#include "crewd/agent/budgets.hpp"

#include "journal.hpp"

namespace crewd::agent {

/// How many of the oldest entries a summary should replace; 0 when none can go. It keeps the latest turns that fit
/// in `keep_tokens`, and `keep_turns` of them if they fit in twice that. A call is never parted from its result.
[[nodiscard]] std::size_t choose_cut(std::span<const model::Entry> entries, std::int64_t keep_tokens, int keep_turns);

class ModelCaller {
 public:
  /// `preamble` must outlive it.
  ModelCaller(TurnServices& services, Turn& turn, Journal& journal, std::vector<config::Model> models,
              const Preamble& preamble);

  /// Adds what their servers report to the models. Call it first.
  Task<> describe_models();
  Task<Result<model::Reply, model::Fault>> next();
  /// Replaces the older part of the context with a summary, keeping less at each `pressure` from 0 up.
  /// False when there was nothing to replace. A failure changes nothing.
  Task<Result<bool, model::Fault>> compact(int pressure, std::string instructions = {});

 private:
  /// Every model call of a turn goes through here.
  Task<Result<model::Reply, model::Fault>> call(std::span<const config::Model> models, model::Request request);
  void learn(const config::Model& model, const model::Limits& limits);
  /// Leaves only the fallbacks after the current model, for this turn. False when there is none.
  bool drop_current_model();

  // Repairs. Each returns false when it has nothing to change, and may then put a truer message into `fault`.
  Task<Result<bool, model::Fault>> repair(model::Fault& fault);
  Task<Result<bool, model::Fault>> repair_overflow(model::Fault& fault);
  Task<Result<bool, model::Fault>> shrink();
  Task<bool> drop_media();

  Task<> announce_unseen_images(const config::Model& model);
  Task<bool> takes_short_version();
  /// A compaction that nobody asked for.
  Task<Result<bool, model::Fault>> make_room(int pressure);
  Task<Result<model::Reply, model::Fault>> retry_without_unanswered(model::Fault fault);
  Task<Result<std::string, model::Fault>> summarise(std::string_view prose, std::string_view instructions);
  [[nodiscard]] bool is_nearly_full() const;
  [[nodiscard]] bool is_long() const;
  /// The system prompt and the tools.
  [[nodiscard]] std::int64_t fixed_tokens() const;
  /// The tokens that a request may take.
  [[nodiscard]] std::int64_t room() const;

  TurnServices& services_;
  Turn& turn_;
  Journal& journal_;
  Context& context_;
  std::shared_ptr<Payer> payer_;  ///< Null without budgets.
  std::vector<config::Model> models_;
  std::string_view system_;
  std::span<const model::ToolSpec> tools_;
  /// Where this attempt's own entries begin.
  std::int64_t first_position_;
  /// The model whose window the context is fitted to: the first that can be used, or the last that overflowed.
  std::size_t current_ = 0;
  int pressure_ = 0;
  /// The server's unexplained refusals have turned out to be overflows.
  bool refuses_by_size_ = false;
};

}  // namespace crewd::agent
