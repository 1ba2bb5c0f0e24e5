#include "events.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/schedules/schedule.hpp"

namespace crewd::importer {
namespace {

model::Entry entry_with_content(model::Role role, const Json& holder) {
  model::Entry entry{.role = role, .text = text_at(holder, "content")};
  for (const Json& block : array_at(holder, "content")) {
    const std::string& type = text_at(block, "type");
    if (type == "text") {
      entry.text += (entry.text.empty() ? "" : "\n") + text_at(block, "text");
    } else if (type == "image" && role != model::Role::assistant) {
      entry.media.push_back({text_at(block, "mimeType"), "image", text_at(block, "data")});
    } else if (type == "toolCall" && role == model::Role::assistant) {
      entry.calls.push_back(
          {text_at(block, "id"), text_at(block, "name"), mask_secrets(to_text(member(block, "arguments")))});
    }
  }
  entry.text = mask_secrets(std::move(entry.text));
  return entry;
}

std::optional<model::Entry> entry_of_message(const Json& message) {
  const std::string& role = text_at(message, "role");
  if (role == "toolResult") {
    model::Entry result = entry_with_content(model::Role::tool, message);
    result.call_id = text_at(message, "toolCallId");
    result.is_error = flag_at(message, "isError");
    return result;
  }
  if (role != "user" && role != "assistant") return std::nullopt;
  model::Entry entry = entry_with_content(role == "user" ? model::Role::user : model::Role::assistant, message);
  if (entry.text.empty() && entry.calls.empty() && entry.media.empty()) return std::nullopt;
  const Json& about = member(message, "__openclaw");
  if (const std::string& sender = text_at(about, "senderId"); !sender.empty())
    entry.text = fmt::format("{} (<@{}>): {}", text_at(about, "senderName"), sender, entry.text);
  return entry;
}

}  // namespace

std::optional<model::Entry> entry_of(const Json& event) {
  const std::string& type = text_at(event, "type");
  if (type == "message") return entry_of_message(member(event, "message"));
  if (type == "custom_message") return entry_with_content(model::Role::user, event);
  if (type == "branch_summary") return model::Entry{.text = mask_secrets(text_at(event, "summary"))};
  return std::nullopt;
}

std::optional<Time> time_of(const Json& event) {
  if (const auto sent = integer_at(member(event, "message"), "timestamp"); sent > 0) return Time(Duration(sent));
  const auto written = schedules::read_time(text_at(event, "timestamp"), "UTC");
  return written ? std::optional(*written) : std::nullopt;
}

void EventTree::add(const Json& event) {
  const std::string& id = text_at(event, "id");
  if (id.empty() || parents_.contains(id) || text_at(event, "appendMode") == "side") return;
  const bool rewinds = text_at(event, "type") == "leaf";
  const std::string& parent = text_at(event, rewinds ? "targetId" : "parentId");
  const bool known = parents_.contains(parent) || (rewinds && parent.empty());
  parents_.emplace(id, known ? parent : latest_);
  latest_ = id;
}

std::set<std::string> EventTree::abandoned() const {
  std::set<std::string> ids;
  for (const auto& [id, parent] : parents_) ids.insert(id);
  for (const std::string* id = &latest_; !id->empty(); id = &parents_.at(*id)) ids.erase(*id);
  return ids;
}

}  // namespace crewd::importer
