// Turns Feishu's messages into crewd's, with what they quote and forward. Use from the event loop only.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "archive.hpp"
#include "directory.hpp"

namespace crewd::feishu {

class Reader {
 public:
  Reader(std::shared_ptr<Directory> directory, std::shared_ptr<Archive> archive)
      : directory_(std::move(directory)), archive_(std::move(archive)) {}

  /// Fails only where asking again may help.
  Task<Result<chat::Message, Fault>> read(const Item& item, chat::Conversation conversation);

 private:
  Task<> set_sender(const Item& item, bool is_served, chat::Message& message);
  void set_content(const Item& item, chat::Message& message);
  Task<Done> add_forwarded(const Item& item, chat::Message& message);
  Task<Done> add_quoted(const Item& item, chat::Message& message);
  Task<std::string> quotation(const Item& item, chat::Message& into);

  std::shared_ptr<Directory> directory_;
  std::shared_ptr<Archive> archive_;
  std::map<std::string, std::string> app_ids_;  ///< Of bots, by the open_id that an event gives.
};

}  // namespace crewd::feishu
