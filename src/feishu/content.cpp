// What each type of message says, as Markdown and files.
#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/net/url.hpp"

#include "api.hpp"
#include "item.hpp"

namespace crewd::feishu {
namespace {

/// Feishu gives a file's name and no type.
std::string type_by_name(std::string_view name) {
  constexpr auto types = std::to_array<std::pair<std::string_view, std::string_view>>({
      {".aac", "audio/aac"},    {".amr", "audio/amr"},       {".csv", "text/csv"},        {".flac", "audio/flac"},
      {".gif", "image/gif"},    {".jpeg", "image/jpeg"},     {".jpg", "image/jpeg"},      {".m4a", "audio/mp4"},
      {".md", "text/markdown"}, {".mov", "video/quicktime"}, {".mp3", "audio/mpeg"},      {".mp4", "video/mp4"},
      {".ogg", "audio/ogg"},    {".opus", "audio/ogg"},      {".pdf", "application/pdf"}, {".png", "image/png"},
      {".txt", "text/plain"},   {".wav", "audio/wav"},       {".webp", "image/webp"},
  });
  const std::string lowered = lower(name);
  const auto* found = std::ranges::find_if(types, [&](const auto& type) { return lowered.ends_with(type.first); });
  return std::string(found == types.end() ? "application/octet-stream" : found->second);
}

class ContentReader {
 public:
  ContentReader(const Item& item, const std::function<std::string(const Party&)>& written)
      : item_(item), written_(written) {}

  Content read() && {
    const Json content = parse_json_or_null(item_.content);
    const std::string& type = item_.type;
    if (type == "text") {
      text_ = with_mentions(text_at(content, "text"));
    } else if (type == "post") {
      read_post(content);
    } else if (type == "interactive") {
      read_card(content);
    } else if (type == "image") {
      add_image(content);
    } else if (type == "file" || type == "audio" || type == "media") {
      add_file(content, type);
      text_ = text_at(content, "speech_to_text");
    } else if (type != "merge_forward") {
      text_ = fmt::format("[{}] {}", type, type == "sticker" ? "" : excerpt(item_.content, 500));
    }
    return {std::string(trim(text_)), std::move(files_)};
  }

 private:
  /// In one pass and by the longest key, since "@_user_1" begins "@_user_10" and a name may hold a key.
  [[nodiscard]] std::string with_mentions(std::string_view text) const {
    std::string result;
    for (std::size_t at; (at = text.find("@_")) != std::string_view::npos;) {
      result += text.substr(0, at);
      text.remove_prefix(at);
      const Party* found = nullptr;
      for (const Party& each : item_.mentions) {
        if (each.key.size() > (found != nullptr ? found->key.size() : 0) && text.starts_with(each.key)) found = &each;
      }
      result += found != nullptr ? written_(*found) : text.starts_with("@_all") ? "@" : "@_";
      text.remove_prefix(found != nullptr ? found->key.size() : 2);
    }
    return result.append(text);
  }

  void add(const std::string& key, std::string name, std::string_view kind) {
    if (key.empty()) return;
    const std::string path = message_path(item_.id, fmt::format("/resources/{}?type={}", net::url_encode(key), kind));
    files_.push_back({.id = key, .name = name, .media_type = type_by_name(name), .url = path});
  }

  /// Its real format shows only in its bytes.
  void add_image(const Json& part) {
    add(text_at(part, "image_key"), fmt::format("image-{}.jpg", files_.size() + 1), "image");
  }

  void add_file(const Json& part, std::string_view type) {
    const std::string& name = text_at(part, "file_name");
    const char* unnamed = type == "audio" ? "voice.ogg" : type == "media" ? "video.mp4" : "file";
    add(text_at(part, "file_key"), name.empty() ? unnamed : name, "file");
  }

  /// It may be wrapped in its language.
  void read_post(const Json& content) {
    const bool is_wrapped = content.is_object() && !content.empty() && !content.contains("content");
    const Json& post = is_wrapped ? *content.begin() : content;
    text_ = text_at(post, "title");
    for (const Json& row : array_at(post, "content")) {
      text_ += '\n';
      for (const Json& element : row) text_ += read_element(element);
    }
  }

  std::string read_element(const Json& element) {
    const std::string& tag = text_at(element, "tag");
    const std::string& text = text_at(element, "text");
    if (tag == "a") return fmt::format("[{}]({})", text, text_at(element, "href"));
    if (tag == "code_block") return fmt::format("```{}\n{}\n```", lower(text_at(element, "language")), text);
    if (tag == "emotion") return fmt::format("[{}]", text_at(element, "emoji_type"));
    if (tag == "hr") return "---";
    if (tag == "at") {
      const std::string& id = text_at(element, "user_id");
      return id.starts_with("@_") ? with_mentions(id) : written_({.id = id, .name = text_at(element, "user_name")});
    }
    if (tag == "img") add_image(element);
    if (tag == "media" || tag == "file") add_file(element, tag);
    return with_mentions(text);
  }

  /// Cards have many layouts, so this takes every text that it meets.
  void read_card(const Json& part) {
    if (!part.is_structured() || text_at(part, "tag") == "button") return;
    for (const char* key : {"title", "content", "text"}) {
      if (const std::string& text = text_at(part, key); !text.empty()) text_ += with_mentions(text) + '\n';
    }
    read_card(member(part, "header"));
    for (const auto& [key, inner] : part.items()) {
      if (key != "header" && key != "config") read_card(inner);
    }
  }

  const Item& item_;
  const std::function<std::string(const Party&)>& written_;
  std::string text_;
  std::vector<chat::File> files_;
};

}  // namespace

Content read_content(const Item& item, const std::function<std::string(const Party&)>& written) {
  return ContentReader(item, written).read();
}

}  // namespace crewd::feishu
