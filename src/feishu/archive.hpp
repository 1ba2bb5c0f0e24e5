// Messages as Feishu keeps them. crewd names a thread by its root's id, and Feishu by an id of its own; this knows the
// one from the other. Ids have no prefix. Use from the event loop only.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "api.hpp"
#include "item.hpp"

namespace crewd::feishu {

class Archive {
 public:
  using Visit = std::function<bool(Item)>;

  explicit Archive(std::shared_ptr<Api> api) : api_(std::move(api)) {}

  /// The message and then, for a bundle of forwarded messages, those.
  Task<Result<std::vector<Item>, Fault>> bundle(std::string id, Pace pace = Pace::at_once);
  Task<Result<Item, Fault>> message(std::string id, Pace pace = Pace::at_once);

  // Latest first, until `visit` returns false. The top level of a group of topics has the replies too.
  Task<Done> top_level(std::string chat, Pace pace, Visit visit, std::optional<Time> until = {});
  Task<Done> replies(std::string root, Pace pace, Visit visit);

  /// The root of the thread that it is a reply in; empty when it is at the top level.
  Task<Result<std::string, Fault>> root_of(const Item& item);
  void learn(const std::string& root, const std::string& thread);

 private:
  Task<Done> list(const char* kind, std::string id, Pace pace, net::Fields query, Visit visit);

  std::shared_ptr<Api> api_;
  std::map<std::string, std::string> roots_;
  std::map<std::string, std::string> threads_;
};

}  // namespace crewd::feishu
