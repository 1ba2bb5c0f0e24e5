#include "messages.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/platform/words.hpp"

#include "ids.hpp"
#include "settings.hpp"

namespace crewd::discord {
namespace {

constexpr std::size_t longest_quote = 500;
constexpr std::int64_t voice_note_flag = 1 << 13;

/// "<@1>", "<@!1>" and "<#1>" with our ids. The role that Discord makes for a bot looks just like it, and stands for
/// it.
std::string with_our_ids(std::string_view text, const Guild& guild) {
  std::string result;
  for (std::size_t open = 0; (open = text.find('<')) != std::string_view::npos;) {
    result += text.substr(0, open);
    text.remove_prefix(open);
    const std::size_t digits = std::min(text.find_first_not_of("@!&#", 1), text.size());
    const std::size_t end = std::min(text.find_first_not_of("0123456789", digits), text.size());
    const std::string_view mark = text.substr(1, digits - 1);
    std::string_view id = text.substr(digits, end - digits);
    if (mark == "@&") id = guild.roles.contains(id) ? std::string_view(guild.roles.find(id)->second.bot) : "";
    const bool is_known = mark == "@" || mark == "@!" || mark == "@&" || mark == "#";
    const bool is_token = is_known && !id.empty() && text.substr(end).starts_with('>');
    result += is_token ? fmt::format("<{}{}", mark.front(), prefixed(id)) : text.substr(0, end);
    text.remove_prefix(end);
  }
  return result.append(text);
}

void add_line(std::string& text, std::string_view line) {
  if (!line.empty()) text.append(text.empty() ? "" : "\n").append(line);
}

std::string as_quote(std::string_view label, std::string_view text) {
  return fmt::format("[{}]\n> {}", label, replace_all(text, "\n", "\n> "));
}

void add_displayed_text(std::string& text, const Json& parent) {  // NOLINT(misc-no-recursion): parse_json() bounds it.
  for (const Json& component : array_at(parent, "components")) {
    add_line(text, text_at(component, "content"));
    add_displayed_text(text, component);
  }
}

/// Bots and webhooks often say everything in components or embeds. Embeds of other types are previews of links.
std::string words_of(const Json& message) {
  std::string text = text_at(message, "content");
  add_displayed_text(text, message);
  for (const Json& embed : array_at(message, "embeds")) {
    if (const std::string& type = text_at(embed, "type"); !type.empty() && type != "rich") continue;
    for (const char* key : {"title", "url", "description"}) add_line(text, text_at(embed, key));
    for (const Json& field : array_at(embed, "fields")) {
      add_line(text, fmt::format("{}: {}", text_at(field, "name"), text_at(field, "value")));
    }
  }
  for (const Json& sticker : array_at(message, "sticker_items")) {
    add_line(text, fmt::format("[sticker: {}]", text_at(sticker, "name")));
  }
  if (const Json& poll = member(message, "poll"); poll.is_object()) {
    add_line(text, fmt::format("[poll: {}]", text_at(member(poll, "question"), "text")));
  }
  return text;
}

/// Where Discord has simplified a name, `title` has the original without its extension.
std::string name_of(const Json& file) {
  const std::string& name = text_at(file, "filename");
  const std::string& title = text_at(file, "title");
  const std::string extension = name.substr(std::min(name.rfind('.'), name.size()));
  return title.empty() ? name : title.ends_with(extension) ? title : title + extension;
}

/// A file's id is the path of its message and then its own, so that its link can be renewed.
std::vector<chat::File> files_of(const Json& message) {
  std::vector<chat::File> files;
  const auto add_from = [&](const Json& source) {
    for (const Json& file : array_at(source, "attachments")) {
      const std::string& type = text_at(file, "content_type");
      const bool is_voice = (integer_at(source, "flags") & voice_note_flag) != 0;
      files.push_back(
          {.id = fmt::format("{}-{}-{}", text_at(message, "channel_id"), text_at(message, "id"), text_at(file, "id")),
           .name = name_of(file),
           .media_type = type.empty() && is_voice ? "audio/ogg" : type.substr(0, type.find(';')),
           .size = integer_at(file, "size"),
           .url = text_at(file, "url")});
    }
  };
  add_from(message);
  for (const Json& forward : array_at(message, "message_snapshots")) add_from(member(forward, "message"));
  return files;
}

chat::Sender author_of(const Directory& directory, const Json& message) {
  chat::Sender sender = sender_of(member(message, "author"), member(message, "member"));
  if (text_at(message, "webhook_id").empty()) return sender;
  // By its application's id, the core knows a post of any of our bots' webhooks.
  const std::string& application =
      is_own(directory, message) ? directory.application() : text_at(message, "application_id");
  sender.bot_id = application.empty() ? sender.id : prefixed(application);
  return sender;
}

void add_reply(const Directory& directory, const Json& original, const Guild& guild, chat::Message& message) {
  const chat::Sender author = author_of(directory, original);
  const bool is_ours = is_own(directory, original);
  message.replies_to = is_ours ? prefixed(directory.user()) : author.id;
  const bool may_show = is_ours || author.id == message.sender.id || directory.settings()->context_from_anyone;
  const std::string quote = excerpt(with_our_ids(words_of(original), guild), longest_quote);
  if (!platform::looks_like_command(message.text) && may_show && !quote.empty())
    add_line(message.text, as_quote("In reply to " + author.name, quote));
}

bool needs_roles(const Directory& directory) {
  const auto by_role = [](const config::Binding& binding) { return !binding.roles.empty(); };
  return settings_of(*directory.settings()).uses_roles ||
         std::ranges::any_of(directory.services.config.get()->bindings, by_role);
}

Task<Result<net::Response, Fault>> fetch_file(Directory& directory, const chat::File& file) {
  net::Request request{.method = "GET", .url = file.url, .max_body = directory.settings()->max_file_bytes};
  auto response = co_await directory.services.http.send(std::move(request));
  if (response) co_return std::move(*response);
  const bool is_final = response.error().kind == net::Failure::too_large;
  co_return std::unexpected(
      Fault{.kind = is_final ? FaultKind::permanent : FaultKind::transient, .message = response.error().message});
}

}  // namespace

bool is_speech(const Json& message) {
  constexpr std::int64_t reply = 19;
  const std::int64_t type = integer_at(message, "type");
  return (type == 0 || type == reply) && member(message, "author").is_object();
}

std::string webhook_note(const std::string& id) { return "webhook " + id; }

bool is_own(const Directory& directory, const Json& message) {
  const std::string& webhook = text_at(message, "webhook_id");
  if (webhook.empty()) return text_at(member(message, "author"), "id") == directory.user();
  return text_at(message, "application_id") == directory.application() ||
         !directory.state.get(webhook_note(webhook)).empty();
}

chat::Message envelope(const Directory& directory, const Whereabouts& where, const std::string& id) {
  return {.account = directory.account,
          .conversation = where.conversation,
          .team = where.conversation.team,
          .id = id,
          .ordinal = number_of(id),
          .thread = where.thread,
          .sent_at = time_of(id)};
}

chat::Sender sender_of(const Json& user, const Json& membership) {
  // The user name, unlike the one on show, is unique, and so may be matched against a list.
  chat::Sender sender{.id = prefixed(text_at(user, "id")), .name = text_at(user, "username")};
  if (flag_at(user, "bot")) sender.bot_id = sender.id;
  for (const std::string& role : texts_at(membership, "roles")) sender.roles.push_back(prefixed(role));
  return sender;
}

Task<Result<chat::Message, Fault>> read_message(Directory& directory, const Whereabouts& where, const Json& message) {
  Guild guild;
  if (!where.conversation.team.empty()) {
    CREWD_CO_TRY(guild, co_await directory.guild_or_id(bare(where.conversation.team)));
  }
  chat::Message read = envelope(directory, where, text_at(message, "id"));
  read.sender = author_of(directory, message);
  read.edited_at = parse_iso_time(text_at(message, "edited_timestamp"));
  // A post carries no mark of ours. The core takes this for true only of its own bots.
  read.from_gateway = read.sender.is_bot() && read.sent_at >= directory.first_start();
  read.text = with_our_ids(words_of(message), guild);
  read.mentions = chat::mentions_in(read.text);
  read.files = files_of(message);
  for (const Json& forward : array_at(message, "message_snapshots")) {
    add_line(read.text, as_quote("Forwarded", with_our_ids(words_of(member(forward, "message")), guild)));
  }
  if (const Json& original = member(message, "referenced_message"); original.is_object()) {
    add_reply(directory, original, guild, read);
  }
  // History does not give roles. Someone who has left, or is a webhook, has none.
  if (!guild.id.empty() && !member(message, "member").is_object() && needs_roles(directory)) {
    const auto author = co_await directory.member(guild.id, bare(read.sender.id));
    if (!author && !author.error().permanent()) co_return std::unexpected(author.error());
    for (const std::string& role : author.value_or(Member()).roles) read.sender.roles.push_back(prefixed(role));
  }
  co_return read;
}

Task<Result<std::string, Fault>> download_file(Directory& directory, chat::File file) {
  CREWD_CO_TRY(net::Response response, co_await fetch_file(directory, file));
  if (const auto ids = split(file.id, '-'); response.status / 100 == 4 && ids.size() == 3) {
    CREWD_CO_TRY(const auto& message,
                 co_await directory.api.get(fmt::format("channels/{}/messages/{}", ids[0], ids[1])));
    for (const chat::File& renewed : files_of(message)) {
      if (renewed.id == file.id) file.url = renewed.url;
    }
    CREWD_CO_TRY(response, co_await fetch_file(directory, file));
  }
  if (response.status == 200) co_return std::move(response.body);
  co_return std::unexpected(
      Fault{.kind = response.status / 100 == 4 ? FaultKind::permanent : FaultKind::transient,
            .message = fmt::format("Discord does not hand the file over (HTTP {})", response.status)});
}

}  // namespace crewd::discord
