// gateway.auth.rateLimit, gateway.controlUi, gateway.http and hooks.
#include "crewd/base/text.hpp"
#include "crewd/config/http.hpp"

#include "../sections.hpp"

namespace crewd::config {
namespace {

std::vector<std::string> read_origins(const Setting& list) {
  std::vector<std::string> origins;
  for (const Setting& item : list.items()) {
    const std::string origin = lower(trim(item.text().value_or("")));
    if ((origin.starts_with("http://") || origin.starts_with("https://")) && !origin.contains('*')) {
      origins.push_back(origin);
    } else {
      item.warn("allows nothing until it is one site's address, such as \"https://crew.example.com\".");
    }
  }
  return origins;
}

/// A list that cannot be read allows nothing, rather than everything.
std::optional<std::vector<std::string>> read_hook_limit(const Setting& list) {
  if (!list) return std::nullopt;
  std::vector<std::string> allowed;
  for (const std::string& item : list.texts()) {
    if (!trim(item).empty()) allowed.push_back(lower(trim(item)));
  }
  return allowed;
}

std::string read_hook_token(const Sources& sources, const Setting& section, const Listener& listener) {
  const Setting enabled = section["enabled"];
  const Setting written = section["token"];
  if (!enabled.flag().value_or(false)) return "";
  if (!written) {
    enabled.warn("needs hooks.token. Until then hooks are off.");
    return "";
  }
  std::string token = sources.secrets.read(written).value_or("");
  if (token.empty() || token != listener.token) return token;
  written.warn(
      "is the gateway's token, which would give every sender of a hook full control. Until they differ, "
      "hooks are off.");
  return "";
}

void read_hook_path(const Setting& setting, std::string& path) {
  const auto written = setting.text();
  if (!written) return;
  std::string tidy;
  for (const std::string_view segment : split(trim(*written), '/')) {
    if (!segment.empty()) tidy.append("/").append(segment);
  }
  if (tidy.empty() || tidy.contains('{'))
    return setting.warn("must be a path such as \"/hooks\", which is used instead.");
  path = tidy;
}

std::optional<HookMapping> read_hook_mapping(const Setting& entry) {
  HookMapping mapping{.path = entry["match"]["path"].text().value_or(""),
                      .source = entry["match"]["source"].text().value_or("")};
  mapping.path.erase(0, mapping.path.find_first_not_of('/'));
  mapping.path.erase(mapping.path.find_last_not_of('/') + 1);
  entry["id"];
  entry["forEach"].read(mapping.for_each);
  entry["action"].read(mapping.only_wakes, {{"agent", false}, {"wake", true}});
  entry["deliver"].read(mapping.deliver);
  entry["timeoutSeconds"].read(mapping.timeout_seconds, 1, 1'000'000'000);
  for (const char* key : {"agentId", "sessionKey", "name", "channel", "to", "model"}) {
    if (const auto value = entry[key].text()) mapping.fields.emplace_back(key, *value);
  }
  mapping.fields.emplace_back("mode", entry["wakeMode"].text().value_or("now"));
  const Setting text = entry[mapping.only_wakes ? "textTemplate" : "messageTemplate"];
  mapping.fields.emplace_back(mapping.only_wakes ? "text" : "message", text.text().value_or("{{payload}}"));
  if (const Setting transform = entry["transform"]) {
    transform.warn("is not supported, so this mapping is left out. Use messageTemplate alone.");
    return std::nullopt;
  }
  return mapping;
}

Hooks read_hooks(const Sources& sources, const Listener& listener) {
  const Setting section = sources.openclaw["hooks"];
  Hooks hooks{.token = read_hook_token(sources, section, listener),
              .agents = read_hook_limit(section.guard("allowedAgentIds")),
              .session_prefixes = read_hook_limit(section.guard("allowedSessionKeyPrefixes"))};
  read_hook_path(section["path"], hooks.path);
  section["defaultSessionKey"].read(hooks.default_session);
  section["allowRequestSessionKey"].read(hooks.caller_names_session);
  for (const Setting& entry : section["mappings"].items()) {
    if (auto mapping = read_hook_mapping(entry)) hooks.mappings.push_back(std::move(*mapping));
  }
  return hooks;
}

GuessLimit read_guess_limit(const Setting& section) {
  constexpr std::int64_t most_attempts = 1'000'000;
  constexpr Duration longest = 24h * 365;
  GuessLimit limit{.written = static_cast<bool>(section)};
  section["maxAttempts"].read(limit.attempts, 1, most_attempts);
  section["windowMs"].read(limit.window, 1, longest.count());
  section["lockoutMs"].read(limit.lockout, 1, longest.count());
  section["exemptLoopback"].read(limit.exempt_loopback);
  return limit;
}

}  // namespace

void read_http(const Sources& sources, Snapshot& snapshot) {
  const Setting gateway = sources.openclaw["gateway"];
  auto http = std::make_shared<Http>();
  http->allowed_origins = read_origins(gateway["controlUi"]["allowedOrigins"]);
  gateway["http"]["endpoints"]["chatCompletions"]["enabled"].read(http->chat_completions);
  http->hooks = read_hooks(sources, snapshot.listener);
  http->guesses = read_guess_limit(gateway["auth"]["rateLimit"]);
  snapshot.http = std::move(http);
}

}  // namespace crewd::config
