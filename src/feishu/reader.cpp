#include "reader.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/platform/words.hpp"

#include "ids.hpp"

namespace crewd::feishu {
namespace {

constexpr std::size_t longest_quotation = 4000;

/// Something that can never be read is said to be so, and the message goes on without it.
Done without(const Fault& failure, std::string_view what, chat::Message& message) {
  if (!failure.needs_repair()) return std::unexpected(failure);
  message.text += fmt::format("\n[{} cannot be read: {}]", what, failure.message);
  return {};
}

}  // namespace

Task<Result<chat::Message, Fault>> Reader::read(const Item& item, chat::Conversation conversation) {
  const bool is_served = conversation.kind == chat::Kind::direct || directory_->serves(item.chat);
  chat::Message message{.account = directory_->account(),
                        .conversation = std::move(conversation),
                        .team = item.tenant,
                        .id = item.id,
                        .ordinal = item.sent_at.time_since_epoch().count(),
                        .sent_at = item.sent_at,
                        .edited_at = item.edited_at};
  co_await set_sender(item, is_served, message);
  set_content(item, message);
  if (message.from_gateway) message.edited_at.reset();
  if (!is_served) co_return message;

  CREWD_CO_TRY(message.thread, co_await archive_->root_of(item));
  // Elsewhere, history gives a thread's id to any message that has since been replied to.
  if (message.thread.empty() && message.conversation.kind != chat::Kind::direct) {
    const bool is_topic = item.chat_type == "topic_group" || (!item.chat_type.empty() && !item.thread.empty());
    message.opens_thread = is_topic || (co_await directory_->group(item.chat)).has_topics;
  }
  if (item.type == "merge_forward") {
    CREWD_CO_TRY(co_await add_forwarded(item, message));
  } else if (!item.parent.empty() && item.parent != message.thread && !message.sender.is_bot()) {
    CREWD_CO_TRY(co_await add_quoted(item, message));
  }
  co_return message;
}

Task<> Reader::set_sender(const Item& item, bool is_served, chat::Message& message) {
  Party sender = item.sender;
  message.sender = {.id = prefixed(sender.id), .name = sender.name};
  if (sender.kind != Party::Kind::bot) {
    if (is_served && sender.name.empty()) message.sender.name = (co_await directory_->person(sender.id)).name;
    directory_->learn_name({.id = sender.id, .name = message.sender.name});
    co_return;
  }
  if (is_served && is_id(sender.id, "ou_") && !directory_->our_bot(sender) && !app_ids_.contains(sender.id)) {
    if (const auto stored = co_await archive_->message(item.id)) keep(app_ids_, sender.id, stored->sender.id);
  }
  if (const auto known = app_ids_.find(sender.id); known != app_ids_.end()) sender.id = known->second;
  message.sender.bot_id = prefixed(sender.id);
  if (const auto bot = directory_->our_bot(sender)) {
    message.sender = {prefixed(bot->open_id), prefixed(bot->open_id), bot->name};
    message.from_gateway = true;
  }
}

void Reader::set_content(const Item& item, chat::Message& message) {
  const auto id_of = [&](const Party& party) {
    const auto bot = directory_->our_bot(party);
    if (!bot) directory_->learn_name(party);
    return prefixed(bot ? bot->open_id : is_id(party.id, "ou_") || is_id(party.id, "cli_") ? party.id : "");
  };
  Content content = read_content(item, [&](const Party& party) {
    const std::string id = id_of(party);
    if (id.empty()) return "@" + party.name;
    const bool shows_name = !party.name.empty() && !party.name.contains('>') && !directory_->our_bot(party);
    return shows_name ? fmt::format("<@{}|{}>", id, party.name) : fmt::format("<@{}>", id);
  });
  message.text = std::move(content.text);
  message.files = std::move(content.files);
  message.mentions = chat::mentions_in(message.text);
  for (const Party& party : item.mentions) {
    const std::string id = id_of(party);
    if (!id.empty() && !config::has_id(message.mentions, id)) message.mentions.push_back(id);
  }
}

Task<Done> Reader::add_forwarded(const Item& item, chat::Message& message) {
  auto bundle = co_await archive_->bundle(item.id);
  if (!bundle) co_return without(bundle.error(), "Forwarded messages", message);
  std::ranges::sort(*bundle, {}, &Item::sent_at);
  message.text = "[Forwarded messages]";
  for (const Item& inner : *bundle) {
    if (inner.id != item.id) message.text += co_await quotation(inner, message);
  }
  co_return Done();
}

/// In a group, quoting a file is how a person hands it to a bot that needs a mention.
Task<Done> Reader::add_quoted(const Item& item, chat::Message& message) {
  const auto quoted = co_await archive_->message(item.parent);
  if (!quoted)
    co_return platform::looks_like_command(message.text) ? Done()
                                                         : without(quoted.error(), "The quoted message", message);
  const auto bot = directory_->our_bot(quoted->sender);
  message.replies_to = prefixed(bot ? bot->open_id : quoted->sender.id);
  const bool may_show = bot || quoted->sender.id == item.sender.id || directory_->settings()->context_from_anyone;
  if (!may_show || quoted->deleted || platform::looks_like_command(message.text)) co_return Done();
  message.text += "\n\n[In reply to]" + co_await quotation(*quoted, message);
  co_return Done();
}

/// Its files join the message. Its mentions call nobody.
Task<std::string> Reader::quotation(const Item& item, chat::Message& into) {
  Content content = read_content(item, [](const Party& party) { return "@" + party.name; });
  for (chat::File& file : content.files) {
    content.text += fmt::format(" [{}]", file.name);
    // Feishu lets no bot download what is inside a bundle.
    if (item.within.empty()) into.files.push_back(std::move(file));
  }
  const auto bot = directory_->our_bot(item.sender);
  const std::string name = bot ? bot->name : (co_await directory_->person(item.sender.id)).name;
  co_return fmt::format("\n> {}: {}", name.empty() ? item.sender.id : name,
                        replace_all(abridge(content.text, longest_quotation), "\n", "\n> "));
}

}  // namespace crewd::feishu
