// How a request is changed for a server that has refused it. All pure.
#pragma once

#include <cstdint>
#include <optional>

#include "dialect.hpp"
#include "error.hpp"

namespace crewd::model {

/// What is worth keeping for the model's next request.
struct Adjustments {
  SettingsForm form = SettingsForm::current;
  bool pads_reasoning = false;
  bool renames_output_field = false;
  /// The account's limit, which is trusted for a while only, since people change their plans.
  std::optional<std::int64_t> tokens_a_minute;
  Duration tokens_a_minute_until{};
};

/// One request to one model, in the form that its server is likeliest to accept next.
class AdjustedQuery {
 public:
  /// `request` must outlive it. `now` is Clock::awake().
  AdjustedQuery(config::Model model, const Request& request, Adjustments known, Duration now);

  /// Valid until the next call of adjust().
  [[nodiscard]] Query query() const;
  /// True when the request has changed, and is worth sending at once. It may put a truer cause into `error`.
  bool adjust(ModelError& error, Duration now);

  [[nodiscard]] const Adjustments& adjustments() const { return adjustments_; }
  /// What the errors have revealed. An output limit is proved only once a reply has come.
  [[nodiscard]] const Limits& limits() const { return limits_; }

 private:
  bool adjust_size(ModelError& error, Duration now);
  bool adjust_settings();

  config::Model model_;
  const Request& request_;
  Adjustments adjustments_;
  std::int64_t prompt_tokens_;
  Limits limits_;
  bool reminded_ = false;
  int size_adjustments_ = 0;
};

}  // namespace crewd::model
