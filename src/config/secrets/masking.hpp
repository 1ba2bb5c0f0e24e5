// Hiding the secrets in a tree that is to be shown.
#pragma once

#include "../syntax/node.hpp"

namespace crewd::config {

void mask_tree(Node& root);

/// A JSON5 file with whatever could be a secret hidden in its comments, and in members that later ones replace.
[[nodiscard]] std::string mask_comments(std::string_view text);

}  // namespace crewd::config
