#include "patch_guard.hpp"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/config/inspect.hpp"

namespace crewd::setup {
namespace {

constexpr auto patchable_sections =
    std::to_array<std::string_view>({"agents.", "bindings.", "channels.slack.", "messages.", "session."});

/// Within those sections: the keys that name folders, programs, servers or secrets, or that widen what tools may do.
constexpr auto guarded_endings = std::to_array<std::string_view>(
    {"workspace", "dir",   "cwd",           "root",   "path",         "paths",       "file",    "store",
     "sandbox",   "tools", "toolsbysender", "memory", "memorysearch", "clibackends", "runtime", "acp",
     "tts",       "url",   "headers",       "env",    "source",       "key",         "secret"});

bool is_slack_variable(std::string_view text) {
  return text.starts_with("${SLACK_") && text.ends_with("_TOKEN}") && text.rfind('$') == 0;
}

Result<> check_patch_text(std::string_view key, std::string_view text) {
  if (text.contains(config::secret_mask)) return fail("{} is a mask, not the value.", config::secret_mask);
  const bool is_token = key == "botToken" || key == "appToken";
  if (is_token && !is_slack_variable(text) && !text.starts_with(key == "botToken" ? "xoxb-" : "xapp-")) {
    return fail("{} takes a Slack token, or a reference such as ${{SLACK_NAME_TOKEN}}.", key);
  }
  if (!(is_token && is_slack_variable(text)) && (text.contains("${") || text.starts_with('$'))) {
    return fail("A patch cannot refer to a variable.");
  }
  return {};
}

Result<> check_patch_below(const config::KeyPath& path, const Json& value) {
  if (value.is_structured() && !value.empty()) {
    for (const auto& item : value.items()) {
      if (Result<> fit = check_agent_patch(config::below(path, {item.key()}), item.value()); !fit) return fit;
    }
    return {};
  }
  const std::string place = join(path, ".") + ".";
  if (std::ranges::none_of(patchable_sections, [&](std::string_view section) { return place.starts_with(section); })) {
    return fail(
        "Only agents, bindings, channels.slack, messages and session can be patched. Ask the owner to run "
        "`crewd config set` for the rest.");
  }
  return value.is_string() ? check_patch_text(path.back(), value.get_ref<const std::string&>()) : Result<>();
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
