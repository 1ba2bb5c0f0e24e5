
#include <algorithm>
#include <array>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/inspect.hpp"

#include "../syntax/json5.hpp"
#include "sensitive.hpp"

namespace crewd::config {
namespace {

/// The user and password before a URL's host.
std::string mask_url(std::string url) {
  const std::size_t host = url.find("://") + 3;
  const std::size_t at = url.substr(0, url.find_first_of("/?", host)).rfind('@');
  if (at != std::string::npos && at >= host) url.replace(host, at - host, secret_mask);
  return url;
}

/// Values that text carries under a secret's name: `?key=...`, `Password=...;`, `--token=...`.
std::string mask_assignments(std::string text) {
  for (std::size_t equals = text.find('='); equals != std::string::npos; equals = text.find('=', equals + 1)) {
    if (!names_a_secret(tail(std::string_view(text).substr(0, equals), 32))) continue;
    text.replace(equals + 1, text.find_first_of("&; ", equals) - equals - 1, secret_mask);
  }
  return text;
}

bool looks_like_a_key(std::string_view word) {
  constexpr std::size_t shortest_key = 16;
  constexpr std::array prefixes{"xoxb-", "xoxp-", "xapp-", "sk-"};
  return std::ranges::any_of(prefixes, [&](const char* prefix) { return word.starts_with(prefix); }) ||
         (word.size() >= shortest_key && word.find_first_of("0123456789") != std::string_view::npos);
}

/// Some hosted servers give each user an address with the key in its path.
std::string mask_path(std::string_view url) {
  std::vector<std::string> parts;
  for (const std::string_view part : split(url, '/')) {
    const bool is_key =
        parts.size() > 2 && !part.contains(secret_mask) && !part.contains("${") && looks_like_a_key(part);
    parts.emplace_back(is_key ? secret_mask : part);
  }
  return join(parts, "/");
}

/// A secret left in a remark is known by nothing but its looks, or by the `name:` before it.
std::string mask_remark(std::string_view text) {
  const auto in_word = [](char c) { return c > ' ' && c < 127 && !std::string_view("\"'`,;:=/*()[]{}<>").contains(c); };
  std::string shown;
  std::string_view previous;
  for (auto at = text.begin(); at != text.end();) {
    const std::string_view gap(at, std::find_if(at, text.end(), in_word));
    const std::string_view word(gap.end(), std::find_if_not(gap.end(), text.end(), in_word));
    const bool is_named = names_a_secret(previous) && gap.find_first_of(":=") != std::string_view::npos &&
                          !gap.contains('\n') && !word.empty() && word != "$";
    shown.append(gap).append(is_named || looks_like_a_key(word) ? secret_mask : word);
    previous = word;
    at = word.end();
  }
  return shown;
}

void collect_keys_and_values(const Node& node, std::vector<Span>& spans) {
  if (!node.key.empty()) spans.push_back(node.key_span);
  if (node.is_string()) spans.push_back(node.span);
  for (const Node& child : node.children) collect_keys_and_values(child, spans);
}

/// Variables and headers often hold credentials under names that give nothing away, so all are hidden.
void mask_below(Node& node, bool is_secret) {
  const bool is_reference = node.find("source") && node.find("id");
  bool follows_secret_flag = false;
  for (Node& child : node.children) {
    const bool is_named_secret = names_a_secret(child.key) || lower(child.key).ends_with("webhookurl");
    const bool holds_secrets = child.is_object() && (child.key == "env" || child.key == "headers");
    const bool hide = !is_reference && (is_secret || is_named_secret || holds_secrets || follows_secret_flag);
    follows_secret_flag = node.is_array() && child.text.starts_with('-') && names_a_secret(child.text);
    mask_below(child, hide);
  }
  const bool only_names_variable = node.text == fmt::format("${{{}}}", node.unset_variable);
  if (is_secret && !only_names_variable && (!node.text.empty() || node.kind == Node::Kind::number)) {
    node.kind = Node::Kind::string;
    node.text = secret_mask;
  } else if (node.is_string()) {
    if (node.is_comment()) node.text = mask_remark(node.text);
    node.text = mask_secrets(mask_assignments(node.text.contains("://") ? mask_url(node.text) : node.text));
    if (node.path.starts_with("mcp.") && node.text.starts_with("http")) node.text = mask_path(node.text);
  }
}

}  // namespace

void mask_tree(Node& root) { mask_below(root, false); }

std::string mask_comments(std::string_view text) {
  Report report;
  std::vector<Span> kept;
  if (const std::optional<Node> root = parse_json5(text, "", report)) {
    collect_keys_and_values(*root, kept);
  }
  std::ranges::sort(kept, {}, &Span::begin);
  std::string shown;
  std::size_t at = 0;
  for (const auto [begin, end] : kept) {
    shown.append(mask_remark(text.substr(at, begin - at))).append(text.substr(begin, end - begin));
    at = end;
  }
  return shown + mask_remark(text.substr(at));
}

}  // namespace crewd::config
