// The Bot API's objects, as far as we read them. What is absent keeps its default.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "crewd/base/describe.hpp"
#include "crewd/base/json.hpp"

namespace crewd::telegram::wire {

/// A user or a chat.
struct Peer {
  std::int64_t id = 0;
  bool is_bot = false;
  bool is_forum = false;
  std::string first_name;
  std::string last_name;
  std::string title;
  std::string username;

  [[nodiscard]] std::string name() const { return title + first_name + (last_name.empty() ? "" : " " + last_name); }
};
BOOST_DESCRIBE_STRUCT(Peer, (), (id, is_bot, is_forum, first_name, last_name, title, username))

struct Me : Peer {
  bool can_read_all_group_messages = false;
  bool has_topics_enabled = false;
};
BOOST_DESCRIBE_STRUCT(Me, (Peer), (can_read_all_group_messages, has_topics_enabled))

struct Member {
  Peer user;
  std::string status;
  bool is_member = false;  ///< Only for the status "restricted".
  bool can_manage_topics = false;

  [[nodiscard]] bool is_admin() const { return status == "creator" || status == "administrator"; }
  [[nodiscard]] bool is_present() const { return is_admin() || status == "member" || is_member; }
};
BOOST_DESCRIBE_STRUCT(Member, (), (user, status, is_member, can_manage_topics))

/// `offset` and `length` count UTF-16 units.
struct Entity {
  std::string type;
  std::int64_t offset = 0;
  std::int64_t length = 0;
  std::string url;
  std::string language;
  Peer user;
};
BOOST_DESCRIBE_STRUCT(Entity, (), (type, offset, length, url, language, user))

struct File {
  std::string file_id;
  std::string file_name;
  std::string mime_type;
  std::int64_t file_size = 0;
  std::int64_t width = 0;
};
BOOST_DESCRIBE_STRUCT(File, (), (file_id, file_name, mime_type, file_size, width))

/// Whose message a forward was. One of the four is set.
struct Origin {
  Peer sender_user;
  Peer sender_chat;
  Peer chat;
  std::string sender_user_name;
};
BOOST_DESCRIBE_STRUCT(Origin, (), (sender_user, sender_chat, chat, sender_user_name))

/// A sticker, a die, a location, a contact, a poll, a story, a quotation or a new topic. Each has some of these.
struct Extra {
  std::string emoji;
  double latitude = 0;
  double longitude = 0;
  std::string first_name;
  std::string phone_number;
  std::string question;
  std::string text;
  std::string name;
};
BOOST_DESCRIBE_STRUCT(Extra, (), (emoji, latitude, longitude, first_name, phone_number, question, text, name))

struct ChecklistTask {
  std::string text;
  std::int64_t completion_date = 0;
};
BOOST_DESCRIBE_STRUCT(ChecklistTask, (), (text, completion_date))

struct Checklist {
  std::string title;
  std::vector<ChecklistTask> tasks;
};
BOOST_DESCRIBE_STRUCT(Checklist, (), (title, tasks))

/// A message, without the one that it replies to.
struct Content {
  std::int64_t message_id = 0;
  std::int64_t date = 0;
  std::int64_t edit_date = 0;
  Peer chat;
  Peer from;
  std::optional<Peer> sender_chat;
  std::int64_t message_thread_id = 0;
  bool is_topic_message = false;
  std::optional<Origin> forward_origin;
  std::string text;
  std::vector<Entity> entities;
  Json rich_message;  ///< A tree of blocks, in place of the text.
  std::string caption;
  std::vector<Entity> caption_entities;
  std::string media_group_id;
  std::vector<File> photo;
  std::optional<File> document, voice, audio, video, video_note;
  std::optional<Extra> sticker, dice, location, contact, poll, story, quote, forum_topic_created;
  std::optional<Checklist> checklist;
  std::vector<Peer> new_chat_members;
  std::optional<Peer> left_chat_member;
  std::int64_t migrate_to_chat_id = 0;
  std::int64_t migrate_from_chat_id = 0;

  /// An admin who writes as the group, and a channel, leave a dummy in `from`.
  [[nodiscard]] const Peer& sender() const { return sender_chat ? *sender_chat : from; }
};
BOOST_DESCRIBE_STRUCT(Content, (),
                      (message_id, date, edit_date, chat, from, sender_chat, message_thread_id, is_topic_message,
                       forward_origin, text, entities, rich_message, caption, caption_entities, media_group_id, photo,
                       document, voice, audio, video, video_note, sticker, dice, location, contact, poll, story,
                       checklist, quote, forum_topic_created, new_chat_members, left_chat_member, migrate_to_chat_id,
                       migrate_from_chat_id))

struct Message : Content {
  std::optional<Content> reply_to_message;

  /// Null unless the sender replied. In a topic, every other message points to the topic's first notice.
  [[nodiscard]] const Content* parent() const {
    if (!reply_to_message || reply_to_message->forum_topic_created) return nullptr;
    return &*reply_to_message;
  }
};
BOOST_DESCRIBE_STRUCT(Message, (Content), (reply_to_message))

struct Press {
  std::string id;
  Peer from;
  Message message;
  std::string data;
};
BOOST_DESCRIBE_STRUCT(Press, (), (id, from, message, data))

struct MemberChange {
  Peer chat;
  Member new_chat_member;
};
BOOST_DESCRIBE_STRUCT(MemberChange, (), (chat, new_chat_member))

struct Update {
  std::int64_t update_id = 0;
  std::optional<Message> message, edited_message;
  std::optional<Press> callback_query;
  std::optional<MemberChange> my_chat_member, chat_member;
};
BOOST_DESCRIBE_STRUCT(Update, (), (update_id, message, edited_message, callback_query, my_chat_member, chat_member))

}  // namespace crewd::telegram::wire
