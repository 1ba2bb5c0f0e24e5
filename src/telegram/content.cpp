#include "content.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "crewd/base/text.hpp"

#include "ids.hpp"
#include "rich.hpp"

namespace crewd::telegram {
namespace {

constexpr std::size_t longest_message = 4096;
/// Telegram's apps cut a long text somewhere between this and the longest.
constexpr std::size_t shortest_piece = 4000;
constexpr std::int64_t seconds_between_pieces = 5;
constexpr std::size_t longest_quotation = 4000;

/// Where each UTF-16 unit begins in the text, and last the text's end.
std::vector<std::size_t> unit_starts(std::string_view text) {
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if ((byte & 0xC0) != 0x80) starts.insert(starts.end(), byte >= 0xF0 ? 2 : 1, at);
  }
  starts.push_back(text.size());
  return starts;
}

std::size_t units_in(std::string_view text) { return unit_starts(text).size() - 1; }

/// Emphasis must not begin or end with a space.
std::string emphasised(std::string_view mark, const std::string& text) {
  const std::string_view core = trim(text);
  if (core.empty()) return text;
  const auto start = static_cast<std::size_t>(core.data() - text.data());
  return fmt::format("{0}{1}{2}{1}{3}", text.substr(0, start), mark, core, text.substr(start + core.size()));
}

class MarkdownWriter {
 public:
  MarkdownWriter(std::string_view text, std::vector<wire::Entity> entities, const BotFinder& our_bot)
      : text_(text), starts_(unit_starts(text)), entities_(std::move(entities)), our_bot_(our_bot) {
    const std::int64_t units = std::ssize(starts_) - 1;
    std::erase_if(entities_,
                  [&](const auto& e) { return e.offset < 0 || e.length <= 0 || e.length > units - e.offset; });
    std::ranges::sort(entities_, {}, [](const auto& e) { return std::pair(e.offset, -e.length); });
  }

  [[nodiscard]] Said write() && {
    said_.text = between(0, std::ssize(starts_) - 1, 0);
    return std::move(said_);
  }

 private:
  static constexpr int deepest = 16;

  [[nodiscard]] std::string_view slice(std::int64_t from, std::int64_t to) const {
    const std::size_t start = starts_[static_cast<std::size_t>(from)];
    return text_.substr(start, starts_[static_cast<std::size_t>(to)] - start);
  }

  /// Entities lie inside one another or apart, and are taken in the order of the text.
  std::string between(std::int64_t from, std::int64_t to, int depth) {  // NOLINT(misc-no-recursion): bounded.
    std::string out;
    while (next_ < entities_.size() && entities_[next_].offset < to) {
      const wire::Entity& entity = entities_[next_++];
      const std::int64_t end = entity.offset + entity.length;
      if (entity.offset < from || end > to || depth == deepest) continue;
      out += slice(from, entity.offset);
      const bool is_code = entity.type == "code" || entity.type == "pre";
      if (entity.type == "pre" && !out.empty() && !out.ends_with('\n')) out += '\n';
      out += marked(entity, between(entity.offset, end, is_code ? deepest : depth + 1), our_bot_, said_.mentions);
      if (entity.type == "pre" && end < to && !slice(end, to).starts_with('\n')) out += '\n';
      from = end;
    }
    return out.append(slice(from, to));
  }

  std::string_view text_;
  std::vector<std::size_t> starts_;
  std::vector<wire::Entity> entities_;
  const BotFinder& our_bot_;
  std::size_t next_ = 0;
  Said said_;
};

Said said_in_one(const wire::Content& message, const BotFinder& our_bot) {
  if (message.rich_message.is_object()) return said_in_rich(message.rich_message, our_bot);
  if (!message.text.empty()) return MarkdownWriter(message.text, message.entities, our_bot).write();
  if (!message.caption.empty()) return MarkdownWriter(message.caption, message.caption_entities, our_bot).write();
  return {.text = described(message)};
}

}  // namespace

std::string quoted_lines(std::string_view text) { return "> " + replace_all(text, "\n", "\n> "); }

std::string marked(const wire::Entity& entity, const std::string& inner, const BotFinder& our_bot,
                   std::vector<std::string>& mentions) {
  const auto mention = [&](const std::string& user) {
    if (std::ranges::find(mentions, user) == mentions.end()) mentions.push_back(user);
    return fmt::format("<@{}>", user);
  };
  const std::string& type = entity.type;
  if (type == "bold") return emphasised("**", inner);
  if (type == "italic") return emphasised("*", inner);
  if (type == "strikethrough") return emphasised("~~", inner);
  if (type == "code") return inner.contains('`') ? fmt::format("`` {} ``", inner) : fmt::format("`{}`", inner);
  if (type == "pre")
    return fmt::format("{0}{1}\n{2}\n{0}", inner.contains("```") ? "~~~~" : "```", entity.language, inner);
  if (type == "text_link") return fmt::format("[{}]({})", inner, entity.url);
  if (type.ends_with("blockquote")) return quoted_lines(inner);
  if (type == "text_mention") return mention(user_id(entity.user.id));
  if (type != "mention" && type != "bot_command") return inner;
  const auto at = inner.find('@');
  const std::string bot = at == std::string::npos ? "" : our_bot(inner.substr(at + 1));
  if (bot.empty()) return inner;
  return at == 0 ? mention(bot) : fmt::format("{} {}", mention(bot), inner.substr(0, at));
}

std::string described(const wire::Content& message) {
  if (message.sticker) return fmt::format("[sticker {}]", message.sticker->emoji);
  if (message.dice) return message.dice->emoji;
  if (message.poll) return fmt::format("[poll: {}]", message.poll->question);
  if (const auto& at = message.location) return fmt::format("[location: {}, {}]", at->latitude, at->longitude);
  if (const auto& who = message.contact) return fmt::format("[contact: {} {}]", who->first_name, who->phone_number);
  if (message.story) return "[a story, which Telegram does not show to a bot]";
  if (!message.checklist) return "";
  std::string list = message.checklist->title;
  for (const auto& task : message.checklist->tasks)
    list += fmt::format("\n- [{}] {}", task.completion_date > 0 ? 'x' : ' ', task.text);
  return list;
}

std::optional<chat::File> file_in(const wire::Content& message) {
  const auto as_file = [&](const wire::File& file, std::string_view kind, std::string_view ending, const char* type) {
    return chat::File{
        .id = file.file_id,
        .name = file.file_name.empty() ? fmt::format("{}-{}{}", kind, message.message_id, ending) : file.file_name,
        .media_type = file.mime_type.empty() ? type : file.mime_type,
        .size = file.file_size};
  };
  if (!message.photo.empty()) {
    return as_file(*std::ranges::max_element(message.photo, {}, &wire::File::width), "photo", ".jpg", "image/jpeg");
  }
  if (message.voice) return as_file(*message.voice, "voice", ".ogg", "audio/ogg");
  if (message.audio) return as_file(*message.audio, "audio", ".mp3", "audio/mpeg");
  if (message.video) return as_file(*message.video, "video", ".mp4", "video/mp4");
  if (message.video_note) return as_file(*message.video_note, "video", ".mp4", "video/mp4");
  if (message.document) return as_file(*message.document, "file", "", "application/octet-stream");
  return std::nullopt;
}

Said said_in(std::span<const wire::Content* const> pieces, const BotFinder& our_bot) {
  const std::optional<wire::Origin>& forward = pieces.front()->forward_origin;
  const BotFinder nobody = [](std::string_view /*username*/) { return std::string(); };
  Said all;
  bool cut_mid_word = false;
  for (const wire::Content* piece : pieces) {
    const Said one = said_in_one(*piece, forward ? nobody : our_bot);
    if (!all.text.empty() && !one.text.empty() && !cut_mid_word) all.text += '\n';
    all.text += one.text;
    if (!forward) all.mentions.insert(all.mentions.end(), one.mentions.begin(), one.mentions.end());
    all.files.insert(all.files.end(), one.files.begin(), one.files.end());
    if (auto file = file_in(*piece)) all.files.push_back(std::move(*file));
    cut_mid_word = units_in(piece->text) >= longest_message;
  }
  if (forward) {
    all.text = fmt::format("[Forwarded from {}{}{}{}]\n{}", forward->sender_user.name(), forward->sender_chat.name(),
                           forward->chat.name(), forward->sender_user_name, all.text);
  }
  return all;
}

bool may_go_on(const wire::Content& message) {
  return !message.media_group_id.empty() || units_in(message.text) >= shortest_piece;
}

bool goes_on_with(const wire::Content& message, const wire::Content& next) {
  if (!message.media_group_id.empty()) return message.media_group_id == next.media_group_id;
  const bool is_command =
      !next.entities.empty() && next.entities[0].type == "bot_command" && next.entities[0].offset == 0;
  return may_go_on(message) && !next.text.empty() && !is_command &&
         next.date <= message.date + seconds_between_pieces &&
         message.forward_origin.has_value() == next.forward_origin.has_value() &&
         (message.is_topic_message ? message.message_thread_id : 0) ==
             (next.is_topic_message ? next.message_thread_id : 0);
}

std::string quotation(std::string_view author, std::string_view text) {
  return fmt::format("\n\n[In reply to {}]\n{}", author, quoted_lines(abridge(text, longest_quotation)));
}

}  // namespace crewd::telegram
