// The meaning of the events in OpenClaw's transcripts. Pure functions.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "crewd/base/clock.hpp"
#include "crewd/base/json.hpp"
#include "crewd/model/conversation.hpp"

namespace crewd::importer {

/// What the model saw of it, with secrets masked and without thinking, whose signature would no longer hold.
[[nodiscard]] std::optional<model::Entry> entry_of(const Json& event);
/// For a message from a chat, when it was sent.
[[nodiscard]] std::optional<Time> time_of(const Json& event);

/// Events form a tree, because a conversation can be rewound. One whose parent is lost follows the one before it.
class EventTree {
 public:
  void add(const Json& event);
  /// The ids of those that do not lead to the latest.
  [[nodiscard]] std::set<std::string> abandoned() const;

 private:
  std::map<std::string, std::string> parents_;
  std::string latest_;
};

}  // namespace crewd::importer
