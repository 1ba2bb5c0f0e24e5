#include "placeholders.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"

namespace crewd::platform {
namespace {

// Control bytes, which Markdown takes for letters. They are dropped from the input.
constexpr char placeholder_start = '\x01';
constexpr char placeholder_end = '\x02';
constexpr char pipe_in_code = '\x04';

/// A longer link is left as text, so that a token always fits in one message.
constexpr std::size_t max_token = 2500;
constexpr std::size_t max_reference_digits = 8;

bool is_web_url(std::string_view text) { return text.starts_with("https://") || text.starts_with("http://"); }

/// The `<...>` that `text` starts with, if it has one on this line.
std::string_view bracketed(std::string_view text) {
  const auto end = text.substr(0, max_token).find_first_of("<>`\n", 1);
  return end != std::string_view::npos && text[end] == '>' ? text.substr(0, end + 1) : std::string_view{};
}

/// The URL that `text` starts with, less the punctuation that may belong to the sentence or to Markdown.
std::string_view bare_url(std::string_view text) {
  const auto ends_url = [](unsigned char c) {
    return c <= ' ' || c > '~' || std::string_view("<>()[]|\"`\\").contains(static_cast<char>(c));
  };
  const std::string_view url(text.begin(), std::ranges::find_if(text, ends_url));
  return url.substr(0, url.find_last_not_of("*_~.,;:!?'") + 1);
}

bool is_wide(char byte) { return static_cast<unsigned char>(byte) > 0x7F; }

/// Chinese has no spaces, and CommonMark sees no bold in "**注意：**这样". A letter on each side of the marks cures
/// that.
void add_marks(std::string& hidden, std::string_view marks, std::string_view after) {
  const char last = hidden.empty() ? ' ' : hidden.back();
  const char next = after.empty() ? ' ' : after.front();
  const bool in_wide_text = (is_wide(last) || is_wide(next)) && last != '\\';
  const auto pad_beside = [&](char byte) {
    if (in_wide_text && static_cast<unsigned char>(byte) > ' ') hidden += Placeholders::filler;
  };
  pad_beside(last);
  hidden += marks;
  pad_beside(next);
}

/// Whether `text` starts with a reference such as "&#1;", which the parser would turn into a placeholder's byte.
bool names_control_byte(std::string_view text) {
  if (!text.starts_with("&#")) return false;
  const bool hex = text.starts_with("&#x") || text.starts_with("&#X");
  text = text.substr(hex ? 3 : 2, max_reference_digits);
  unsigned code = 0;
  return std::from_chars(text.data(), text.data() + text.size(), code, hex ? 16 : 10).ec == std::errc() && code < ' ';
}

/// A filler after "<" or "&" keeps it text. The parser has no switch for HTML, and a model's "<T>" is not a tag.
std::string without_html(std::string_view text) {
  std::string plain;
  const auto next_mark = [&] {
    return static_cast<std::size_t>(std::ranges::find_if(text, [](char c) { return c == '<' || c == '&'; }) -
                                    text.begin());
  };
  for (auto at = next_mark(); at < text.size(); at = next_mark()) {
    plain += text.substr(0, at + 1);
    const bool opens_tag = text[at] == '<' && !(plain.ends_with("](<") && is_web_url(text.substr(at + 1)));
    if (opens_tag || names_control_byte(text.substr(at))) plain += Placeholders::filler;
    text.remove_prefix(at + 1);
  }
  return plain.append(text);
}

/// The parser cuts a row into cells before it looks for code, and drops the cells that the table has no column for.
std::string with_whole_code_spans(std::string text) {
  for (std::size_t start = text.find('`'); start != std::string::npos; start = text.find('`', start)) {
    const std::string_view near = std::string_view(text).substr(start, max_token);
    const std::string_view ticks = near.substr(0, near.find_first_not_of('`'));
    const std::size_t length = near.substr(0, near.find('\n')).find(ticks, ticks.size());
    if (length != std::string_view::npos) {
      for (const std::size_t end = start + length; start < end; ++start) {
        if (text[start] == '|' && text[start - 1] != '\\') text[start] = pipe_in_code;
      }
    }
    start += ticks.size();
  }
  return text;
}

}  // namespace

std::string Placeholders::add(Token token) {
  tokens_.push_back(std::move(token));
  return placeholder_start + std::to_string(tokens_.size() - 1) + placeholder_end;
}

bool Placeholders::is_linkable(std::string_view url) const {
  const std::string start = lower(url.substr(0, 16));
  return is_web_url(start) || start.starts_with("mailto:") || start.starts_with("tel:") ||
         (!dialect_.own_scheme.empty() && start.starts_with(dialect_.own_scheme));
}

std::string Placeholders::live_form(std::string_view token) const {
  const std::string_view inner = token.substr(1, token.size() - 2);
  const std::string_view target = inner.substr(0, inner.find('|'));
  if (target.starts_with('@') || target.starts_with('#')) return dialect_.mention(target);
  if (!is_linkable(target) || target.contains(' ')) return {};
  return dialect_.link(target, inner.substr(std::min(target.size() + 1, inner.size())));
}

std::string Placeholders::hide(std::string_view markdown) {
  std::string clean = replace_all(replace_all(markdown, "\r\n", "\n"), "\r", "\n");
  std::erase_if(clean, [](char c) { return c >= '\0' && c <= pipe_in_code; });
  std::string hidden;
  for (std::string_view rest = clean; !rest.empty();) {
    std::string_view taken;
    const std::string_view token = rest.front() == '<' ? bracketed(rest) : std::string_view{};
    if (rest.starts_with("](http") || rest.starts_with("](<http")) {
      // A link's destination may hold no placeholder, and needs none.
      taken = rest.substr(0, rest.find_first_of(" \n)"));
      hidden += taken;
    } else if (std::string live = token.empty() ? "" : live_form(token); !live.empty()) {
      taken = token;
      hidden += add({std::string(taken), std::move(live)});
    } else if (is_web_url(rest)) {
      taken = bare_url(rest);
      hidden += add({std::string(taken), escape_markup(taken)});
    } else if (rest.starts_with('*') || rest.starts_with("~~")) {
      taken = rest.substr(0, rest.find_first_not_of(rest.front()));
      add_marks(hidden, taken, rest.substr(taken.size()));
    } else {
      // As far as the next byte that can begin one of the cases above.
      const auto begins_case = [](char c) { return c == ']' || c == '<' || c == 'h' || c == '*' || c == '~'; };
      taken = {rest.begin(), std::find_if(rest.begin() + 1, rest.end(), begins_case)};
      hidden += taken;
    }
    rest.remove_prefix(taken.size());
  }
  return with_whole_code_spans(without_html(hidden));
}

std::string Placeholders::link(std::string_view url, std::string_view label) {
  const std::string target = reveal(url, Form::source);
  const std::string words = reveal(label, Form::source);
  const bool bare = words.empty() || words == target || target == "mailto:" + words;
  std::string source = words.empty() ? target : words;
  if (!bare && !target.empty()) source += fmt::format(" ({})", target);

  std::string live = dialect_.link(target, replace_all(words, "\n", " "));
  if (!is_linkable(target) || target.contains('\n') || live.size() > max_token) live = escape_markup(source);
  return add({std::move(source), std::move(live)});
}

std::string Placeholders::reveal(std::string_view text, Form form) const {
  std::string shown;
  const auto add_text = [&](std::string_view plain) {
    shown += form == Form::source ? std::string(plain) : escape_markup(plain);
  };
  for (auto start = text.find(placeholder_start); start != std::string_view::npos;
       start = text.find(placeholder_start)) {
    const auto end = text.find(placeholder_end, start);
    const Token& token =
        tokens_.at(static_cast<std::size_t>(to_integer(text.substr(start + 1, end - start - 1)).value()));
    add_text(text.substr(0, start));
    if (form == Form::live ||
        (form == Form::table && dialect_.marks_are_text && !chat::mentions_in(token.live).empty())) {
      shown += token.live;
    } else {
      add_text(token.source);
    }
    text.remove_prefix(end + 1);
  }
  add_text(text);
  std::erase(shown, filler);
  std::ranges::replace(shown, pipe_in_code, '|');
  return shown;
}

}  // namespace crewd::platform
