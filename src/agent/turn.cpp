#include "crewd/agent/turn.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/intake/zones.hpp"

namespace crewd::agent {

std::string Turn::key() const {
  return fmt::format("turn:{}:{}", first().added_at.time_since_epoch().count(), first().id);
}

int Turn::next_hop() const { return 1 + (attended() ? 0 : std::ranges::max(wakes, {}, &queue::Item::hops).hops); }

bool Turn::attended() const {
  return std::ranges::any_of(wakes, [](const queue::Item& wake) { return wake.origin == queue::Origin::person; });
}

std::filesystem::path Turn::workspace() const {
  return visitor.empty() ? agent()->workspace : conversation_folder(config->paths, visitor) / "workspace";
}

std::filesystem::path task_folder(const config::Paths& paths, std::string_view task) {
  return paths.state / "work-folders" / fingerprint(task).substr(0, 12);
}

std::filesystem::path conversation_folder(const config::Paths& paths, std::string conversation) {
  std::ranges::replace_if(conversation, [](char letter) { return letter == '/' || letter == '.'; }, '-');
  return paths.own() / "conversations" / conversation;
}

std::string zone_of(store::Database& db, const Turn& turn) {
  std::string_view person;
  for (const queue::Item& wake : turn.wakes) {
    if (wake.origin == queue::Origin::person && wake.reply_to.account != config::local_account) person = wake.sender;
  }
  return intake::zone_of(db, *turn.config, turn.reply_to().account, person);
}

}  // namespace crewd::agent
