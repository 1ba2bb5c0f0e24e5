// Turning any stored conversation into one that every vendor accepts.
#pragma once

#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include "dialect.hpp"

namespace crewd::model {

/// All that one side said before the other spoke.
struct Turn {
  bool assistant = false;
  std::vector<const Entry*> entries;  ///< Tool results first.
};

/// Alternating turns, the user's first, without the assistant's empty entries.
[[nodiscard]] std::vector<Turn> turns_of(const Query& query);

/// Gives each call an id that is valid everywhere and unique in the request. An id depends only on the calls before
/// it, so it stays the same as the conversation grows.
class CallIds {
 public:
  [[nodiscard]] std::string for_call(const std::string& id);
  [[nodiscard]] std::string for_result(const std::string& id);

 private:
  std::unordered_set<std::string> used_;
  std::multimap<std::string, std::string> unanswered_;
};

/// A name that is valid everywhere, whatever the model made up.
[[nodiscard]] std::string call_name(const ToolCall& call);
/// Always an object.
[[nodiscard]] Json call_input(const ToolCall& call);
/// The same as text; valid arguments keep the model's own bytes.
[[nodiscard]] std::string call_arguments(const ToolCall& call);

/// What a user or a tool said, as one model can take it.
struct Content {
  /// Names the media that were left out. Blank only when there are media.
  std::string text;
  std::vector<const Media*> media;
};

struct MediaSupport {
  bool images = false;
  bool pdf = false;
  std::size_t max_image_bytes = std::size_t{20} << 20;  ///< Of base64.
};

[[nodiscard]] MediaSupport media_support(const config::Model& model);
[[nodiscard]] Content content_of(const Entry& entry, const MediaSupport& support);
/// For APIs whose tool results have no error flag.
[[nodiscard]] std::string flag_error(const Entry& result, std::string text);
/// For APIs whose tool messages are text only: the message, and the line that brings its media in the user's.
[[nodiscard]] std::string result_text(const Entry& result, const Content& content);
[[nodiscard]] std::string result_media_caption(std::string_view call_id, const Content& content);
/// How a model that has no tools is told of an earlier call, and of its result.
[[nodiscard]] std::string call_in_prose(const ToolCall& call);
[[nodiscard]] std::string result_in_prose(const Entry& result, const Content& content);
void add_paragraph(std::string& text, std::string_view more);
[[nodiscard]] bool is_pdf(const Media& media);
[[nodiscard]] std::string data_url(const Media& media);
[[nodiscard]] std::string file_name(const Media& pdf);

}  // namespace crewd::model
