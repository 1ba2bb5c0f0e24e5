// Telling secrets, and the stand-ins that templates have for them, from ordinary text, and hiding them.
#pragma once

#include <string_view>

#include "crewd/config/node.hpp"
#include "crewd/config/paths.hpp"

namespace crewd::config {

/// A key or variable such as `botToken`, `GH_TOKEN` or `x-api-key`.
[[nodiscard]] bool names_a_secret(std::string_view name);

/// Text such as `<CHANNEL_ID>` or `YOUR_API_KEY` that was meant to be replaced.
[[nodiscard]] bool is_placeholder(std::string_view text);

/// The variable that a credential stands for when it is `$NAME`, or just a name such as `GROQ_API_KEY`; else empty.
[[nodiscard]] std::string_view variable_named_by(std::string_view credential);

/// Passes whatever has a secret's name to remember_secret(), whether or not crewd uses it.
void remember_secrets_in(const Node& node);
void remember_secrets_in(const Environment& environment);

/// Hides the secrets in a tree that is to be shown.
void mask_tree(Node& root);

/// A JSON5 file with whatever could be a secret hidden in its comments, and in members that later ones replace.
[[nodiscard]] std::string mask_comments(std::string_view text);

}  // namespace crewd::config
