// The actions of `message` that read.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/routing/routing.hpp"

#include "../attachments/attachments.hpp"
#include "arguments.hpp"
#include "message_tool.hpp"

namespace crewd::tools {
namespace {

constexpr int usual_messages_read = 20;
constexpr int most_messages_read = 200;
constexpr std::size_t longest_message_read = 4000;
constexpr Duration reading_limit = 60s;

/// The local chat's only record is our own.
std::vector<chat::Message> said_locally(const chat::History& history, const chat::Address& where, int limit) {
  std::vector<chat::Message> messages;
  for (chat::HistoryRow& said : history.between(where, 0, history.latest_sequence(), limit)) {
    if (said.hidden) continue;
    messages.push_back({.id = std::move(said.id),
                        .ordinal = said.ordinal,
                        .sender = {.id = std::move(said.sender), .name = std::move(said.sender_name)},
                        .text = std::move(said.text)});
  }
  return messages;
}

Json message_as_read(const chat::History& history, const Target& target, const chat::Message& message) {
  Json shown{{config::platform_of(target.address.account).message_label, message.id},
             {"from", message.sender.id},
             {"text", abridge(message.text, longest_message_read)}};
  const auto ours = history.find(target.address.conversation, message.id);
  if (ours && !ours->agent.empty()) shown["agent"] = ours->agent;
  if (!message.sender.name.empty()) shown["name"] = message.sender.name;
  for (const chat::File& file : message.files) shown["files"].push_back({{"fileId", file.id}, {"name", file.name}});
  return shown;
}

}  // namespace

Task<Result<std::vector<chat::Message>>> MessageTool::fetch(const agent::Turn& turn, const Target& target, int limit) {
  const chat::Address& where = target.address;
  if (where.account == config::local_account) co_return said_locally(history_, where, limit);
  const auto channel = channels_.find(where.account);
  const config::Account* account = turn.config->find_account(where.account);
  if (!channel || account == nullptr) co_return fail(R"(The account "{}" is not running.)", where.account);
  if (target.is_person) co_return fail("To read a direct conversation, give its own id, as channel:<id>.");

  auto asked = where.thread.empty() ? channel->recent(target.conversation, limit)
                                    : channel->thread(target.conversation, where.thread, limit);
  auto found = co_await within(clock_, reading_limit, std::move(asked));
  if (!found) co_return fail("The chat did not answer within {}.", describe(reading_limit));
  if (!*found) co_return fail("{}", found->error().message);
  std::erase_if(**found, [&](const chat::Message& message) {
    const auto said = history_.find(where.conversation, message.id);
    if (said && said->deleted) return true;
    return !(said && said->author == chat::Author::agent) && !routing::may_be_context(*account, message);
  });
  co_return std::move(**found);
}

Task<agent::ToolResult> MessageTool::read(const agent::Call& call, const Target& target) {
  const auto before = message_id_at(call.arguments, {"before"}, target.address);
  const auto after = message_id_at(call.arguments, {"after"}, target.address);
  if (!before || !after) co_return agent::ToolResult::error((before ? after : before).error().message);
  if (auto held = co_await clear(call, target, "read", "its messages")) co_return std::move(*held);

  const int limit = count_at(call.arguments, "limit", usual_messages_read, most_messages_read);
  auto messages = co_await fetch(call.turn, target, before->empty() ? limit : most_messages_read);
  if (!messages) co_return agent::ToolResult::error(messages.error().message);
  const auto channel = channels_.find(target.address.account);
  const auto bound = [&](const std::string& id, std::int64_t otherwise) -> std::optional<std::int64_t> {
    if (id.empty() || !channel) return otherwise;
    const auto read = std::ranges::find(*messages, id, &chat::Message::id);
    return read != messages->end() ? read->ordinal : history_.ordinal_of(*channel, target.address.conversation, id);
  };
  const auto from = bound(*after, INT64_MIN);
  const auto to = bound(*before, INT64_MAX);
  if (!from || !to)
    co_return agent::ToolResult::error(fmt::format("There is no message {} there.", from ? *before : *after));
  std::erase_if(*messages, [&](const chat::Message& each) { return each.ordinal <= *from || each.ordinal >= *to; });
  Json result{{"channel", target.address.conversation}, {"messages", Json::array()}};
  // A thread's root comes on top of the limit.
  const auto kept = static_cast<std::size_t>(limit) + (target.address.thread.empty() ? 0 : 1);
  for (const chat::Message& message : std::span(*messages).last(std::min(kept, messages->size()))) {
    result["messages"].push_back(message_as_read(history_, target, message));
  }
  if (!before->empty()) result["note"] = fmt::format("Only the latest {} messages were searched.", most_messages_read);
  co_return agent::ToolResult{.text = to_text(result)};
}

/// The file is looked for in the conversation, so that an id alone cannot reach into a channel outside the crew.
Task<agent::ToolResult> MessageTool::download(const agent::Call& call, const Target& target) {
  const std::string id = first_text(call.arguments, {"fileId"});
  if (id.empty()) co_return agent::ToolResult::error("download-file needs fileId, which read shows.");
  if (auto held = co_await clear(call, target, "read", "the file " + id)) co_return std::move(*held);
  const auto messages = co_await fetch(call.turn, target, most_messages_read);
  if (!messages) co_return agent::ToolResult::error(messages.error().message);

  const auto channel = channels_.find(target.address.account);
  for (const chat::Message& message : *messages) {
    const auto file =
        std::ranges::find_if(message.files, [&](const chat::File& each) { return equal_ignoring_case(each.id, id); });
    if (file == message.files.end() || !channel) continue;
    model::Entry received;
    co_await receive_files({clock_, writer_, audiences_, senses_, {message.conversation.id, message.id}}, *channel,
                           call.turn, file->id, {&*file, 1}, received);
    co_return agent::ToolResult{.text = std::string(trim(received.text)), .media = std::move(received.media)};
  }
  co_return agent::ToolResult::error(
      fmt::format("There is no file {} among the latest messages there. Give its target and threadId.", id));
}

}  // namespace crewd::tools
