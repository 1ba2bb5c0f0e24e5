#include "events.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

#include "blocks.hpp"
#include "home.hpp"
#include "metadata.hpp"
#include "mrkdwn.hpp"
#include "timestamp.hpp"

namespace crewd::slack {
namespace {

using Content = decltype(Frame::content);

const std::string& either(const std::string& first, const std::string& second) {
  return first.empty() ? second : first;
}

bool is_speech(std::string_view subtype) {
  return subtype.empty() || subtype == "bot_message" || subtype == "file_share" || subtype == "thread_broadcast" ||
         subtype == "me_message";
}

bool is_streaming(const Json& message) { return text_at(message, "streaming_state") == "in_progress"; }

chat::Sender sender_of(const Json& message) {
  const Json& profile = member(message, "user_profile");
  const std::string& bot_name = either(text_at(message, "username"), text_at(member(message, "bot_profile"), "name"));
  return {.id = either(text_at(message, "user"), text_at(message, "bot_id")),
          .bot_id = text_at(message, "bot_id"),
          .name = either(bot_name, either(text_at(profile, "display_name"), text_at(profile, "real_name")))};
}

/// Its own, then those of the messages that it forwards.
std::vector<chat::File> files_of(const Json& message) {
  std::vector<chat::File> files;
  for (const Json& file : array_at(message, "files")) files.push_back(read_file(file));
  for (const Json& attachment : array_at(message, "attachments")) {
    for (chat::File& file : files_of(attachment)) {
      // An app can write any attachment, so Slack is asked where the file is.
      file.url.clear();
      if (std::ranges::find(files, file.id, &chat::File::id) == files.end()) files.push_back(std::move(file));
    }
  }
  return files;
}

/// What Slack has made out in the message's voice and video clips, as far as it shows that under them.
std::string transcripts_in(const Json& message) {
  std::string text;
  for (const Json& file : array_at(message, "files")) {
    const Json& preview = member(member(file, "transcription"), "preview");
    if (text_at(preview, "content").empty()) continue;
    text += fmt::format("\n[Slack's transcript of {}{}: {}]", text_at(file, "name"),
                        flag_at(preview, "has_more") ? " begins" : "", text_at(preview, "content"));
  }
  return text;
}

std::optional<Time> edit_time(const Json& message) {
  const std::string& ts = text_at(member(message, "edited"), "ts");
  return is_ts(ts) ? std::optional(time_of(ts)) : std::nullopt;
}

PlainText words_in(const Json& message) {
  if (is_from_gateway(message)) return read_mrkdwn(text_at(message, "text"));
  const std::string body = body_of(message);
  const std::string attached = attachments_of(message);
  if (attached.empty()) return read_mrkdwn(body);
  PlainText all = read_mrkdwn(body.empty() ? attached : body + "\n\n" + attached);
  if (!text_at(message, "bot_id").empty()) return all;
  // A mention inside a message that a person forwards is somebody else's, and calls nobody.
  PlainText own = read_mrkdwn(body);
  own.markdown = std::move(all.markdown);
  return own;
}

/// Only a DM can be told by its id.
void place(ParsedMessage& parsed, const std::string& channel, std::string_view type) {
  const bool direct = type.empty() ? channel.starts_with('D') : type == "im" || type == "app_home";
  parsed.message.conversation.id = channel;
  parsed.kind_known = direct || !type.empty();
  if (direct) parsed.message.conversation.kind = chat::Kind::direct;
  parsed.in_private_channel = type == "group";
  if (type == "mpim") parsed.message.conversation.kind = chat::Kind::group;
}

/// `before` is null where Slack does not tell it.
std::optional<ParsedMessage> read_edit(const Json& message, const Json& before, Time now) {
  auto parsed = read_message(message);
  if (!parsed) return std::nullopt;
  parsed->event = ParsedMessage::Event::edited;
  parsed->mentioned_before = before.is_object() ? words_in(before).users : parsed->message.mentions;
  if (!parsed->message.edited_at) parsed->message.edited_at = now;
  return parsed;
}

std::optional<ParsedMessage> read_deletion(const std::string& ts, const Json& before) {
  if (!is_ts(ts) || is_from_gateway(before)) return std::nullopt;
  return ParsedMessage{
      .message = {.id = ts, .ordinal = ordinal_of(ts).value_or(0), .sent_at = time_of(ts), .sender = sender_of(before)},
      .event = ParsedMessage::Event::deleted};
}

/// Slack also reports a change when it unfurls a link or counts a reply. Only a bot writes its own attachments.
bool reads_differently(const Json& message, const Json& before) {
  return body_of(message) != body_of(before) ||
         (!text_at(message, "bot_id").empty() && attachments_of(message) != attachments_of(before));
}

std::optional<ParsedMessage> read_change(const Json& event, Time now) {
  const Json& message = member(event, "message");
  const Json& before = member(event, "previous_message");
  // A deleted root stays as a placeholder for its replies.
  if (text_at(message, "subtype") == "tombstone") return read_deletion(text_at(message, "ts"), before);
  if (is_from_gateway(message)) return std::nullopt;
  if (is_streaming(before)) return read_message(message);
  return reads_differently(message, before) ? read_edit(message, before, now) : std::nullopt;
}

std::optional<ParsedMessage> message_in(const Json& event, Time now) {
  const std::string& type = text_at(event, "type");
  const std::string& subtype = text_at(event, "subtype");
  if (type == "app_mention") return event.contains("edited") ? read_edit(event, Json(), now) : read_message(event);
  if (type != "message") return std::nullopt;
  if (subtype == "message_changed") return read_change(event, now);
  if (subtype != "message_deleted") return read_message(event);
  return read_deletion(text_at(event, "deleted_ts"), member(event, "previous_message"));
}

/// `press` has its sender, text and place. Its id is no ts, since no message stands behind it.
Content as_pressed(chat::Message press, const std::string& unique, Time now) {
  if (press.sender.id.empty() || press.conversation.id.empty() || press.text.empty()) return Ignored{};
  if (press.id.empty()) press.id = ts_of(now);
  press.ordinal = ordinal_of(press.id).value_or(now.time_since_epoch() / 1us);
  press.id += "-" + unique;
  press.sent_at = now;
  ParsedMessage parsed{.message = press, .event = ParsedMessage::Event::pressed};
  place(parsed, press.conversation.id, "");
  return parsed;
}

/// In a shared channel, team_id can be the other organisation's. An install for a whole organisation has no team.
const std::string& team_of(const Json& payload) {
  const auto& installs = array_at(payload, "authorizations");
  return either(text_at(installs.empty() ? payload : installs.front(), "team_id"), text_at(payload, "team_id"));
}

/// Slack's own Stop button. Its id comes from the event, so that a retry cannot stop a later turn.
Content read_stop(const Json& payload, Time now) {
  const Json& event = member(payload, "event");
  return as_pressed({.conversation = {.id = text_at(event, "channel")},
                     .team = team_of(payload),
                     .id = text_at(event, "event_ts"),
                     .thread = text_at(event, "thread_ts"),
                     .sender = {.id = text_at(event, "user")},
                     .text = "/stop"},
                    text_at(payload, "event_id"), now);
}

/// An app that has not subscribed to these events still hears most of them, as a message's subtype.
bool moves_people(const Json& event) {
  constexpr std::string_view kinds[] = {"member_joined_channel",
                                        "member_left_channel",
                                        "team_join",
                                        "channel_shared",
                                        "channel_join",
                                        "channel_leave",
                                        "group_join",
                                        "group_leave",
                                        "channel_convert_to_private",
                                        "channel_convert_to_public"};
  const std::string& type = text_at(event, "type");
  return std::ranges::count(kinds, type == "message" ? text_at(event, "subtype") : type) > 0;
}

Content read_event(const Json& payload, Time now) {
  if (text_at(payload, "type") == "app_rate_limited") {
    const Time minute{std::chrono::seconds(static_cast<std::uint32_t>(integer_at(payload, "minute_rate_limited")))};
    return EventsDropped{std::clamp<Time>(minute, now - 1h, now)};
  }
  const Json& event = member(payload, "event");
  if (const auto& type = text_at(event, "type"); type == "tokens_revoked" || type == "app_uninstalled") {
    return TokensRevoked{};
  }
  if (text_at(event, "type") == "app_home_opened" && text_at(event, "tab") == "home") {
    return HomeOpened{text_at(event, "user")};
  }
  if (moves_people(event)) return PeopleMoved{either(text_at(event, "user"), text_at(member(event, "user"), "id"))};
  if (text_at(event, "type") == "agent_session_stopped") return read_stop(payload, now);
  auto parsed = message_in(event, now);
  if (!parsed || text_at(event, "channel").empty()) return Ignored{};
  place(*parsed, text_at(event, "channel"), text_at(event, "channel_type"));
  parsed->message.team = team_of(payload);
  return std::move(*parsed);
}

chat::Message read_click(const Json& payload) {
  const auto& actions = array_at(payload, "actions");
  if (text_at(payload, "type") != "block_actions" || actions.empty()) return {};
  if (!text_at(actions.front(), "action_id").starts_with(own_action)) return {};
  const Json& container = member(payload, "container");
  const Json& user = member(payload, "user");
  const std::string& thread = either(text_at(container, "thread_ts"), text_at(member(payload, "message"), "thread_ts"));
  const std::string& channel = either(text_at(container, "channel_id"), text_at(member(payload, "channel"), "id"));
  const chat::Address where = text_at(container, "type") == "view"
                                  ? place_in_block(text_at(actions.front(), "block_id"))
                                  : chat::Address{.conversation = channel, .thread = thread};
  return {.conversation = {.id = where.conversation},
          .team = either(text_at(member(payload, "team"), "id"), text_at(user, "team_id")),
          .thread = where.thread,
          .sender = {.id = text_at(user, "id"), .name = text_at(user, "username")},
          .text = text_at(actions.front(), "value")};
}

/// "/model fast" is itself a chat command, while "/crewd model fast" and "/anything /model fast" carry one.
std::string chat_command(const std::string& command, std::string_view text) {
  if (text.starts_with('/') || text.starts_with('!')) return fmt::format("/{}", text.substr(1));
  if (command == "/crewd" || command == "/openclaw") return fmt::format("/{}", text.empty() ? "help" : text);
  return text.empty() ? command : fmt::format("{} {}", command, text);
}

chat::Message read_slash_command(const Json& payload) {
  const PlainText text = read_mrkdwn(text_at(payload, "text"));
  return {.conversation = {.id = text_at(payload, "channel_id")},
          .team = text_at(payload, "team_id"),
          .sender = {.id = text_at(payload, "user_id"), .name = text_at(payload, "user_name")},
          .text = chat_command(text_at(payload, "command"), trim(text.markdown))};
}

}  // namespace

chat::File read_file(const Json& file) {
  const std::string& type = text_at(file, "filetype");
  const bool is_canvas =
      text_at(file, "mimetype") == "application/vnd.slack-docs" || type == "quip" || type == "canvas";
  return {.id = text_at(file, "id"),
          .name = either(text_at(file, "name"), either(text_at(file, "title"), text_at(file, "id"))),
          .media_type = text_at(file, "mimetype"),
          .size = integer_at(file, "size"),
          .url = either(text_at(file, "url_private_download"), text_at(file, "url_private")),
          .is_canvas = is_canvas};
}

std::optional<ParsedMessage> read_message(const Json& message) {
  const std::string& ts = text_at(message, "ts");
  if (!is_ts(ts) || !is_speech(text_at(message, "subtype")) || is_streaming(message)) return std::nullopt;
  chat::Sender sender = sender_of(message);
  if (sender.id.empty()) return std::nullopt;

  PlainText words = words_in(message);
  const std::string& thread = text_at(message, "thread_ts");
  const bool from_gateway = sender.is_bot() && is_from_gateway(message);
  // Any root names itself once it has replies. One in the agent view does so from the start.
  const bool opens_thread = thread == ts && integer_at(message, "reply_count") == 0;
  return ParsedMessage{.message = {.id = ts,
                                   .ordinal = ordinal_of(ts).value_or(0),
                                   .thread = thread == ts ? "" : thread,
                                   .opens_thread = opens_thread,
                                   .sent_at = time_of(ts),
                                   .edited_at = edit_time(message),
                                   .sender = std::move(sender),
                                   .text = std::move(words.markdown) + transcripts_in(message),
                                   .mentions = std::move(words.users),
                                   .files = files_of(message),
                                   .from_gateway = from_gateway,
                                   .key = mark_on(message, post_mark),
                                   .change_key = mark_on(message, change_mark)},
                       .groups = std::move(words.groups)};
}

Frame read_frame(std::string_view text, Time now) {
  const Json json = parse_json_or_null(text);
  const std::string& type = text_at(json, "type");
  const Json& payload = member(json, "payload");
  Frame frame{.envelope_id = text_at(json, "envelope_id")};
  if (type == "hello") frame.content = Hello{integer_at(json, "num_connections")};
  if (type == "disconnect") frame.content = Disconnect{text_at(json, "reason")};
  if (type == "events_api") frame.content = read_event(payload, now);
  if (type == "interactive") frame.content = as_pressed(read_click(payload), frame.envelope_id, now);
  if (type == "slash_commands") frame.content = as_pressed(read_slash_command(payload), frame.envelope_id, now);
  return frame;
}

}  // namespace crewd::slack
