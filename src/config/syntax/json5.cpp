#include "json5.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <memory>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "crewd/base/text.hpp"

namespace crewd::config {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view hex_digits = "0123456789abcdefABCDEF";
constexpr char32_t end_of_text = 0x110000;

constexpr bool ends_line(char32_t c) { return c == '\n' || c == '\r' || c == 0x2028 || c == 0x2029; }

constexpr bool is_blank(char32_t c) {
  return c == ' ' || c == '\t' || c == '\v' || c == '\f' || ends_line(c) || c == 0xA0 || c == 0xFEFF || c == 0x1680 ||
         (c >= 0x2000 && c <= 0x200A) || c == 0x202F || c == 0x205F || c == 0x3000;
}

constexpr bool is_lookalike(char32_t c) { return std::u32string_view(U"“”‘’，：；｛｝［］【】、").contains(c); }
constexpr bool is_decimal(char32_t c) { return c >= '0' && c <= '9'; }

constexpr bool fits_in_key(char32_t c) {
  if (c >= 0x80) return c != end_of_text && !is_blank(c) && !is_lookalike(c);
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_decimal(c) || c == '_' || c == '$';
}

/// Recursive descent over valid UTF-8. The first fault is kept and the position jumps to the end, which unwinds it.
class Json5Parser {
 public:
  Json5Parser(std::string_view text, std::string file, Report& report)
      : text_(text), file_(std::make_shared<const std::string>(std::move(file))), report_(report) {}

  std::optional<Node> document() {
    Node root = value(0);
    skip_blanks();
    if (peek() != end_of_text) expected("the end of the file");
    if (failed_) return std::nullopt;
    return root;
  }

 private:
  [[nodiscard]] std::size_t width() const {
    const auto lead = static_cast<unsigned char>(text_[at_]);
    return lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  }

  [[nodiscard]] char32_t peek() const {
    if (at_ == text_.size()) return end_of_text;
    const std::size_t bytes = width();
    char32_t c = static_cast<unsigned char>(text_[at_]);
    if (bytes > 1) c &= 0xFFU >> (bytes + 1);
    for (std::size_t i = 1; i < bytes; ++i) c = c << 6 | (static_cast<unsigned char>(text_[at_ + i]) & 0x3FU);
    return c;
  }

  char32_t next() {
    const char32_t c = peek();
    if (c != end_of_text) at_ += width();
    if (c == '\n' || (c == '\r' && peek() != '\n')) ++line_;
    return c;
  }

  bool accept(std::string_view token) {
    if (!text_.substr(at_).starts_with(token)) return false;
    at_ += token.size();
    return true;
  }

  std::size_t accept_run(std::string_view characters) {
    const std::size_t end = std::min(text_.find_first_not_of(characters, at_), text_.size());
    return end - std::exchange(at_, end);
  }

  void stop(int line, std::string message) {
    if (!std::exchange(failed_, true)) report_.error({*file_, line}, std::move(message));
    at_ = text_.size();
  }

  // Only one character is quoted, because the rest of the line may be a secret.
  void expected(std::string_view what) {
    const char32_t c = peek();
    std::string found = fmt::format("'{}'", c == end_of_text ? "" : to_utf8(c));
    if (c == end_of_text) found = "the end of the file";
    if (c < ' ') found = ends_line(c) ? "the end of the line" : "a control character";
    stop(line_, fmt::format("expected {} but found {}.{}", what, found,
                            is_lookalike(c) ? " Use plain ASCII quotes and punctuation." : ""));
  }

  void skip_blanks() {
    for (;;) {
      if (is_blank(peek())) {
        next();
      } else if (accept("//")) {
        while (peek() != end_of_text && !ends_line(peek())) next();
      } else if (accept("/*")) {
        const int opened = line_;
        while (!accept("*/")) {
          if (next() == end_of_text) return stop(opened, "this comment is never closed. Add */.");
        }
      } else {
        return;
      }
    }
  }

  Node value(int depth) {
    skip_blanks();
    Node node{.file = file_, .line = line_, .span = {at_, at_}};
    if (depth > max_nesting) {
      stop(line_, fmt::format("values are nested more than {} deep.", max_nesting));
    } else if (++values_ > max_values) {
      stop(line_, fmt::format("the file holds more than {} values. Remove some.", max_values));
    } else if (accept("{")) {
      object(node, depth);
    } else if (accept("[")) {
      node.kind = Node::Kind::array;
      sequence("]", [&] { node.children.push_back(value(depth + 1)); });
    } else if (peek() == '"' || peek() == '\'') {
      node.kind = Node::Kind::string;
      node.text = quoted();
    } else if (const bool yes = accept("true"); yes || accept("false")) {
      node.kind = Node::Kind::boolean;
      node.boolean = yes;
    } else if (!accept("null")) {
      node.kind = Node::Kind::number;
      node.number = number();
    }
    node.span.end = at_;
    return node;
  }

  template <class ReadItem>
  void sequence(std::string_view closer, ReadItem read_item) {
    const int opened = line_;
    for (bool separated = true; !failed_; separated = accept(",")) {
      skip_blanks();
      if (accept(closer)) return;
      if (peek() == end_of_text) return expected(fmt::format("'{}' to close what line {} opens", closer, opened));
      if (!separated) return expected(fmt::format("',' or '{}' after the value before", closer));
      read_item();
      skip_blanks();
    }
  }

  void object(Node& node, int depth) {
    node.kind = Node::Kind::object;
    std::unordered_map<std::string, std::size_t> positions;
    sequence("}", [&] {
      Node entry = member(depth);
      const auto [position, is_new] = positions.emplace(entry.key, node.children.size());
      if (is_new) return node.children.push_back(std::move(entry));
      Node& earlier = node.children[position->second];
      report_.warn({*file_, entry.line, entry.key},
                   fmt::format("is also set on line {}, which is ignored. Keep one of the two.", earlier.line));
      earlier = std::move(entry);
    });
  }

  Node member(int depth) {
    const int line = line_;
    const std::size_t begin = at_;
    std::string key = peek() == '"' || peek() == '\'' ? quoted() : bare_key();
    const Span key_span{begin, at_};
    skip_blanks();
    if (!accept(":")) expected("':' after the key (a key with punctuation needs quotes)");
    Node node = value(depth + 1);
    node.key = std::move(key);
    node.key_span = key_span;
    node.line = line;
    return node;
  }

  std::string bare_key() {
    std::string key;
    for (;;) {
      const bool escaped = accept("\\u");
      const char32_t c = escaped ? hex(4) : peek();
      if (!fits_in_key(c) || (key.empty() && is_decimal(c))) {
        if (key.empty() || escaped) expected("a key");
        return key;
      }
      if (!escaped) next();
      key += to_utf8(c);
    }
  }

  std::string quoted() {
    const char32_t quote = next();
    std::string text;
    while (peek() != quote && !failed_) {
      if (peek() == end_of_text || peek() == '\n' || peek() == '\r') {
        expected("a closing quote");
      } else if (accept("\\")) {
        text += escape();
      } else {
        text += text_.substr(at_, width());
        next();
      }
    }
    next();
    return text;
  }

  std::string escape() {
    constexpr std::u32string_view letters = U"bfnrtv";
    const char32_t c = next();
    if (c == '\r' && peek() == '\n') next();
    if (ends_line(c) || c == end_of_text) return {};
    if (c == 'x') return to_utf8(hex(2));
    if (c == 'u') return to_utf8(utf16_escape());
    if (letters.contains(c)) return {"\b\f\n\r\t\v"[letters.find(c)]};
    if (c == '0' && !is_decimal(peek())) return {'\0'};
    if (is_decimal(c)) stop(line_, "a digit cannot follow a backslash. Write \\\\ for a backslash.");
    return to_utf8(c);
  }

  /// A surrogate without its other half becomes U+FFFD.
  char32_t utf16_escape() {
    const char32_t first = hex(4);
    if (first < 0xD800 || first > 0xDFFF) return first;
    const std::size_t after_first = at_;
    if (first < 0xDC00 && accept("\\u")) {
      const char32_t second = hex(4);
      if (second >= 0xDC00 && second <= 0xDFFF) return 0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00);
      if (!failed_) at_ = after_first;
    }
    return 0xFFFD;
  }

  char32_t hex(std::size_t count) {
    const std::string digits(text_.substr(at_, count));
    if (digits.size() < count || digits.find_first_not_of(hex_digits) != std::string::npos) {
      expected(fmt::format("{} hexadecimal digits (write \\\\ for a backslash)", count));
      return 0;
    }
    at_ += count;
    return static_cast<char32_t>(std::strtoul(digits.c_str(), nullptr, 16));
  }

  double number() {
    const double sign = accept("-") ? -1 : 1;
    if (sign > 0) accept("+");
    if (accept("Infinity")) return sign * std::numeric_limits<double>::infinity();
    if (accept("NaN")) return std::numeric_limits<double>::quiet_NaN();
    const std::size_t begin = at_;
    if (accept("0x") || accept("0X")) {
      if (accept_run(hex_digits) == 0) expected("hexadecimal digits");
    } else {
      decimal();
    }
    return sign * std::strtod(std::string(text_.substr(begin, at_ - begin)).c_str(), nullptr);
  }

  void decimal() {
    const bool leading_zero = peek() == '0';
    std::size_t digits = accept_run(decimal_digits);
    if (leading_zero && digits > 1) return stop(line_, "a number cannot start with 0. Remove it, or add quotes.");
    if (accept(".")) digits += accept_run(decimal_digits);
    if (digits == 0) return expected("a value (text needs quotes)");
    if (!accept("e") && !accept("E")) return;
    if (!accept("+")) accept("-");
    if (accept_run(decimal_digits) == 0) expected("an exponent");
  }

  std::string_view text_;
  std::shared_ptr<const std::string> file_;
  Report& report_;
  std::size_t at_ = 0;
  std::size_t values_ = 0;
  int line_ = 1;
  bool failed_ = false;
};

}  // namespace

std::optional<Node> parse_json5(std::string_view text, std::string file, Report& report) {
  if (!is_utf8(text)) {
    report.error({std::move(file)}, "the file is not UTF-8 text. Save it as UTF-8.");
    return std::nullopt;
  }
  return Json5Parser(text, std::move(file), report).document();
}

}  // namespace crewd::config
