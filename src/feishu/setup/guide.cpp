// What `crewd init` says and writes for Feishu.
#include <nlohmann/json.hpp>

#include "../ids.hpp"
#include "setup.hpp"

namespace crewd::feishu {

std::string steps_by_hand(std::string_view bot_name) {
  return fmt::format(
      R"(The quickest way is to press Enter here and run `crewd feishu create`, which makes the app and its groups.
By hand:

1. At https://open.feishu.cn/app, create a custom app named {}, and add the Bot feature.
   For Lark, use https://open.larksuite.com/app, and first run `crewd config set channels.feishu.domain lark`.
2. Under Permissions & Scopes, import what `crewd feishu scopes` prints, and publish a version.
3. Copy the App ID and the App Secret from Credentials & Basic Info.)",
      bot_name);
}

Json section_for(std::span<const platform::ChannelFacts> groups, const std::string& owner) {
  Json section{{"groupPolicy", "allowlist"}, {"groupSessionScope", "group_topic"}, {"replyInThread", "enabled"}};
  if (!owner.empty()) section["allowFrom"].push_back(unprefixed(owner));
  for (const platform::ChannelFacts& group : groups) section["groups"][unprefixed(group.id)]["requireMention"] = false;
  return section;
}

}  // namespace crewd::feishu
