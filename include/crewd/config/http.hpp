// What the HTTP listener offers, and to which pages.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crewd/base/clock.hpp"

namespace crewd::config {

/// One of hooks.mappings: it turns another program's own payload into a call of /agent or /wake.
struct HookMapping {
  std::string path;      ///< Beneath Hooks::path, without slashes at its ends. Empty matches any.
  std::string source;    ///< The payload's `source`. Empty matches any.
  std::string for_each;  ///< An array in the payload, each of whose items makes a call.
  bool only_wakes = false;
  /// The call's fields, with their values as templates.
  std::vector<std::pair<std::string, std::string>> fields;
  bool deliver = true;
  std::int64_t timeout_seconds = 0;
};

struct Hooks {
  std::string token;  ///< Empty while hooks are off.
  std::string path = "/hooks";
  /// When set, the only agents that a hook may wake; "*" is any.
  std::optional<std::vector<std::string>> agents;
  std::string default_session;
  bool caller_names_session = false;
  /// When set, a session that the caller names must start with one of these.
  std::optional<std::vector<std::string>> session_prefixes;
  std::vector<HookMapping> mappings;
};

/// gateway.auth.rateLimit: this many wrong secrets within the window lock an address out.
struct GuessLimit {
  bool written = false;
  int attempts = 10;
  Duration window = 1min;
  Duration lockout = 5min;
  bool exempt_loopback = true;
};

struct Http {
  /// gateway.controlUi.allowedOrigins, as written.
  std::vector<std::string> allowed_origins;
  bool chat_completions = false;
  Hooks hooks;
  GuessLimit guesses;
};

}  // namespace crewd::config
