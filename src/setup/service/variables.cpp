// The variables that a service's files give it: a unit's as systemd.exec(5) has them, and a launch agent's.
#include <algorithm>
#include <charconv>

#include <glob.h>

#include "crewd/base/text.hpp"

#include "backends.hpp"

namespace crewd::setup {
namespace {

Result<std::string> service_text(const fs::path& file) {
  constexpr std::size_t largest = std::size_t{1} << 20;
  CREWD_TRY(const auto& bytes, read_file(file, largest));
  return as_text(bytes);
}

std::vector<std::string> files_matching(const std::string& pattern) {
  glob_t found{};
  ::glob(pattern.c_str(), 0, nullptr, &found);  // NOLINT(concurrency-mt-unsafe): only with GLOB_TILDE.
  std::vector<std::string> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  ::globfree(&found);
  return files;
}

/// Takes what follows a backslash, as in C.
char take_escape(std::string_view& rest) {
  const char first = rest.front();
  rest.remove_prefix(1);
  const std::string digits(rest.substr(0, 2));
  if (unsigned code = 0; first == 'x' && digits.size() == 2 &&
                         std::from_chars(digits.data(), digits.data() + 2, code, 16).ec == std::errc()) {
    rest.remove_prefix(2);
    return static_cast<char>(code);
  }
  const std::size_t known = std::string_view("nrts").find(first);
  return known == std::string_view::npos ? first : "\n\r\t "[known];
}

/// Takes one word of a unit's line, without its quotes.
std::string take_unit_word(std::string_view& rest) {
  std::string word;
  for (char quote = 0; !rest.empty();) {
    const char byte = rest.front();
    rest.remove_prefix(1);
    if (byte == '\\' && !rest.empty()) {
      word += take_escape(rest);
    } else if (quote == 0 ? byte == '"' || byte == '\'' : byte == quote) {
      quote = quote == 0 ? byte : '\0';
    } else if (quote == 0 && (byte == ' ' || byte == '\t')) {
      break;
    } else {
      word += byte;
    }
  }
  return word;
}

/// Takes a value up to the end of its line, quoted as for a shell. A quote within bare text is text.
std::string take_file_value(std::string_view& rest) {
  std::string value;
  bool is_bare = false;
  for (char quote = 0; !rest.empty() && (quote != 0 || rest.front() != '\n');) {
    const char byte = rest.front();
    rest.remove_prefix(1);
    if (byte == '\\' && quote != '\'' && !rest.empty() &&
        (quote == 0 || std::string_view("\"\\`$\n").contains(rest.front()))) {
      if (rest.front() != '\n') value += rest.front();
      rest.remove_prefix(1);
    } else if (quote == 0 ? !is_bare && (byte == '"' || byte == '\'') : byte == quote) {
      quote = quote == 0 ? byte : '\0';
    } else if (quote != 0 || is_bare || (byte != ' ' && byte != '\t')) {
      is_bare = quote == 0;
      value += byte;
    }
  }
  return is_bare ? std::string(trim(value)) : value;
}

std::string without_specifiers(std::string_view text, const fs::path& home) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view pair = text.substr(at, 2);
    result += pair == "%h" ? home.string() : std::string(1, text[at]);
    if (pair == "%h" || pair == "%%") ++at;
  }
  return result;
}

/// Under the name that OpenClaw gives a wrapper that it has installed itself.
void note_wrapper(config::Environment& variables, const fs::path& program) {
  const std::string name = program.filename();
  if (name.empty() || name == "node" || name == "nodejs" || name == "bun" || name == "openclaw") return;
  variables.emplace("OPENCLAW_WRAPPER", program);
}

struct UnitVariables {
  config::Environment inline_ones;
  std::vector<std::string> files;
  std::string program;

  /// An empty assignment forgets those before it.
  void read_line(std::string_view line, const fs::path& home) {
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) return;
    const std::string_view key = trim(line.substr(0, equals));
    std::string_view rest = trim(line.substr(equals + 1));
    if (key == "EnvironmentFile") {
      if (rest.empty()) return files.clear();
      files.push_back(without_specifiers(rest.substr(rest.starts_with('-') ? 1 : 0), home));
    }
    if (key == "ExecStart") program = without_specifiers(take_unit_word(rest), home);
    if (key != "Environment") return;
    if (rest.empty()) inline_ones.clear();
    while (!rest.empty()) {
      const std::string word = without_specifiers(take_unit_word(rest), home);
      if (const std::size_t end = word.find('='); end != std::string::npos)
        inline_ones[word.substr(0, end)] = word.substr(end + 1);
    }
  }
};

/// Takes the text of the next such element.
std::string take_element(std::string_view& rest, std::string_view tag) {
  const std::size_t open = rest.find(fmt::format("<{}>", tag));
  rest.remove_prefix(open == std::string_view::npos ? rest.size() : open + tag.size() + 2);
  std::string text(rest.substr(0, rest.find('<')));
  for (const auto& [entity, character] :
       {std::pair("&lt;", "<"), {"&gt;", ">"}, {"&quot;", "\""}, {"&apos;", "'"}, {"&amp;", "&"}})
    text = replace_all(text, entity, character);
  return text;
}

}  // namespace

Result<> add_file_variables(config::Environment& variables, const fs::path& file) {
  CREWD_TRY(const auto& text, service_text(file));
  for (std::string_view rest = text; !rest.empty();
       rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1)) {
    const std::size_t end = rest.find_first_of("=\n");
    std::string_view name = trim(rest.substr(0, end));
    if (end == std::string_view::npos || rest[end] != '=' || name.starts_with('#') || name.starts_with(';')) continue;
    if (name.starts_with("export ")) name = trim(name.substr(name.find(' ')));
    rest.remove_prefix(end + 1);
    variables[std::string(name)] = take_file_value(rest);
    if (rest.empty()) break;
  }
  return {};
}

Result<config::Environment> unit_variables(const fs::path& unit, const fs::path& home) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(unit.native() + ".d", absent)) {
    if (entry.path().extension() == ".conf") files.push_back(entry);
  }
  std::ranges::sort(files);
  if (fs::is_regular_file(unit, absent)) files.insert(files.begin(), unit);
  UnitVariables found;
  for (const fs::path& file : files) {
    CREWD_TRY(const auto& text, service_text(file));
    const std::string joined = replace_all(text, "\\\n", " ");
    for (const std::string_view line : lines(joined)) found.read_line(line, home);
  }
  for (const std::string& pattern : found.files) {
    for (const std::string& file : files_matching(pattern)) CREWD_TRY(add_file_variables(found.inline_ones, file));
  }
  note_wrapper(found.inline_ones, found.program);
  return std::move(found.inline_ones);
}

Result<config::Environment> plist_variables(const fs::path& plist) {
  config::Environment variables;
  if (std::error_code absent; !fs::exists(plist, absent)) return variables;
  CREWD_TRY(const auto& text, service_text(plist));
  // The script that OpenClaw writes only reads a file beside it, as we do.
  if (const std::size_t command = text.find("<key>ProgramArguments</key>");
      command != std::string::npos && !text.contains("/service-env/")) {
    std::string_view words = std::string_view(text).substr(command);
    note_wrapper(variables, take_element(words, "string"));
  }
  const std::size_t start = text.find("<key>EnvironmentVariables</key>");
  if (start == std::string::npos) return variables;
  std::string_view rest = std::string_view(text).substr(start + 1);
  rest = rest.substr(0, std::min(rest.find("</dict>"), rest.find("<dict/>")));
  for (std::string name; !(name = take_element(rest, "key")).empty();) variables[name] = take_element(rest, "string");
  return variables;
}

}  // namespace crewd::setup
