#include "transcript.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"

#include "body.hpp"

namespace crewd::model {
namespace {

constexpr std::size_t max_id_bytes = 40;
constexpr std::size_t max_name_bytes = 64;

std::string identifier(std::string_view text, std::size_t bytes) {
  const auto foreign = [](char c) {
    return !((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-');
  };
  std::string safe(text.empty() ? "unnamed" : text.substr(0, bytes));
  std::ranges::replace_if(safe, foreign, '_');
  return safe;
}

bool can_take(const Media& media, const MediaSupport& support) {
  static constexpr std::array<std::string_view, 4> images{"image/jpeg", "image/png", "image/gif", "image/webp"};
  if (media.base64.empty()) return false;
  if (is_pdf(media)) return support.pdf;
  return support.images && media.base64.size() <= support.max_image_bytes &&
         std::ranges::find(images, media.media_type) != images.end();
}

}  // namespace

std::vector<Turn> turns_of(const Query& query) {
  static const Entry opening{.text = "(The conversation begins.)"};
  static const Entry reminder{
      .text =
          "[Your last reply was not delivered, because it held an unreadable tool call or unfinished reasoning. "
          "To use a tool, make a proper tool call. Otherwise answer in plain text.]"};
  std::vector<Turn> turns;
  turns.reserve(query.request.entries.size() + 1);
  const auto add = [&](const Entry& entry) {
    const bool assistant = entry.role == Role::assistant;
    if (turns.empty() && assistant) turns.push_back({.entries = {&opening}});
    if (turns.empty() || turns.back().assistant != assistant) turns.push_back({.assistant = assistant});
    auto& entries = turns.back().entries;
    const auto is_result = [](const Entry* other) { return other->role == Role::tool; };
    entries.insert(is_result(&entry) ? std::ranges::partition_point(entries, is_result) : entries.end(), &entry);
  };
  for (const Entry& entry : query.request.entries) {
    if (entry.role != Role::assistant || !entry.calls.empty() || !trim(entry.text).empty()) add(entry);
  }
  if (query.reminded) add(reminder);
  if (query.paused != nullptr) add(*query.paused);
  return turns;
}

std::string CallIds::for_call(const std::string& id) {
  std::string sent = identifier(id, max_id_bytes);
  for (std::size_t n = used_.size(); !used_.insert(sent).second; ++n) sent = fmt::format("call_{}", n);
  unanswered_.emplace(id, sent);
  return sent;
}

std::string CallIds::for_result(const std::string& id) {
  const auto call = unanswered_.lower_bound(id);
  if (call == unanswered_.end() || call->first != id) return identifier(id, max_id_bytes);
  return std::move(unanswered_.extract(call).mapped());
}

std::string call_name(const ToolCall& call) { return identifier(call.name, max_name_bytes); }

Json call_input(const ToolCall& call) {
  Json input = parse_json_or_null(call.arguments);
  return input.is_object() ? std::move(input) : Json::object();
}

std::string call_arguments(const ToolCall& call) { return call_input(call).empty() ? "{}" : call.arguments; }

MediaSupport media_support(const config::Model& model) {
  if (!model.images) return {};
  // A config's `input` seldom lists PDFs, so only the catalog and the server can rule them out.
  const config::FactSource source = model.sources.inputs;
  const bool pdf = model.pdf || source == config::FactSource::assumed || source == config::FactSource::config;
  switch (model.api) {
    case config::Api::anthropic_messages:
      return {.images = true, .pdf = pdf, .max_image_bytes = std::size_t{5} << 20};
    case config::Api::openai_responses:
      return {.images = true, .pdf = pdf};
    case config::Api::openai_completions: {
      if (model.compatibility.string_content_only) return {};
      const Vendor vendor = vendor_of(model);
      return {.images = true, .pdf = pdf && (vendor == Vendor::openai || vendor == Vendor::openrouter)};
    }
    default:
      return {.images = true};
  }
}

Content content_of(const Entry& entry, const MediaSupport& support) {
  Content content;
  if (!trim(entry.text).empty()) content.text = entry.text;
  for (const Media& media : entry.media) {
    if (can_take(media, support)) {
      content.media.push_back(&media);
      continue;
    }
    content.text += fmt::format("{}[Attachment left out, as this model cannot take it: {} ({})]",
                                content.text.empty() ? "" : "\n", excerpt(media.name, 100), media.media_type);
  }
  if (content.text.empty() && content.media.empty()) content.text = "(empty)";
  return content;
}

std::string flag_error(const Entry& result, std::string text) {
  if (result.is_error && !equal_ignoring_case(head(text, 5), "error")) text.insert(0, "Error: ");
  return text;
}

std::string result_text(const Entry& result, const Content& content) {
  return flag_error(result, content.text.empty() ? "(attached below)" : content.text);
}

std::string result_media_caption(std::string_view call_id, const Content& content) {
  return content.media.empty() ? "" : fmt::format("[Attached: what the tool call {} returned]", call_id);
}

std::string call_in_prose(const ToolCall& call) {
  return fmt::format("[Called {} with {}]", call.name, call.arguments);
}

std::string result_in_prose(const Entry& result, const Content& content) {
  return "[Tool result]\n" + result_text(result, content);
}

void add_paragraph(std::string& text, std::string_view more) {
  if (!text.empty() && !more.empty()) text += "\n\n";
  text += more;
}

bool is_pdf(const Media& media) { return media.media_type == "application/pdf"; }

std::string data_url(const Media& media) { return "data:" + media.media_type + ";base64," + media.base64; }

std::string file_name(const Media& pdf) { return pdf.name.empty() ? "document.pdf" : pdf.name; }

}  // namespace crewd::model
