// A JSON5 value that remembers where it was written.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/json.hpp"
#include "crewd/config/source.hpp"

namespace crewd::config {

/// Byte offsets into the file as it is on disk.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct Node {
  enum class Kind { null, boolean, number, string, array, object };

  Kind kind = Kind::null;
  bool boolean = false;
  double number = 0;
  std::string text;
  std::vector<Node> children;  ///< Elements or members, in the file's order.
  std::string key;             ///< Its name in the enclosing object.

  std::shared_ptr<const std::string> file;
  int line = 0;
  Span key_span;
  Span span;
  std::string path;  ///< As the user spelled it, also after the node has moved to its current name.

  bool from_variable = false;
  std::string unset_variable;  ///< The first `${NAME}` in the text that has no value.

  [[nodiscard]] bool is_object() const { return kind == Kind::object; }
  [[nodiscard]] bool is_array() const { return kind == Kind::array; }
  [[nodiscard]] bool is_string() const { return kind == Kind::string; }
  /// Plain JSON has no comments, so people write them as keys.
  [[nodiscard]] bool is_comment() const { return key.starts_with('_') || key.starts_with("//"); }
  [[nodiscard]] const Node* find(std::string_view name) const;
  [[nodiscard]] Node* find(std::string_view name);
  /// Removes a member and returns it.
  std::optional<Node> take(std::string_view name);
  /// Adds an empty member that counts as written where `origin` was.
  Node& add(std::string_view name, Kind member_kind, const Node& origin);
  [[nodiscard]] Source source() const { return {file ? *file : "", line, path}; }
};

/// Objects merge by key and arrays are joined; anything else is replaced by the later one. Null for no layers.
[[nodiscard]] Node merge(std::vector<Node> layers);

/// Every value carries the path of its object or list, so the length of that is bounded.
inline constexpr std::size_t max_path_bytes = 500;

/// Fills in the `path` of everything below `node`. Gives the first object or list whose own is too long, else null.
[[nodiscard]] const Node* assign_paths(Node& node);

[[nodiscard]] Json to_json(const Node& node);

}  // namespace crewd::config
