#include "error.hpp"

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/phrases/models.hpp"

#include "size_errors.hpp"

namespace crewd::model {
namespace {

constexpr std::size_t max_detail_bytes = 2000;

/// Causes that hide behind more than one status.
std::optional<Cause> disguised_cause(int status, std::string_view words) {
  // Groq's way to say that the model wrote a bad call. It quotes the call, so no other word can be trusted.
  if (mentions(words, {"tool_use_failed", "output_parse_failed"})) return Cause::interrupted;
  if (status == 402 ||
      mentions(words, {"billing_error", "api usage limits", "credit balance is too low", "enforced_spend_limit_reached",
                       "insufficient_quota", "insufficient balance", "余额不足"})) {
    return Cause::billing;
  }
  if (const auto cause = known_size_cause(status, words)) return cause;
  if (status == 429) return Cause::throttled;
  if (status == 404 && mentions(words, {"support image input"})) return Cause::bad_media;
  if (mentions(words, {"api key not valid", "api_key_invalid", "invalid_api_key", "incorrect api key"}))
    return Cause::auth;
  return std::nullopt;
}

Cause cause_of_refusal(std::string_view words) {
  if (words.contains("reasoning_content") && mentions(words, {"missing", "passed back", "required"})) {
    return Cause::missing_reasoning;
  }
  if (mentions(words, {"does not support tools"})) return Cause::no_tools;
  if (mentions(words, {"invalid `signature`", "invalid signature", "bound to a different conversation",
                       "thought_signature", "thought signature", "redacted_thinking", "must be passed back",
                       "invalid_encrypted_content", "could not be verified", "items are not persisted",
                       "without its required", "reasoning_details", "reasoning_content"})) {
    return Cause::bad_replay;
  }
  // "think" may be part of the model's name, and images are one of the things that fill a window.
  const bool names_setting = mentions(words, {"budget", "effort", "output_config", "temperature"});
  const bool names_media = mentions(words, {"image", "pdf", "media_type", "base64", "file_data"});
  if (!names_setting && (!names_media || words.contains("token")) && speaks_of_overflow(words)) return Cause::overflow;
  if (names_media) return Cause::bad_media;
  if (mentions(words, {"think", "effort", "output_config", "temperature"})) return Cause::bad_settings;
  if (mentions(words, {"model_not_found", "not a valid model", "model not exist"})) return Cause::not_found;
  return Cause::rejected;
}

Cause cause_of(int status, std::string_view said) {
  const std::string words = lower(said);
  if (const auto cause = disguised_cause(status, words)) return *cause;
  if (status == 401 || status == 403) return Cause::auth;
  if (status == 404) return mentions(words, {"items are not persisted"}) ? Cause::bad_replay : Cause::not_found;
  if (status == 413)
    return words.contains("token") && speaks_of_overflow(words) ? Cause::overflow : Cause::request_too_large;
  // Relays pass a refusal on as an error of their own.
  if (status == 500 && speaks_of_overflow(words)) return Cause::overflow;
  if (status == 408 || status == 409 || status >= 500) return Cause::server;
  if (status < 400 || status == 405) return Cause::bad_address;
  return cause_of_refusal(words);
}

/// The status that an error inside a 2xx response stands for.
int implied_status(const Json& error) {
  if (const auto code = integer_at(error, "code"); code >= 400 && code < 600) return static_cast<int>(code);
  const std::string name = lower(text_at(error, "type") + " " + text_at(error, "code"));
  if (mentions(name, {"rate_limit"})) return 429;
  if (mentions(name, {"authentication", "permission"})) return 401;
  if (mentions(name, {"image"})) return 400;
  if (mentions(name, {"not_found"})) return 404;
  if (mentions(name, {"too_large"})) return 413;
  return mentions(name, {"invalid", "policy", "mismatch"}) ? 400 : 500;
}

std::optional<Duration> parse_delay(std::string_view value, double milliseconds_each) {
  constexpr double a_day = 86'400'000;
  const std::string text(trim(value));
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0' || !(number >= 0)) return std::nullopt;
  return Duration(static_cast<Duration::rep>(std::min(number * milliseconds_each, a_day)));
}

std::optional<Duration> requested_delay(const net::Headers& headers, Time now) {
  if (const auto delay = parse_delay(net::header(headers, "retry-after-ms"), 1)) return delay;
  const std::string value(net::header(headers, "retry-after"));
  if (const auto delay = parse_delay(value, 1000)) return delay;
  std::tm date{};
  if (::strptime(value.c_str(), "%a, %d %b %Y %H:%M:%S GMT", &date) == nullptr) return std::nullopt;
  return std::max(Time(std::chrono::seconds(::timegm(&date))) - now, Duration{});
}

int retries_allowed(Cause cause, bool has_fallback) {
  switch (cause) {
    case Cause::throttled:
    case Cause::server:
    case Cause::unreachable:
      return has_fallback ? 2 : 8;
    case Cause::interrupted:  // Each of these may have been paid for.
      return has_fallback ? 2 : 5;
    case Cause::garbled:
      return 2;
    case Cause::stalled:
      return has_fallback ? 0 : 1;
    default:
      return 0;
  }
}

}  // namespace

bool mentions(std::string_view words, Phrases phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return words.contains(phrase); });
}

ModelError classify(const net::Response& response, Time now) {
  const std::string_view said = head(response.body, max_detail_bytes);
  const std::string_view advice = net::header(response.headers, "x-should-retry");
  // Vendors differ in which characters they escape.
  const Json document = parse_json_or_null(said);
  const std::string words = document.is_null() ? std::string(said) : to_text(document);
  Cause cause = cause_of(response.status, words);
  if (cause == Cause::rejected && advice == "true") cause = Cause::server;
  return {.cause = cause,
          .detail = fmt::format("HTTP {}: {}", response.status, excerpt(words, max_detail_bytes)),
          .retry_after = requested_delay(response.headers, now),
          .retry_forbidden = advice == "false"};
}

ModelError classify(const net::Fault& fault) {
  switch (fault.kind) {
    case net::Failure::invalid:
      return {Cause::bad_address, fault.message};
    case net::Failure::offline:
      return {Cause::offline, fault.message};
    case net::Failure::unreachable:
      return {Cause::unreachable, fault.message};
    case net::Failure::timed_out:
      return {Cause::stalled, fault.message};
    case net::Failure::too_large:
      return {Cause::reply_too_large, fault.message};
    case net::Failure::interrupted:
      break;
  }
  return {Cause::interrupted, fault.message};
}

std::optional<ModelError> error_in(const Json& document) {
  const Json& outer = document.is_array() && !document.empty() ? document.front() : document;
  const auto& choices = array_at(outer, "choices");
  const Json& holder = outer.contains("error") ? outer : choices.empty() ? member(outer, "response") : choices.front();
  const Json& nested = member(holder, "error");
  const bool has_nested = (nested.is_object() && !nested.empty()) || !text_at(holder, "error").empty();
  const std::string& type = text_at(outer, "type");
  if (!has_nested && type != "error" && type != "response.failed" && text_at(outer, "object") != "error") {
    return std::nullopt;
  }
  const Json& error = has_nested ? nested : outer;
  // A failed response repeats the whole request, whose words must not be taken for the error's.
  std::string said = has_nested || type != "response.failed" ? excerpt(to_text(error), max_detail_bytes) : type;
  const Cause cause = cause_of(implied_status(error), said);
  return ModelError{cause, std::move(said)};
}

std::optional<Duration> retry_delay(const ModelError& error, const RetryState& state) {
  if (error.retry_forbidden || state.retries >= retries_allowed(error.cause, state.has_fallback)) {
    return std::nullopt;
  }
  const Duration delay = std::max(error.retry_after.value_or(0ms), backoff(state.retries, 500ms, 16s));
  if (state.waited + delay > (state.has_fallback ? 10s : 90s)) return std::nullopt;
  return delay;
}

Fault fault_of(Cause cause, const config::Model& model) {
  const auto say = [&](Failure kind, std::string_view what) {
    return Fault{kind, fmt::format("{} {}", model.ref(), what)};
  };
  switch (cause) {
    case Cause::overflow:
      return say(Failure::overflow, phrases::model_overflows());
    case Cause::output_limit:
    case Cause::output_field:
      return say(Failure::rejected, phrases::model_refuses_limit());
    case Cause::minute_limit:
      return say(Failure::over_minute_limit, phrases::model_minute_limit());
    case Cause::no_tools:
      return say(Failure::rejected, phrases::model_has_no_tools());
    case Cause::garbled:
      return say(Failure::unavailable, phrases::model_garbles());
    case Cause::missing_reasoning:
    case Cause::bad_replay:
      return say(Failure::bad_replay, phrases::model_refuses_replay());
    case Cause::request_too_large:
    case Cause::bad_media:
      return say(Failure::bad_media, phrases::model_refuses_media());
    case Cause::auth:
      return say(Failure::auth, phrases::model_refuses_key());
    case Cause::billing:
      return say(Failure::billing, phrases::model_out_of_credit());
    case Cause::not_found:
      return say(Failure::rejected, phrases::model_not_found());
    case Cause::bad_address:
      return say(Failure::rejected, phrases::model_bad_address());
    case Cause::bad_settings:
    case Cause::rejected:
      return say(Failure::rejected, phrases::model_rejects());
    case Cause::throttled:
      return say(Failure::throttled, phrases::model_throttled());
    case Cause::server:
      return say(Failure::unavailable, phrases::model_down());
    case Cause::interrupted:
      return say(Failure::unavailable, phrases::model_breaks_off());
    case Cause::reply_too_large:
      return say(Failure::unavailable, phrases::model_reply_too_large());
    case Cause::stalled:
      return say(Failure::unavailable, phrases::model_stalls());
    case Cause::unreachable:
      return say(Failure::unavailable, phrases::model_unreachable());
    case Cause::offline:
      break;
  }
  return say(Failure::unavailable, phrases::model_offline());
}

}  // namespace crewd::model
