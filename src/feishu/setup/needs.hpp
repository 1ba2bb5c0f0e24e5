// What an app has to be granted, and to subscribe to.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace crewd::feishu {

struct Need {
  std::string_view name;
  std::string_view use;
  bool required = false;          ///< Nothing is answered without it.
  std::string_view alternatives;  ///< Any of these, separated by spaces, does as well.
};

inline constexpr auto needed_scopes = std::to_array<Need>({
    {"im:message:send_as_bot", "answering", true, "im:message"},
    {"im:message.p2p_msg:readonly", "hearing DMs", false, "im:message.p2p_msg"},
    {"im:message.group_at_msg:readonly", "hearing mentions", false, "im:message.group_at_msg im:message.group_msg"},
    {"im:message.group_msg", "hearing groups without a mention, and catching up on them"},
    {"im:message", "reading history, quotations and files", false, "im:message:readonly"},
    {"im:resource", "sending files and images"},
    {"im:chat", "knowing who can read a group", false, "im:chat:readonly im:chat.members:read"},
    {"contact:user.base:readonly", "people's names", false, "contact:contact:readonly_as_app"},
    {"application:application:self_manage", "letting `crewd doctor` check the subscriptions"},
});

inline constexpr auto needed_events = std::to_array<Need>({
    {"im.message.receive_v1", "hearing messages", true},
    {"im.message.recalled_v1", "forgetting what is recalled"},
    {"im.chat.member.user.added_v1", "noticing at once that a group has a new reader"},
});

inline constexpr auto needed_callbacks = std::to_array<Need>({
    {"card.action.trigger", "buttons, which fail with error 200340 without it; their typed commands still work"},
});

[[nodiscard]] inline std::vector<std::string> names_of(const auto& needs) {
  std::vector<std::string> names;
  names.reserve(needs.size());
  for (const Need& need : needs) names.emplace_back(need.name);
  return names;
}

}  // namespace crewd::feishu
