// What is said in a chat, free of any platform. Text is Markdown, with `<@ID>` for a mention and `<#ID>` for a channel.
// Ids are opaque: only the platform that made one may look inside it, and others only ask whether two are equal.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "crewd/base/clock.hpp"
#include "crewd/base/describe.hpp"

namespace crewd::chat {

/// Where a message is, or goes.
struct Address {
  std::string account;
  std::string conversation;
  std::string thread;  ///< The root's id; empty at the top level.
  auto operator<=>(const Address&) const = default;
};
BOOST_DESCRIBE_STRUCT(Address, (), (account, conversation, thread))

enum class Kind { channel, group, direct };

struct Conversation {
  std::string id;
  std::string name;  ///< In lower case, without "#"; empty when unknown.
  Kind kind = Kind::channel;
  /// The server that it is part of, where the config has rules for each, and that server's name in lower case.
  std::string team;
  std::string team_name;
};
BOOST_DESCRIBE_STRUCT(Conversation, (), (id, name, kind, team, team_name))

struct Sender {
  std::string id;      ///< The user's id; a bot's own id where it has no user.
  std::string bot_id;  ///< Empty for a person.
  std::string name;    ///< Empty when unknown.
  std::vector<std::string> roles;
  [[nodiscard]] bool is_bot() const { return !bot_id.empty(); }
};

struct File {
  std::string id;
  std::string name;
  std::string media_type;
  std::int64_t size = 0;
  std::string url;  ///< For Channel::download(); may be empty.
  /// A document of the platform's own. It downloads as HTML, of which only the text matters.
  bool is_canvas = false;
  bool operator==(const File&) const = default;
};

struct Message {
  std::string account;  ///< Which of our accounts saw it.
  Conversation conversation;
  std::string team;
  std::string id;  ///< Unique in its conversation.
  /// Its place in the conversation: a later message has a greater one, or where the platform is coarse, the same.
  std::int64_t ordinal = 0;
  std::string thread;  ///< The root's id; empty when this is at the top level.
  /// At the top level, it begins a conversation of its own, which the platform shows as a thread.
  bool opens_thread = false;
  Time sent_at;
  std::optional<Time> edited_at;
  Sender sender;
  std::string text;
  /// The user ids it mentions, with a group's members of ours in place of the group.
  std::vector<std::string> mentions;
  std::string replies_to;  ///< The sender of the message that it quotes.
  std::vector<File> files;
  /// A crewd posted it, this one or another. `key` is its Post::key where the platform reports it.
  bool from_gateway = false;
  std::string key;
  std::string change_key;  ///< That of the latest Post that replaced it.

  /// The id of the thread that it is in, or would start.
  [[nodiscard]] const std::string& root() const { return thread.empty() ? id : thread; }
  /// When it came to say what it says.
  [[nodiscard]] Time written_at() const { return edited_at.value_or(sent_at); }
  /// The text, and a line that names each file.
  [[nodiscard]] std::string text_with_files() const;
};

struct Button {
  enum class Style { plain, primary, danger };
  std::string label;
  /// The chat command that pressing it stands for, such as "/approve 12".
  std::string command;
  Style style = Style::plain;
};
BOOST_DESCRIBE_STRUCT(Button, (), (label, command, style))

/// Who a post appears to be from.
struct Persona {
  std::string name;  ///< Empty for the daemon's own notices.
  std::string emoji;
  std::string avatar_url;
  /// Another agent speaks through the same account here, so the name must show even if only as a prefix.
  bool must_show = false;
};

/// One message to send.
struct Post {
  Address to;
  /// Unique and stable across retries and restarts. It travels with the message.
  std::string key;
  /// One of the parts that Channel::split() returned. Empty with `draft` or `replaces` set: remove that message.
  std::string text;
  Persona persona;
  std::vector<Button> buttons;
  std::string quotes;        ///< The id of a message to show it as a reply to.
  std::string thread_title;  ///< For `to.thread`, on a platform where a thread has to be opened.
  /// When not empty, `file_content` is uploaded under this name, with `text` as its comment.
  std::string file_name;
  std::string file_content;
  /// The id of an earlier post to change instead, and that post's key, which the message keeps.
  std::string replaces;
  std::string replaced_key;
  /// The key of a preview (Work::draft) that this post takes the place of, if one was ever shown.
  std::string draft;
  /// An earlier attempt may have gone through: look for `key` before sending.
  bool uncertain = false;
  /// No attempt, and no preview, is older than this.
  Time since;
};

/// What a Post has become.
struct Posted {
  /// For a post to a person, their DM.
  std::string conversation;
  std::string id;  ///< Empty for a removal, or where the platform gives none.
  std::int64_t ordinal = 0;
};

}  // namespace crewd::chat
