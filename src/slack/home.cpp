#include "home.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"

#include "compose.hpp"
#include "mrkdwn.hpp"

namespace crewd::slack {
namespace {

constexpr std::size_t max_view_blocks = 100;
constexpr std::size_t max_header_bytes = 150;

Json header_block(std::string_view text) {
  return {{"type", "header"}, {"text", {{"type", "plain_text"}, {"text", head(text, max_header_bytes)}}}};
}

}  // namespace

Json home_view(const chat::Home& home) {
  Json blocks = Json::array({header_block(home.title)});
  for (const chat::Card& card : home.cards) {
    Json own = card_blocks(to_mrkdwn(mask_secrets(card.text)), card.buttons);
    if (blocks.size() + 1 + own.size() > max_view_blocks) break;
    if (!card.buttons.empty()) {
      own.back()["block_id"] = fmt::format("{}:{}:{}", card.about.conversation, card.about.thread, blocks.size());
    }
    blocks.push_back({{"type", "divider"}});
    blocks.insert(blocks.end(), own.begin(), own.end());
  }
  return {{"type", "home"}, {"blocks", std::move(blocks)}};
}

chat::Address place_in_block(std::string_view block_id) {
  const auto parts = split(block_id, ':');
  if (parts.size() != 3) return {};
  return {.conversation = std::string(parts[0]), .thread = std::string(parts[1])};
}

Task<> publish_home(std::shared_ptr<Api> api, std::string user, chat::Home home) {
  net::Fields fields{{"user_id", std::move(user)}, {"view", to_text(home_view(home))}};
  const Answer answer = co_await api->call("views.publish", std::move(fields), Pace::patient);
  if (!answer) log::warn("[slack] [{}] the Home tab is out of date: {}", api->account(), answer.error().message);
}

}  // namespace crewd::slack
