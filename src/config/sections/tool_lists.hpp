// Lists of names that restrict an agent's tools and skills. What cannot be read counts as the strictest it could be.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "crewd/config/setting.hpp"
#include "crewd/config/tool_policy.hpp"

namespace crewd::config {

/// In lower case. An entry that cannot be read stays and matches nothing, so the list still restricts.
[[nodiscard]] std::vector<std::string> read_allowed(const Setting& list);
/// In lower case. An entry that cannot be read becomes "*".
[[nodiscard]] std::vector<std::string> read_denied(const Setting& list);

/// A section's `allow`, `alsoAllow` and `deny`. Empty when it restricts nothing.
[[nodiscard]] ToolRules read_tool_rules(const Setting& section);
/// The `profile` of `section`, else of `fallback`, widened by `alsoAllow` from the first of them that has one.
[[nodiscard]] ToolRules read_tool_profile(const Setting& section, const Setting& fallback);
[[nodiscard]] KeyedToolRules read_sender_rules(const Setting& by_sender);
/// A channel's `tools` and `toolsBySender`; what it leaves out comes from `inherited`.
[[nodiscard]] std::shared_ptr<const ToolScope> read_channel_tools(const Setting& entry,
                                                                  std::shared_ptr<const ToolScope> inherited);

}  // namespace crewd::config
