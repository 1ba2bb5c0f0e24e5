#include "crewd/agent/turn.hpp"

#include <algorithm>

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

std::filesystem::path conversation_folder(const config::Paths& paths, std::string conversation) {
  std::ranges::replace_if(conversation, [](char letter) { return letter == '/' || letter == '.'; }, '-');
  return paths.own() / "conversations" / conversation;
}

}  // namespace crewd::agent
