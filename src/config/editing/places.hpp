// Finding a path's place in a tree that is as the user wrote it. Pure functions.
#pragma once

#include <vector>

#include "crewd/base/result.hpp"
#include "crewd/config/key_path.hpp"
#include "crewd/config/node.hpp"

namespace crewd::config {

/// What a crewd.json that does not exist is taken to say.
inline constexpr const char* blank_settings = "{\n}\n";

/// How far a path leads.
struct PathMatch {
  std::vector<const Node*> nodes;  ///< From the root, which is always there.
  KeyPath found;                   ///< The key or position of each node after the root.
  KeyPath missing;

  [[nodiscard]] const Node& end() const { return *nodes.back(); }
};

/// As parse_key_path() reads it: `models["gpt-4.1"].alias`.
[[nodiscard]] std::string path_text(const KeyPath& path);
/// The same for the part that was found, with a position as `[2]`.
[[nodiscard]] std::string path_text(const PathMatch& match);

/// A key may itself hold dots, as a model's reference does.
[[nodiscard]] PathMatch follow(const Node& root, const KeyPath& path);

/// The way to the node that was written at the same place as `twin`, a node of another tree. It ends at the root when
/// there is none.
[[nodiscard]] PathMatch match_of(const Node& root, const Node& twin);

/// `path` in the spelling that the tree uses for that setting, or for the same setting of a neighbour.
[[nodiscard]] Result<KeyPath> respell(const Node& root, const KeyPath& path);

}  // namespace crewd::config
