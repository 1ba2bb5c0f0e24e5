#include "json5_edit.hpp"

#include <algorithm>
#include <optional>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

namespace crewd::config {
namespace {

constexpr std::size_t longest_inline_value = 90;
constexpr std::size_t nowhere = std::string_view::npos;

std::size_t start_of(const Node& node) { return node.key_span.end > 0 ? node.key_span.begin : node.span.begin; }

std::size_t start_of_line(std::string_view text, std::size_t at) { return text.substr(0, at).find_last_of("\r\n") + 1; }

std::string indent_at(std::string_view text, std::size_t at) {
  const std::string_view line = text.substr(start_of_line(text, at));
  return std::string(line.substr(0, line.find_first_not_of(" \t")));
}

bool starts_line(std::string_view text, const Node& node) {
  return start_of_line(text, start_of(node)) + indent_at(text, start_of(node)).size() == start_of(node);
}

/// The end of the comment that starts at `at`; `at` itself when none does.
std::size_t past_comment(std::string_view text, std::size_t at) {
  if (text.substr(at, 2) == "/*") return text.find("*/", at + 2) + 2;
  if (text.substr(at, 2) != "//") return at;
  // JSON5 also ends a line at Unicode's line and paragraph separators.
  const std::string_view line = text.substr(at, text.find_first_of("\r\n", at) - at);
  return at + std::min({line.find("\u2028"), line.find("\u2029"), line.size()});
}

/// The end of the comments that follow on the same line, which belong to what came before.
std::size_t past_remarks(std::string_view text, std::size_t at) {
  for (;;) {
    const std::size_t next = std::min(text.find_first_not_of(" \t", at), text.size());
    if (past_comment(text, next) == next) return at;
    at = past_comment(text, next);
  }
}

std::optional<std::size_t> comma_after(std::string_view text, const Node& child) {
  std::size_t at = child.span.end;
  while ((at = text.find_first_of(",]}/", at)) != nowhere && text[at] == '/') at = past_comment(text, at);
  return at != nowhere && text[at] == ',' ? std::optional(at) : std::nullopt;
}

/// The child that ends last before `limit`. A key that is written twice is out of order among the children.
const Node* last_child_before(const Node& container, std::size_t limit) {
  const Node* last = nullptr;
  for (const Node& child : container.children) {
    if (child.span.end <= limit && (last == nullptr || child.span.end > last->span.end)) last = &child;
  }
  return last;
}

std::optional<char> first_quote(std::string_view text, const Node& node) {
  if (node.is_string()) return text[node.span.begin];
  for (const Node& child : node.children) {
    if (const auto quote = first_quote(text, child)) return quote;
  }
  return std::nullopt;
}

/// Writes values the way the file does. With nothing to go by, that is plain JSON.
struct Json5Style {
  explicit Json5Style(ParsedText file)
      : newline(file.text.contains("\r\n") ? "\r\n" : "\n"), quote(first_quote(file.text, file.root).value_or('"')) {
    if (file.root.children.empty()) return;
    const Node& first = file.root.children.front();
    one_line = !starts_line(file.text, first);
    if (const std::string indent = indent_at(file.text, start_of(first)); !indent.empty()) step = indent;
    bare_keys = std::ranges::any_of(file.root.children, [&](const Node& child) {
      return child.key_span.end > 0 && !std::string_view("\"'").contains(file.text[child.key_span.begin]);
    });
    final_comma = comma_after(file.text, *last_child_before(file.root, nowhere)).has_value();
  }

  [[nodiscard]] std::string quoted(std::string_view text) const {
    const std::string json = to_text(Json(text));
    return quote == '"' ? json : "'" + replace_all(json.substr(1, json.size() - 2), "'", "\\'") + "'";
  }

  [[nodiscard]] std::string label(std::string_view key) const {
    const bool is_word = !key.empty() && (key.front() < '0' || key.front() > '9') &&
                         lower(key).find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") == nowhere;
    return (bare_keys && is_word ? std::string(key) : quoted(key)) + ": ";
  }

  /// `indent` is that of the line on which the value starts. Without one, the value stays on that line.
  [[nodiscard]] std::string write(const Json& value, const std::optional<std::string>& indent) const {
    if (value.is_string()) return quoted(value.get_ref<const std::string&>());
    if (!value.is_structured() || value.empty()) return to_text(value);
    const bool is_flat = std::none_of(value.begin(), value.end(), [](const Json& item) { return item.is_object(); });
    if (indent && is_flat && (bare_keys || value.is_array())) {
      if (std::string line = write(value, {}); line.size() <= longest_inline_value) return line;
    }
    std::vector<std::string> items;
    for (const auto& item : value.items()) {
      items.push_back((value.is_object() ? label(item.key()) : "") +
                      write(item.value(), indent ? std::optional(*indent + step) : std::nullopt));
    }
    const std::string padding = value.is_object() ? " " : "";
    const std::string inside = indent ? newline + *indent + step + join(items, "," + newline + *indent + step) +
                                            (final_comma ? "," : "") + newline + *indent
                                      : padding + join(items, ", ") + padding;
    return value.is_object() ? "{" + inside + "}" : "[" + inside + "]";
  }

  std::string newline;
  char quote;
  std::string step = "  ";
  bool one_line = false;
  bool bare_keys = false;
  bool final_comma = false;
};

std::string with_only_child(ParsedText file, const Node& container, const std::string& label, const Json& value) {
  const Json5Style style(file);
  std::string text(file.text);
  if (style.one_line) return text.insert(container.span.begin + 1, label + style.write(value, {}));
  const std::string outer = indent_at(text, container.span.begin);
  const std::size_t at = past_remarks(text, container.span.begin + 1);
  const bool closes_on_own_line = text.find('\n', at) < container.span.end;
  return text.insert(at, style.newline + outer + style.step + label + style.write(value, outer + style.step) +
                             (style.final_comma ? "," : "") + (closes_on_own_line ? "" : style.newline + outer));
}

}  // namespace

std::string with_replaced(ParsedText file, const Node& target, const Json& value) {
  Json5Style style(file);
  if (target.is_string()) style.quote = file.text[target.span.begin];
  std::optional<std::string> indent;
  if (starts_line(file.text, target)) indent = indent_at(file.text, start_of(target));
  return std::string(file.text).replace(target.span.begin, target.span.end - target.span.begin,
                                        style.write(value, indent));
}

std::string with_appended(ParsedText file, const Node& container, std::string_view key, const Json& value) {
  const Json5Style style(file);
  const std::string label = container.is_object() ? style.label(key) : "";
  if (container.children.empty()) return with_only_child(file, container, label, value);
  std::string text(file.text);
  const Node& first = container.children.front();
  const Node& last = *last_child_before(container, nowhere);
  if (!starts_line(text, first)) return text.insert(last.span.end, ", " + label + style.write(value, {}));

  const std::string indent = indent_at(text, start_of(first));
  const std::optional<std::size_t> comma = comma_after(text, last);
  text.insert(past_remarks(text, comma ? *comma + 1 : last.span.end),
              style.newline + indent + label + style.write(value, indent) + (comma ? "," : ""));
  return comma ? text : text.insert(last.span.end, ",");
}

std::string with_prepended(ParsedText file, const Node& array, const Json& value) {
  if (array.children.empty()) return with_only_child(file, array, "", value);
  const Json5Style style(file);
  std::string text(file.text);
  const Node& first = array.children.front();
  if (!starts_line(text, first)) return text.insert(first.span.begin, style.write(value, {}) + ", ");
  const std::string indent = indent_at(text, first.span.begin);
  return text.insert(past_remarks(text, array.span.begin + 1),
                     style.newline + indent + style.write(value, indent) + ",");
}

std::string with_removed(ParsedText file, const Node& container, const Node& child) {
  std::string text(file.text);
  const std::optional<std::size_t> comma = comma_after(text, child);
  if (comma) text.erase(*comma, 1);
  std::size_t from = start_of(child);
  std::size_t to = text.find_first_not_of(" \t", child.span.end);
  const bool ends_its_line = text[to] == '\r' || text[to] == '\n';
  if (starts_line(file.text, child) && ends_its_line) {
    from = start_of_line(text, from);
    to += text.compare(to, 2, "\r\n") == 0 ? 2 : 1;
  } else if (!starts_line(file.text, child) && (!comma || ends_its_line)) {
    from = text.find_last_not_of(" \t", from - 1) + 1;
    to = child.span.end;
  }
  text.erase(from, to - from);
  // Plain JSON must not be left with a final comma.
  const Node* previous = comma ? nullptr : last_child_before(container, start_of(child));
  return previous == nullptr ? text : text.erase(*comma_after(file.text, *previous), 1);
}

}  // namespace crewd::config
