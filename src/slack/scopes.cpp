#include "scopes.hpp"

#include <array>

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"

namespace crewd::slack {
namespace {

struct ScopeUse {
  std::string_view scope;
  std::string_view use;
  bool required = false;
};

constexpr auto scope_uses = std::to_array<ScopeUse>({
    {"chat:write", "answering", true},
    {"channels:history", "hearing public channels", true},
    {"channels:read", "channel names and catching up", true},
    {"users:read", "people's names and finding the owners", true},
    {"app_mentions:read", "mention events"},
    {"groups:history", "hearing private channels"},
    {"groups:read", "catching up in private channels, and knowing who is in them"},
    {"im:history", "hearing DMs"},
    {"im:read", "catching up in DMs"},
    {"im:write", "opening DMs"},
    {"mpim:history", "hearing group DMs"},
    {"mpim:read", "catching up in group DMs"},
    {"chat:write.customize", "a name and icon for each agent"},
    {"reactions:write", "reactions"},
    {"files:read", "reading files"},
    {"files:write", "sending files"},
    {"assistant:write", "the agent view and the Stop button"},
    {"usergroups:read", "mentions of user groups"},
});

}  // namespace

void Scopes::learn(std::string_view header) {
  if (header.empty() || header == header_) return;
  header_ = header;
  granted_.clear();
  for (const std::string_view scope : split(header, ',')) granted_.emplace(trim(scope));

  std::vector<std::string> optional;
  for (const auto& [scope, use, required] : missing()) {
    if (!reported_.emplace(scope).second) continue;
    if (required) {
      log::warn("[slack] [{}] missing_scope: {} is needed for {}; add it and reinstall the app", account_, scope, use);
    } else {
      optional.push_back(fmt::format("{} ({})", scope, use));
    }
  }
  if (!optional.empty()) log::info("[slack] [{}] working without optional scopes: {}", account_, join(optional, ", "));
}

void Scopes::refused(std::string_view method, std::string_view needed) {
  if (!header_.empty() && (needed.empty() || needed.contains(','))) return;  // learn() has named them.
  if (!reported_.emplace(needed.empty() ? method : needed).second) return;
  log::warn("[slack] [{}] missing_scope: {} needs {}; add it and reinstall the app", account_, method,
            needed.empty() ? "a scope that the app lacks" : needed);
}

std::vector<MissingScope> Scopes::missing() const {
  std::vector<MissingScope> lacking;
  for (const auto& [scope, use, required] : scope_uses) {
    if (!allow(scope)) lacking.push_back({std::string(scope), std::string(use), required});
  }
  return lacking;
}

bool Scopes::allow(std::string_view scope) const { return header_.empty() || granted_.contains(scope); }

}  // namespace crewd::slack
