#include "patch_guard.hpp"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/config/inspect.hpp"
#include "crewd/config/platform.hpp"

namespace crewd::setup {
namespace {

constexpr auto patchable_sections = std::to_array<std::string_view>({"agents.", "bindings.", "messages.", "session."});

/// Within those sections: the keys that name folders, programs, servers or secrets, or that widen what tools may do.
constexpr auto guarded_endings = std::to_array<std::string_view>(
    {"workspace", "dir",   "cwd",           "root",   "path",         "paths",       "file",    "store",
     "sandbox",   "tools", "toolsbysender", "memory", "memorysearch", "clibackends", "runtime", "acp",
     "tts",       "url",   "headers",       "env",    "source",       "key",         "secret"});

/// Null outside a platform's section.
const config::Platform* platform_at(std::string_view place) {
  const auto keys = split(place, '.');
  return keys.size() > 2 && keys[0] == "channels" ? config::find_platform(keys[1]) : nullptr;
}

Result<> check_patch_text(const config::Platform* platform, std::string_view key, std::string_view text) {
  if (text.contains(config::secret_mask)) return fail("{} is a mask, not the value.", config::secret_mask);
  for (const config::Token& token : platform != nullptr ? platform->tokens : std::span<const config::Token>()) {
    if (token.key != key) continue;
    // Only a variable that is named like the token's own, so that no other secret is sent to the platform.
    const std::string start = fmt::format("${{{}", token.variable.substr(0, token.variable.find('_') + 1));
    const std::string end = fmt::format("{}}}", token.variable.substr(token.variable.rfind('_')));
    if (text.starts_with(start) && text.ends_with(end) && text.rfind('$') == 0) return {};
    if (!text.starts_with(token.prefix))
      return fail("{} takes a {} token, or a reference such as {}NAME{}.", key, platform->title, start, end);
  }
  if (text.contains("${") || text.starts_with('$')) return fail("A patch cannot refer to a variable.");
  return {};
}

Result<> check_patch_below(const config::KeyPath& path, const Json& value) {
  if (value.is_structured() && !value.empty()) {
    for (const auto& item : value.items()) {
      CREWD_TRY(check_agent_patch(config::below(path, {item.key()}), item.value()));
    }
    return {};
  }
  const std::string place = join(path, ".") + ".";
  const config::Platform* platform = platform_at(place);
  if (platform == nullptr &&
      std::ranges::none_of(patchable_sections, [&](std::string_view section) { return place.starts_with(section); })) {
    return fail(
        "Only agents, bindings, channels.{}, messages and session can be patched. Ask the owner to run "
        "`crewd config set` for the rest.",
        config::any_platform(&config::PlatformFacts::name));
  }
  return value.is_string() ? check_patch_text(platform, path.back(), value.get_ref<const std::string&>()) : Result<>();
}

}  // namespace

Result<> check_agent_patch(const config::KeyPath& path, const Json& patch) {
  const std::string place = join(path, ".");
  for (const std::string_view key : split(place, '.')) {
    const auto ends = [lowered = lower(key)](std::string_view ending) { return lowered.ends_with(ending); };
    if (key.contains('$') || std::ranges::any_of(guarded_endings, ends)) {
      return fail("{} could lead to a secret, so only the owner can change it, with `crewd config set`.", place);
    }
  }
  return check_patch_below(path, patch);
}

}  // namespace crewd::setup
