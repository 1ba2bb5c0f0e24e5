#include "adjustments.hpp"

#include <algorithm>

#include "crewd/model/tokens.hpp"

#include "size_errors.hpp"

namespace crewd::model {
namespace {

constexpr int max_size_adjustments = 8;
constexpr Duration trust_in_minute_limit = 60min;
constexpr const char* newer_output_field = "max_completion_tokens";

}  // namespace

AdjustedQuery::AdjustedQuery(config::Model model, const Request& request, Adjustments known, Duration now)
    : model_(std::move(model)),
      request_(request),
      adjustments_(known),
      prompt_tokens_(estimate_tokens(request.system) + estimate_tokens(request.tools) +
                     estimate_tokens(request.entries)) {
  if (now >= known.tokens_a_minute_until) adjustments_.tokens_a_minute.reset();
  if (known.renames_output_field) model_.compatibility.max_tokens_field = newer_output_field;
  const std::int64_t most = std::min(model_.context_tokens, adjustments_.tokens_a_minute.value_or(INT64_MAX));
  model_.max_tokens = fitted_output({prompt_tokens_, model_.max_tokens, most});
}

Query AdjustedQuery::query() const {
  return {.model = model_,
          .request = request_,
          .form = adjustments_.form,
          .reminded = reminded_,
          .pads_reasoning = adjustments_.pads_reasoning};
}

bool AdjustedQuery::adjust(ModelError& error, Duration now) {
  const bool is_completions = model_.api == config::Api::openai_completions;
  switch (error.cause) {
    case Cause::garbled:
      return !std::exchange(reminded_, true);
    case Cause::bad_settings:
      return adjust_settings();
    case Cause::missing_reasoning:
      error.cause = Cause::bad_replay;
      return is_completions && !std::exchange(adjustments_.pads_reasoning, true);
    case Cause::output_field:
      model_.compatibility.max_tokens_field = newer_output_field;
      return is_completions && !std::exchange(adjustments_.renames_output_field, true);
    default:
      return adjust_size(error, now);
  }
}

bool AdjustedQuery::adjust_size(ModelError& error, Duration now) {
  const SizeDiagnosis found = diagnose_size(error, {prompt_tokens_, model_.max_tokens, model_.context_tokens});
  error.cause = found.cause;
  if (found.window && *found.window < model_.context_tokens) {
    limits_.context_tokens = model_.context_tokens = *found.window;
  }
  if (found.tokens_a_minute) {
    adjustments_.tokens_a_minute = found.tokens_a_minute;
    adjustments_.tokens_a_minute_until = now + trust_in_minute_limit;
  }
  if (!found.output || ++size_adjustments_ > max_size_adjustments) return false;
  model_.max_tokens = *found.output;
  if (found.cause == Cause::output_limit) limits_.max_tokens = found.output;
  return true;
}

bool AdjustedQuery::adjust_settings() {
  SettingsForm& form = adjustments_.form;
  const bool thinks = model_.reasoning && !model_.thinking.empty();
  const bool anthropic = model_.api == config::Api::anthropic_messages;
  if (form == SettingsForm::omitted || !(thinks || (model_.temperature && !anthropic))) return false;
  const bool has_older_form = anthropic && form == SettingsForm::current && model_.thinking != "off";
  form = has_older_form ? SettingsForm::token_budget : SettingsForm::omitted;
  return true;
}

}  // namespace crewd::model
