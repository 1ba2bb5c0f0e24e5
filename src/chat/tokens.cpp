#include "crewd/chat/tokens.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/base/words.hpp"

namespace crewd::chat {
namespace {

constexpr std::array<std::string_view, 4> silence_words{"NO_REPLY", "HEARTBEAT_OK", "REPLY_SKIP", "ANNOUNCE_SKIP"};
constexpr std::string_view reply_tag = "[[reply_to";
/// What models wrap such a word in.
constexpr std::string_view wrapping = " \t\r\n*`\"'.!:;,()[]<>~_-";

/// Whether a word stands by itself, going by the text before it and after it. In EMAIL_NO_REPLY, Mode.NO_REPLY and
/// NO_REPLY@example.com it is part of something else.
bool is_free_before(std::string_view before) {
  const auto last = static_cast<unsigned char>(before.back());
  return last >= 0x80 || last == '!' || (last <= ' ' && !trim(before).ends_with('='));
}

bool is_free_after(std::string_view after) {
  after.remove_prefix(std::min(after.size(), after.find_first_not_of(".:,!")));
  if (after.empty()) return true;
  const auto next = static_cast<unsigned char>(after.front());
  return next >= 0x80 || (next <= ' ' && !trim(after).starts_with('='));
}

std::string without_reply_tags(std::string_view text) {
  std::string result;
  for (auto at = text.find(reply_tag); at != std::string_view::npos; at = text.find(reply_tag)) {
    const bool is_code = text.substr(0, at).ends_with('`');
    const auto end = is_code ? std::string_view::npos : text.substr(at, 64).find("]]");
    result += text.substr(0, end == std::string_view::npos ? at + reply_tag.size() : at);
    text.remove_prefix(at + (end == std::string_view::npos ? reply_tag.size() : end + 2));
  }
  return result.append(text);
}

std::string_view unwrap(std::string_view text) {
  text = trim(text);
  for (const std::string_view stop : {"。", "！"}) {
    if (text.ends_with(stop)) text.remove_suffix(stop.size());
  }
  const auto first = text.find_first_not_of(wrapping);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(wrapping) - first + 1);
}

bool is_silence(std::string_view text) {
  return std::ranges::any_of(silence_words, [&](auto word) { return equal_ignoring_case(unwrap(text), word); });
}

bool is_list_item(std::string_view line) { return trim(line).starts_with("- ") || trim(line).starts_with("* "); }

/// Some models give the word as JSON: {"action": "NO_REPLY"}.
bool is_silent_action(std::string_view text) {
  if (!text.starts_with('{') || !text.ends_with('}')) return false;
  const auto colon = text.find(':');
  return colon != std::string_view::npos && unwrap(text.substr(1, colon - 1)) == "action" &&
         is_silence(text.substr(colon, text.size() - colon - 1));
}

/// Beside other text, a word counts when it has the first or last line to itself, or stands bare at an edge.
std::string_view without_edge_word(std::string_view text) {
  if (const auto end = text.find('\n'); is_silence(text.substr(0, end))) {
    return end == std::string_view::npos ? "" : text.substr(end);
  }
  if (const auto start = text.rfind('\n'); start != std::string_view::npos && is_silence(text.substr(start))) {
    return is_list_item(text.substr(start)) ? text : text.substr(0, start);
  }
  for (const std::string_view word : silence_words) {
    if (text.starts_with(word) && is_free_after(text.substr(word.size()))) {
      text.remove_prefix(word.size());
      return text.substr(std::min(text.size(), text.find_first_not_of(".:,!")));
    }
    if (text.ends_with(word) && is_free_before(text.substr(0, text.size() - word.size()))) {
      return text.substr(0, text.size() - word.size());
    }
  }
  return text;
}

bool may_grow_into_word(std::string_view text) {
  text = unwrap(text);
  return std::ranges::any_of(silence_words,
                             [&](auto word) { return equal_ignoring_case(text, word.substr(0, text.size())); });
}

}  // namespace

std::string visible_text(std::string_view reply) {
  const std::string untagged = without_reply_tags(reply);
  std::string_view text = trim(untagged);
  if (is_silence(text) || is_silent_action(text)) return {};
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    text = trim(without_edge_word(text));
  }
  return std::string(text);
}

std::string visible_so_far(std::string_view reply) {
  if (const auto tag = reply.rfind("[["); tag != std::string_view::npos && !reply.substr(tag).contains("]]")) {
    reply = reply.substr(0, tag);
  }
  const std::string text = visible_text(reply);
  const auto last_word = text.find_last_of(" \n");
  const auto kept = last_word == std::string::npos ? 0 : last_word;
  return may_grow_into_word(std::string_view(text).substr(kept)) ? std::string(trim(text.substr(0, kept))) : text;
}

bool steers_with(std::string_view reply, std::string_view word) {
  return upper(reply).contains(word) && !upper(visible_text(reply)).contains(word);
}

bool is_all_clear(std::string_view reply) {
  constexpr std::size_t longest_remark = 300;
  return steers_with(reply, "HEARTBEAT_OK") && count_characters(visible_text(reply)) <= longest_remark;
}

}  // namespace crewd::chat
