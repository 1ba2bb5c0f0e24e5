#include "item.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

namespace crewd::feishu {
namespace {

Time time_at(const Json& object, std::string_view key) {
  return Time(Duration(to_integer(text_at(object, key)).value_or(integer_at(object, key))));
}

Party::Kind kind_named(std::string_view name) {
  if (name == "bot" || name == "app" || name == "app_id") return Party::Kind::bot;
  return name == "user" ? Party::Kind::person : Party::Kind::unknown;
}

Party read_mention(const Json& mention) {
  const Json& id = member(mention, "id");
  return {.id = id.is_object() ? text_at(id, "open_id") : text_at(mention, "id"),
          .name = text_at(mention, "name"),
          .kind = kind_named(text_at(mention, id.is_object() ? "mentioned_type" : "id_type")),
          .key = text_at(mention, "key")};
}

Item read_common(const Json& message, const Json& sender) {
  Item item{.id = text_at(message, "message_id"),
            .chat = text_at(message, "chat_id"),
            .root = text_at(message, "root_id"),
            .parent = text_at(message, "parent_id"),
            .thread = text_at(message, "thread_id"),
            .sent_at = time_at(message, "create_time"),
            .sender = {.kind = kind_named(text_at(sender, "sender_type"))},
            .tenant = text_at(sender, "tenant_key")};
  if (item.root == item.id) item.root.clear();
  for (const Json& mention : array_at(message, "mentions")) item.mentions.push_back(read_mention(mention));
  return item;
}

}  // namespace

Item item_from_event(const Json& event) {
  const Json& message = member(event, "message");
  const Json& sender = member(event, "sender");
  Item item = read_common(message, sender);
  item.chat_type = text_at(message, "chat_type");
  item.sender.id = text_at(member(sender, "sender_id"), "open_id");
  item.sender.union_id = text_at(member(sender, "sender_id"), "union_id");
  item.type = text_at(message, "message_type");
  item.content = text_at(message, "content");
  return item;
}

Item item_from_history(const Json& entry) {
  const Json& sender = member(entry, "sender");
  Item item = read_common(entry, sender);
  item.within = text_at(entry, "upper_message_id");
  if (flag_at(entry, "updated")) item.edited_at = time_at(entry, "update_time");
  item.deleted = flag_at(entry, "deleted");
  item.sender.id = text_at(sender, "id");
  item.sender.name = text_at(sender, "sender_name");
  item.type = text_at(entry, "msg_type");
  item.content = text_at(member(entry, "body"), "content");
  return item;
}

}  // namespace crewd::feishu
