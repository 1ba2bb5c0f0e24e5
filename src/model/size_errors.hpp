// Errors about a request's size, in any vendor's words, and the output limit that avoids them. All pure.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "error.hpp"

namespace crewd::model {

/// `words` are an error's, in lower case. These have no other meaning, whatever the status.
[[nodiscard]] std::optional<Cause> known_size_cause(int status, std::string_view words);
/// For a refusal with no other explanation: it names a part of the request, and says "too much" in some language.
[[nodiscard]] bool speaks_of_overflow(std::string_view words);

/// In tokens.
struct RequestSize {
  std::int64_t prompt = 0;  ///< An estimate.
  std::int64_t output = 0;
  std::int64_t window = 0;
};

/// The output limit to send: no more than the window has left.
[[nodiscard]] std::int64_t fitted_output(const RequestSize& size);

struct SizeDiagnosis {
  Cause cause = Cause::rejected;
  std::optional<std::int64_t> window;
  std::optional<std::int64_t> tokens_a_minute;
  /// An output limit that may be accepted, and is still worth having.
  std::optional<std::int64_t> output;
};

/// Holds an error's numbers against the request's. They can show an overflow where its words did not.
[[nodiscard]] SizeDiagnosis diagnose_size(const ModelError& error, const RequestSize& size);

}  // namespace crewd::model
