#include "places.hpp"

#include <algorithm>
#include <span>

#include "crewd/base/text.hpp"
#include "crewd/config/platform.hpp"

#include "../files/spellings.hpp"

namespace crewd::config {
namespace {

bool take_step(PathMatch& match) {
  const Node& node = match.end();
  const std::int64_t index = node.is_array() ? to_integer(match.missing.front()).value_or(-1) : -1;
  for (std::size_t count = 1; count <= match.missing.size(); ++count) {
    std::string key = join(std::span(match.missing).first(count), ".");
    const Node* child = index >= 0 && index < std::ssize(node.children)
                            ? &node.children[static_cast<std::size_t>(index)]
                            : node.find(key);
    if (child == nullptr) continue;
    match.nodes.push_back(child);
    match.found.push_back(std::move(key));
    match.missing.erase(match.missing.begin(), match.missing.begin() + static_cast<std::ptrdiff_t>(count));
    return true;
  }
  return false;
}

bool search_for(const Node& twin, PathMatch& match) {
  const Node& node = match.end();
  if (node.span.begin == twin.span.begin && node.span.end == twin.span.end && *node.file == *twin.file) return true;
  for (const Node& child : node.children) {
    match.nodes.push_back(&child);
    match.found.push_back(node.is_array() ? std::to_string(&child - node.children.data()) : child.key);
    if (search_for(twin, match)) return true;
    match.nodes.pop_back();
    match.found.pop_back();
  }
  return false;
}

/// For `map.entry.key`, the name that the map's entries give to that key.
std::optional<std::string> neighbours_key(const Node& root, KeyPath path) {
  if (path.size() < 3) return std::nullopt;
  const KeyPath meant = current_spelling(path);
  const PathMatch map = follow(root, KeyPath(path.begin(), path.end() - 2));
  if (!map.missing.empty()) return std::nullopt;
  for (const Node& entry : map.end().children) {
    for (const Node& setting : entry.children) {
      path.back() = setting.key;
      if (!has_values_of_its_own(setting.key) && current_spelling(path) == meant) return setting.key;
    }
  }
  return std::nullopt;
}

void append_key(std::string& text, const std::string& key) {
  const bool is_plain = key.find_first_of(".[") == std::string::npos;
  text += is_plain ? (text.empty() ? "" : ".") + key : fmt::format(R"(["{}"])", key);
}

/// Where the path's first key ends, if it is in quotes; else 0.
std::size_t end_of_quotes(std::string_view path) {
  const bool is_quoted = path.starts_with('"') || path.starts_with('\'');
  const std::size_t end = is_quoted ? path.find(path.front(), 1) : 0;
  return end == std::string_view::npos ? 0 : end;
}

}  // namespace

std::string path_text(const KeyPath& path) {
  std::string text;
  for (const std::string& key : path) append_key(text, key);
  return text;
}

std::string path_text(const PathMatch& match) {
  std::string text;
  for (std::size_t i = 0; i < match.found.size(); ++i) {
    if (match.nodes[i]->is_array()) {
      text += fmt::format("[{}]", match.found[i]);
    } else {
      append_key(text, match.found[i]);
    }
  }
  return text;
}

KeyPath parse_key_path(std::string_view path) {
  KeyPath keys;
  while (!path.empty()) {
    const bool bracketed = path.front() == '[';
    if (bracketed) path.remove_prefix(1);
    std::string_view key = path.substr(0, path.find_first_of(bracketed ? "]" : ".[", end_of_quotes(path)));
    path.remove_prefix(key.size());
    if (path.starts_with(bracketed ? ']' : '.')) path.remove_prefix(1);
    if (key.size() >= 2 && (key.front() == '"' || key.front() == '\'')) key = key.substr(1, key.size() - 2);
    if (!key.empty()) keys.emplace_back(key);
  }
  if (!keys.empty() && find_platform(keys.front()) != nullptr) keys.insert(keys.begin(), "channels");
  return keys;
}

KeyPath below(KeyPath path, const KeyPath& more) {
  path.insert(path.end(), more.begin(), more.end());
  return path;
}

PathMatch follow(const Node& root, const KeyPath& path) {
  PathMatch match{.nodes = {&root}, .missing = path};
  while (!match.missing.empty() && take_step(match)) {
  }
  return match;
}

PathMatch match_of(const Node& root, const Node& twin) {
  PathMatch match{.nodes = {&root}};
  search_for(twin, match);
  return match;
}

Result<KeyPath> respell(const Node& root, const KeyPath& path) {
  const PathMatch as_given = follow(root, path);
  if (as_given.missing.empty()) return as_given.found;
  const KeyPath meant = current_spelling(path);
  if (meant != path && std::ranges::any_of(path, has_values_of_its_own)) return below(as_given.found, as_given.missing);

  Node current = root;
  Report ignored;
  normalise(current, ignored);
  const PathMatch today = follow(current, meant);
  // A section that only normalise() made was written nowhere, so it has no old name to keep.
  PathMatch place = today.end().span.end > 0 ? match_of(root, today.end()) : follow(root, meant);
  if (today.end().span.end > 0) place.missing = today.missing;
  if (place.missing.empty() && has_values_of_its_own(place.end().key)) {
    return fail("the file has this setting as {}, which takes other values. Set that.", place.end().path);
  }
  KeyPath spelling = below(place.found, place.missing);
  if (const auto key = place.missing.empty() ? std::nullopt : neighbours_key(root, spelling)) spelling.back() = *key;
  return spelling;
}

}  // namespace crewd::config
