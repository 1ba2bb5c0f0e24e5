// What each event means, whether a socket or a webhook brought it. Use from the event loop only.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "reader.hpp"

namespace crewd::feishu {

/// What the Listener is to be told.
struct News {
  enum class Kind { nothing, sent, recalled, pressed, unreadable };
  Kind kind = Kind::nothing;
  chat::Message message;
};

class Events : public std::enable_shared_from_this<Events> {
 public:
  Events(const platform::Services& services, std::shared_ptr<Directory> directory, std::shared_ptr<Reader> reader);

  /// Does the look-ups. An event that is `unreadable` for now has only its message's `sent_at`.
  Task<News> read(const Json& envelope);
  /// Whether the event may be acknowledged. Start these in the order of arrival.
  Task<bool> tell(News news);

 private:
  Task<News> read_message(const Json& event);
  Task<News> read_press(const Json& envelope, std::string person, std::string chat, std::string command);
  Task<chat::Conversation> conversation(std::string chat, bool is_direct);
  [[nodiscard]] std::string first_id_of(const Item& item);
  static Task<> store_first_id(std::shared_ptr<Events> self, std::string key, std::string id);

  platform::Services services_;
  std::shared_ptr<Directory> directory_;
  std::shared_ptr<Reader> reader_;
  platform::State state_;
  std::map<std::string, std::string> unstored_;  ///< First ids that are on their way into `state_`.
};

}  // namespace crewd::feishu
