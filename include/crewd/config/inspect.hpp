// What openclaw.json and crewd.json say, for `crewd config get`. It blocks on files, runs no secret helper, and is safe
// on any thread.
#pragma once

#include <string_view>

#include "crewd/base/json.hpp"
#include "crewd/base/result.hpp"
#include "crewd/config/paths.hpp"
#include "crewd/config/source.hpp"

namespace crewd::config {

/// What is shown in the place of a secret.
inline constexpr std::string_view secret_mask = "[secret]";

/// The value at a path such as `bindings[2].match`, with includes merged, variables filled in and secrets masked.
/// A renamed key is found by either spelling. An empty path gives all of openclaw.json.
[[nodiscard]] Result<Json> inspect(const Paths& paths, const Environment& environment, std::string_view path);

/// The warning is for a setting that OpenClaw has and crewd does not act on.
[[nodiscard]] bool is_about_unused_setting(const Diagnostic& warning);

}  // namespace crewd::config
