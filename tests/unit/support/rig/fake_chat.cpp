#include "support/fake_chat.hpp"

#include <algorithm>
#include <set>

#include "crewd/base/text.hpp"

namespace crewd::test {

chat::Message FakeChat::add(std::string conversation, std::string thread, chat::Sender sender, std::string text) {
  const chat::Kind kind = conversation.starts_with('D') ? chat::Kind::direct : chat::Kind::channel;
  // Ids fall as time goes on, so that nothing can lean on their order.
  const std::int64_t ordinal = clock_.now().time_since_epoch() / 1s * 1'000'000 + std::ssize(messages);
  chat::Message message{.account = account_,
                        .conversation = {.id = std::move(conversation), .kind = kind},
                        .id = fmt::format("{}.0", INT64_MAX - ordinal),
                        .ordinal = ordinal,
                        .thread = std::move(thread),
                        .sent_at = clock_.now(),
                        .sender = std::move(sender),
                        .text = std::move(text)};
  if (message.text.contains(fmt::format("<@{}>", bot))) message.mentions = {bot};
  return messages.emplace_back(std::move(message));
}

std::vector<std::string> FakeChat::posted(std::string_view conversation, std::string_view thread) const {
  std::vector<std::string> texts;
  for (const chat::Message& message : messages) {
    if (message.sender.id == bot && message.conversation.id == conversation && message.thread == thread) {
      texts.push_back(message.text);
    }
  }
  return texts;
}

chat::Status FakeChat::status() const { return {.state = chat::Status::State::connected, .alive_at = clock_.now()}; }

std::vector<std::string> FakeChat::split(std::string_view markdown) const {
  const auto parts = crewd::split(markdown, '\f');
  return {parts.begin(), parts.end()};
}

Task<Result<chat::Posted, chat::Fault>> FakeChat::deliver(chat::Post post) {
  attempts.push_back(post);
  if (const auto fault = fault_before ? fault_before(post) : std::nullopt) co_return std::unexpected(*fault);
  const auto earlier = std::ranges::find_if(messages, [&](const chat::Message& message) {
    return message.id == post.replaces || (post.uncertain && message.key == post.key);
  });
  if (earlier != messages.end()) {
    earlier->text = post.text;
    co_return chat::Posted{post.to.conversation, earlier->id, earlier->ordinal};
  }
  const chat::Message added = add(post.to.conversation, post.to.thread, {bot, "BBOT"}, post.text);
  messages.back().from_gateway = true;
  messages.back().key = post.key;
  if (const auto fault = fault_after ? fault_after(post) : std::nullopt) co_return std::unexpected(*fault);
  co_return chat::Posted{post.to.conversation, added.id, added.ordinal};
}

Task<std::optional<chat::Person>> FakeChat::person(std::string id) { co_return chat::Person{lower(id)}; }

std::vector<chat::Message> FakeChat::matching(const std::function<bool(const chat::Message&)>& wanted) const {
  std::vector<chat::Message> found;
  std::ranges::copy_if(messages, std::back_inserter(found), wanted);
  return found;
}

Task<FakeChat::Messages> FakeChat::thread(chat::Conversation conversation, std::string root, int /*limit*/) {
  co_return matching(
      [&](const auto& message) { return message.conversation.id == conversation.id && message.root() == root; });
}

Task<FakeChat::Messages> FakeChat::recent(chat::Conversation conversation, int /*limit*/) {
  if (reading_time > 0ms) co_await clock_.sleep(reading_time);
  co_return matching(
      [&](const auto& message) { return message.conversation.id == conversation.id && message.thread.empty(); });
}

Task<Result<std::vector<chat::Conversation>, chat::Fault>> FakeChat::conversations() {
  if (reading_time > 0ms) co_await clock_.sleep(reading_time);
  std::vector<chat::Conversation> found;
  std::set<std::string> seen;
  for (const chat::Message& message : messages) {
    if (seen.insert(message.conversation.id).second) found.push_back(message.conversation);
  }
  co_return found;
}

Task<FakeChat::Messages> FakeChat::said_since(chat::Conversation conversation, chat::Search search) {
  if (scan_time > 0ms) co_await clock_.sleep(scan_time);
  co_return matching([&](const auto& message) {
    return message.conversation.id == conversation.id && message.sent_at >= search.since;
  });
}

Task<Result<std::string, chat::Fault>> FakeChat::download(chat::File file) { co_return "content of " + file.name; }

}  // namespace crewd::test
