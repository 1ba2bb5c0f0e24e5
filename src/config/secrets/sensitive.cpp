#include "sensitive.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"

#include "../variables.hpp"

namespace crewd::config {
namespace {

void remember_named(std::string_view name, std::string_view value) {
  if (value.empty() || !names_a_secret(name) || is_placeholder(value) || !variable_named_by(value).empty()) return;
  remember_secret(trim(value));
  if (value.starts_with("Bearer ")) remember_secret(trim(value.substr(7)));
}

}  // namespace

bool names_a_secret(std::string_view name) {
  constexpr std::array endings{"token", "key",           "keys",           "secret",      "password",    "passwd",
                               "_pass", "passphrase",    "credential",     "_pat",        "credentials", "cookie",
                               "_dsn",  "authorization", "serviceaccount", "identitydata"};
  constexpr std::array harmless{"sessionkey", "mainkey", "skillkey", "publickey", "public_key", "projectkey"};
  const auto ends = [lowered = lower(name)](const char* ending) { return lowered.ends_with(ending); };
  return std::ranges::any_of(endings, ends) && std::ranges::none_of(harmless, ends);
}

bool is_placeholder(std::string_view text) {
  constexpr std::array marks{"${",        "{{",        "...",        "…",          "your_",
                             "your-",     "redacted",  "replace_me", "replace-me", "changeme",
                             "change_me", "change-me", "xxxxxxxx",   "placeholder"};
  const bool bracketed = text.contains('<') && text.contains('>') && !text.contains("<@") && !text.contains("<#");
  return bracketed || std::ranges::any_of(marks, [lowered = lower(text)](auto mark) { return lowered.contains(mark); });
}

std::string_view variable_named_by(std::string_view credential) {
  const bool marked = credential.starts_with('$');
  const std::string_view name = credential.substr(marked ? 1 : 0);
  return is_variable_name(name) && (marked || name.ends_with("_API_KEY")) ? name : "";
}

void remember_secrets_in(const Node& node) {
  for (const Node& child : node.children) {
    // `secrets: { ACME_KEY: [...] }` lists hosts.
    if (node.key == "secrets" && child.is_array()) continue;
    remember_named(node.is_array() ? node.key : child.key, child.text);
    remember_secrets_in(child);
  }
}

void remember_secrets_in(const Environment& environment) {
  for (const auto& [name, value] : environment) remember_named(name, value);
}

}  // namespace crewd::config
