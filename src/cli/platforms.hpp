// Naming a platform on the command line.
#pragma once

#include "crewd/config/platform.hpp"

#include "verb.hpp"

namespace crewd::cli {

[[nodiscard]] inline std::string platform_names() { return config::any_platform(&config::PlatformFacts::name); }

[[nodiscard]] inline Option platform_option() {
  return {"--channel", "The platform: " + platform_names(), Takes::text};
}

/// The one that platform_option() names, or else the first.
[[nodiscard]] inline Result<const config::Platform*, Exit> chosen_platform(const Call& call) {
  if (!call.has("--channel")) return config::platforms().front();
  if (const config::Platform* named = config::find_platform(call.text("--channel"))) return named;
  return exit_with(Exit::Code::usage,
                   fmt::format("--channel {}: only {} is supported.", call.text("--channel"), platform_names()));
}

}  // namespace crewd::cli
