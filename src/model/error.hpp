// Why one attempt failed, whether to try again, and what to tell people. All pure.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>

#include "crewd/base/json.hpp"
#include "crewd/model/client.hpp"

namespace crewd::model {

enum class Cause {
  overflow,
  output_limit,  ///< `max_tokens` is more than the model allows.
  output_field,  ///< The server wants `max_completion_tokens` in its place.
  minute_limit,  ///< This one request is more than the account may use in a minute.
  missing_reasoning,
  no_tools,
  garbled,  ///< The reply is markup that cannot be read.
  bad_replay,
  bad_media,
  request_too_large,
  bad_settings,
  auth,
  billing,
  not_found,
  bad_address,
  rejected,
  throttled,
  server,
  interrupted,
  reply_too_large,
  stalled,
  unreachable,
  offline,
};

struct ModelError {
  Cause cause = Cause::server;
  /// For the log only: it holds the vendor's words.
  std::string detail;
  std::optional<Duration> retry_after;
  bool retry_forbidden = false;
  /// What a garbled reply took.
  Usage usage;
};

using Phrases = std::initializer_list<std::string_view>;
[[nodiscard]] bool mentions(std::string_view words, Phrases phrases);

/// A response whose status is not 2xx.
[[nodiscard]] ModelError classify(const net::Response& response, Time now);
[[nodiscard]] ModelError classify(const net::Fault& fault);
/// The error, if any, in an event or a body that came with a 2xx status.
[[nodiscard]] std::optional<ModelError> error_in(const Json& document);

/// What has been spent on one model.
struct RetryState {
  int retries = 0;
  Duration waited{};
  bool has_fallback = false;
};

/// How long to wait before asking the same model again; empty to give it up.
[[nodiscard]] std::optional<Duration> retry_delay(const ModelError& error, const RetryState& state);

[[nodiscard]] Fault fault_of(Cause cause, const config::Model& model);

}  // namespace crewd::model
