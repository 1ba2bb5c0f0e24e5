// The marks that crewd puts on what it posts, and knows it by.
#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"

namespace crewd::slack {

inline constexpr const char* own_event_type = "crewd_post";
/// The start of the action_id of each of our buttons.
inline constexpr std::string_view own_action = "crewd_command_";

/// The fields of the metadata's payload: a finished post has the first, a preview the second.
inline constexpr const char* post_mark = "key";
inline constexpr const char* preview_mark = "draft";
/// Beside the first, once a finished post has been changed.
inline constexpr const char* change_mark = "change";

[[nodiscard]] inline std::string metadata_with(const char* mark, const std::string& key,
                                               const std::string& change = {}) {
  Json metadata;
  metadata["event_type"] = own_event_type;
  metadata["event_payload"][mark] = key;
  if (!change.empty()) metadata["event_payload"][change_mark] = change;
  return to_text(metadata);
}

[[nodiscard]] inline bool is_from_gateway(const Json& message) {
  return text_at(member(message, "metadata"), "event_type") == own_event_type;
}

/// Empty when the message has no such mark.
[[nodiscard]] inline std::string mark_on(const Json& message, const char* mark) {
  return is_from_gateway(message) ? text_at(member(member(message, "metadata"), "event_payload"), mark) : "";
}

}  // namespace crewd::slack
