// Why one attempt failed, whether to try again, and what to tell people. All pure.
#pragma once

#include <optional>
#include <string>

#include "crewd/base/json.hpp"
#include "crewd/model/client.hpp"

namespace crewd::model {

enum class Cause {
  overflow,
  bad_replay,
  bad_media,
  too_large,
  bad_tuning,
  auth,
  billing,
  not_found,
  bad_address,
  rejected,
  throttled,
  server,
  cut,
  runaway,
  stalled,
  unreachable,
  offline,
};

struct Setback {
  Cause cause = Cause::server;
  /// For the log only: it holds the vendor's words.
  std::string detail;
  std::optional<Duration> retry_after;
  bool retry_forbidden = false;
};

/// A response whose status is not 2xx.
[[nodiscard]] Setback classify(const net::Response& response, Time now);
[[nodiscard]] Setback classify(const net::Fault& fault);
/// The error, if any, in an event or a body that came with a 2xx status.
[[nodiscard]] std::optional<Setback> error_in(const Json& document);

/// What has been spent on one model.
struct Effort {
  int retries = 0;
  Duration waited{};
  bool has_fallback = false;
};

/// How long to wait before asking the same model again; empty to give it up.
[[nodiscard]] std::optional<Duration> retry_delay(const Setback& setback, const Effort& effort);

[[nodiscard]] Fault fault_of(Cause cause, const config::Model& model);

}  // namespace crewd::model
