#include "variables.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "crewd/base/text.hpp"

namespace crewd::config {
namespace {

/// Whatever folder crewd is started in must not choose its keys, its servers or the code that it runs.
bool is_safe_from_working_folder(std::string_view name) {
  constexpr std::array prefixes{"OPENCLAW_", "CLAWDBOT_", "CREWD_", "ANTHROPIC_", "SSL_", "LD_", "DYLD_", "NODE_"};
  constexpr std::array suffixes{"_API_KEY", "_URL", "_HOST", "_PROXY", "PATH", "HOME", "SHELL", "BASH_ENV"};
  const std::string capitals = upper(name);
  return std::ranges::none_of(prefixes, [&](const char* prefix) { return capitals.starts_with(prefix); }) &&
         std::ranges::none_of(suffixes, [&](const char* suffix) { return capitals.ends_with(suffix); });
}

Environment read_dotenv(const fs::path& path, Inputs& inputs, Report& report) {
  const Inputs::Content bytes = inputs.side_file(path);
  const Result<std::string> text = bytes ? as_text(bytes->value_or("")) : std::unexpected(bytes.error());
  if (text) return parse_dotenv(*text);
  report.warn({path.string()}, fmt::format("its variables are not used: {}", text.error().message));
  return {};
}

/// Where the quote that `rest` starts with closes: the last place it can that has only a comment after it on its line.
std::optional<std::size_t> closing_quote(std::string_view rest) {
  std::optional<std::size_t> close;
  for (std::size_t at = 0; (at = rest.find(rest.front(), at + 1)) != std::string_view::npos;) {
    const std::size_t next = rest.find_first_not_of(" \t", at + 1);
    if (next == std::string_view::npos || rest[next] == '\n' || rest[next] == '#') close = at;
    if (rest[at - 1] != '\\') break;
  }
  return close;
}

/// The value that `rest` starts with. `rest` is left on that value's last line.
std::string take_dotenv_value(std::string_view& rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
  const char quote = !rest.empty() && std::string_view("\"'`").contains(rest.front()) ? rest.front() : '\0';
  const std::optional<std::size_t> close = quote == '\0' ? std::nullopt : closing_quote(rest);
  std::string_view value = trim(rest.substr(0, close ? *close + 1 : rest.find_first_of("#\n")));
  rest.remove_prefix(close.value_or(0));
  if (quote != '\0' && value.size() > 1 && value.back() == quote) value = value.substr(1, value.size() - 2);
  return quote == '"' ? replace_all(replace_all(value, "\\n", "\n"), "\\r", "\r") : std::string(value);
}

std::string_view value_in(const Environment& environment, std::string_view name) {
  const auto found = environment.find(name);
  return found == environment.end() ? std::string_view() : trim(found->second);
}

}  // namespace

std::string variable(const Environment& environment, std::string_view name) {
  return std::string(value_in(environment, name));
}

void fill_gap(Environment& environment, const std::string& name, std::string value) {
  if (variable(environment, name).empty()) environment[name] = std::move(value);
}

bool is_variable_name(std::string_view text) {
  return !text.empty() && (text.front() < '0' || text.front() > '9') &&
         text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == std::string_view::npos;
}

Environment parse_dotenv(std::string_view text) {
  Environment variables;
  while (!text.empty()) {
    std::string_view name = text.substr(0, text.find_first_of("=:\n"));
    text.remove_prefix(name.size());
    name = trim(name);
    if (name.starts_with("export ") || name.starts_with("export\t")) name = trim(name.substr(7));
    if ((text.starts_with('=') || text.starts_with(": ")) && is_variable_name(upper(name))) {
      text.remove_prefix(1);
      variables[std::string(name)] = take_dotenv_value(text);
    }
    const std::size_t line_end = text.find('\n');
    text.remove_prefix(line_end == std::string_view::npos ? text.size() : line_end + 1);
  }
  return variables;
}

void add_dotenv_files(Environment& environment, const Paths& paths, Inputs& inputs, Report& report) {
  std::error_code ignored;
  if (const fs::path nearby = working_folder() / ".env"; fs::is_regular_file(nearby, ignored)) {
    for (auto& [name, value] : read_dotenv(nearby, inputs, report)) {
      if (is_safe_from_working_folder(name)) fill_gap(environment, name, std::move(value));
    }
  }
  for (const fs::path& path : {paths.state / ".env", paths.home / ".config/openclaw/gateway.env"}) {
    for (auto& [name, value] : read_dotenv(path, inputs, report)) fill_gap(environment, name, std::move(value));
  }
}

void add_declared_variables(Environment& environment, const Node& declared, std::size_t& room) {
  for (const Node& entry : declared.children) {
    if (!entry.is_string() || entry.key.empty()) continue;
    Expansion value = expand(entry.text, environment, room);
    if (value.unset.empty()) fill_gap(environment, entry.key, std::move(value.text));
  }
}

Expansion expand(std::string_view text, const Environment& environment, std::size_t& room) {
  constexpr std::size_t longest_name = 256;
  Expansion result;
  for (std::size_t open = text.find("${"); open != std::string_view::npos; open = text.find("${")) {
    const std::string_view after = text.substr(open + 2, longest_name);
    const std::string_view name = after.substr(0, after.find('}'));
    const bool is_reference = name.size() < after.size() && is_variable_name(name);
    const std::string_view written = text.substr(open, is_reference ? name.size() + 3 : 2);
    const bool escaped = is_reference && open > 0 && text[open - 1] == '$';
    result.text += text.substr(0, escaped ? open - 1 : open);
    const std::string_view value = is_reference && !escaped ? value_in(environment, name) : "";
    room -= std::min(value.size(), room);
    result.text += value.empty() || room == 0 ? written : value;
    if (!value.empty()) result.used_variable = true;
    if (value.empty() && is_reference && !escaped && result.unset.empty()) result.unset = name;
    text.remove_prefix(open + written.size());
  }
  result.text += text;
  return result;
}

void expand_values(Node& node, const Environment& environment, std::size_t& room) {
  for (Node& child : node.children) expand_values(child, environment, room);
  if (!node.text.contains("${")) return;
  Expansion expansion = expand(node.text, environment, room);
  node.text = std::move(expansion.text);
  node.from_variable = expansion.used_variable;
  node.unset_variable = std::move(expansion.unset);
}

}  // namespace crewd::config
