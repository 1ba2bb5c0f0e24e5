#include "crewd/config/node.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <span>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace crewd::config {
namespace {

/// One member for each key, in the order in which the keys first appear.
std::vector<Node> merge_namesakes(std::vector<Node> members) {
  std::unordered_map<std::string, std::size_t> positions;
  std::vector<std::vector<Node>> groups;
  for (Node& member : members) {
    const auto [position, is_new] = positions.emplace(member.key, groups.size());
    if (is_new) groups.emplace_back();
    groups[position->second].push_back(std::move(member));
  }
  members.clear();
  for (std::vector<Node>& group : groups) members.push_back(merge(std::move(group)));
  return members;
}

}  // namespace

const Node* Node::find(std::string_view name) const {
  if (!is_object()) return nullptr;
  const auto found = std::ranges::find(children, name, &Node::key);
  return found == children.end() ? nullptr : &*found;
}

Node* Node::find(std::string_view name) { return const_cast<Node*>(std::as_const(*this).find(name)); }

std::optional<Node> Node::take(std::string_view name) {
  Node* found = find(name);
  if (!found) return std::nullopt;
  Node taken = std::move(*found);
  children.erase(children.begin() + (found - children.data()));
  return taken;
}

Node& Node::add(std::string_view name, Kind member_kind, const Node& origin) {
  Node added{
      .kind = member_kind, .key = std::string(name), .file = origin.file, .line = origin.line, .path = origin.path};
  return children.emplace_back(std::move(added));
}

Node merge(std::vector<Node> layers) {
  if (layers.empty()) return {};
  auto first = std::prev(layers.end());
  const bool joins = first->is_array() || first->is_object();
  while (joins && first != layers.begin() && std::prev(first)->kind == first->kind) --first;
  if (std::next(first) == layers.end()) return std::move(*first);

  std::vector<Node> children;
  for (Node& layer : std::span(first, layers.end())) std::ranges::move(layer.children, std::back_inserter(children));
  first->children = first->is_object() ? merge_namesakes(std::move(children)) : std::move(children);
  return std::move(*first);
}

const Node* assign_paths(Node& node) {
  if (!node.children.empty() && node.path.size() > max_path_bytes) return &node;
  std::size_t index = 0;
  for (Node& child : node.children) {
    if (node.is_array()) {
      child.path = fmt::format("{}[{}]", node.path, index++);
    } else {
      child.path = node.path.empty() ? child.key : node.path + "." + child.key;
    }
    if (const Node* overlong = assign_paths(child)) return overlong;
  }
  return nullptr;
}

Json to_json(const Node& node) {
  constexpr double largest_exact_integer = 9007199254740992.0;
  switch (node.kind) {
    case Node::Kind::null:
      return nullptr;
    case Node::Kind::boolean:
      return node.boolean;
    case Node::Kind::number:
      if (std::abs(node.number) > largest_exact_integer || std::trunc(node.number) != node.number) return node.number;
      return static_cast<std::int64_t>(node.number);
    case Node::Kind::string:
      return node.text;
    case Node::Kind::array: {
      Json array = Json::array();
      for (const Node& child : node.children) array.push_back(to_json(child));
      return array;
    }
    case Node::Kind::object: {
      Json object = Json::object();
      for (const Node& child : node.children) object[child.key] = to_json(child);
      return object;
    }
  }
  std::unreachable();
}

}  // namespace crewd::config
