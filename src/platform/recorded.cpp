#include "crewd/platform/recorded.hpp"

namespace crewd::platform {

std::vector<chat::Message> recorded_messages(const chat::History& history, const std::string& account,
                                             const chat::Conversation& conversation, const std::string& root,
                                             int limit) {
  std::vector<chat::Message> messages;
  for (chat::HistoryRow& row : history.between({account, conversation.id, root}, 0, history.latest_sequence(), limit)) {
    if (row.hidden) continue;
    const bool is_bot = row.author != chat::Author::person;
    messages.push_back({.account = account,
                        .conversation = conversation,
                        .id = row.id,
                        .ordinal = row.ordinal,
                        .thread = row.root == row.id ? "" : row.root,
                        .sent_at = row.at,
                        .edited_at = row.edited_at,
                        .sender = {.id = row.sender, .bot_id = is_bot ? row.sender : "", .name = row.sender_name},
                        .text = std::move(row.text),
                        .from_gateway = !row.account.empty()});
  }
  return messages;
}

}  // namespace crewd::platform
