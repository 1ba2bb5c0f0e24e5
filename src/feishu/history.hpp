// Channel's ways of reading the past. Use from the event loop only.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "reader.hpp"

namespace crewd::feishu {

class History {
 public:
  using Messages = Result<std::vector<chat::Message>, Fault>;

  History(const platform::Services& services, std::string account, std::shared_ptr<Archive> archive,
          std::shared_ptr<Reader> reader)
      : services_(services), account_(std::move(account)), archive_(std::move(archive)), reader_(std::move(reader)) {}

  Task<Messages> thread(chat::Conversation conversation, std::string root, int limit);
  Task<Messages> recent(chat::Conversation conversation, int limit);
  /// A root does not tell of its replies, so each thread costs a call. Only those that are likely to have any are read.
  Task<Messages> said_since(chat::Conversation conversation, chat::Search search);

 private:
  [[nodiscard]] std::set<std::string> threads_active_since(const chat::Conversation& conversation, Time since) const;
  Task<Done> add_replies(const std::set<std::string>& roots, const chat::Search& search, Pace pace,
                         std::vector<Item>& items);
  Task<Messages> complete(std::vector<Item> items, const chat::Conversation& conversation);

  platform::Services services_;
  std::string account_;
  std::shared_ptr<Archive> archive_;
  std::shared_ptr<Reader> reader_;
};

}  // namespace crewd::feishu
