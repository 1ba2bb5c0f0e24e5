// The stored form of chat values, for encode() and decode().
#pragma once

#include "crewd/base/json_codec.hpp"
#include "crewd/chat/message.hpp"

namespace crewd::chat {

void json_fields(File& file, const auto& field) {
  field("id", file.id);
  field("name", file.name);
  field("type", file.media_type);
  field("size", file.size);
  field("url", file.url);
  field("canvas", file.is_canvas);
}

void json_fields(Message& message, const auto& field) {
  field("account", message.account);
  field("conversation", message.conversation.id);
  field("conversationName", message.conversation.name);
  field("kind", message.conversation.kind);
  field("conversationTeam", message.conversation.team);
  field("conversationTeamName", message.conversation.team_name);
  field("team", message.team);
  field("id", message.id);
  field("ordinal", message.ordinal);
  field("thread", message.thread);
  field("sentAt", message.sent_at);
  field("editedAt", message.edited_at);
  field("sender", message.sender.id);
  field("botId", message.sender.bot_id);
  field("senderName", message.sender.name);
  field("roles", message.sender.roles);
  field("repliesTo", message.replies_to);
  field("text", message.text);
  field("mentions", message.mentions);
  field("files", message.files);
}

}  // namespace crewd::chat
