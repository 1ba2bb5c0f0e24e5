#include "crewd/config/dotenv.hpp"

#include "crewd/base/files.hpp"
#include "crewd/base/text.hpp"

#include "variables.hpp"

namespace crewd::config {
namespace {

/// It may be a link.
fs::path dotenv_file(const Paths& paths) {
  std::error_code absent;
  const fs::path real = fs::canonical(paths.state / ".env", absent);
  return absent ? paths.state / ".env" : real;
}

Result<std::string> dotenv_text(const fs::path& file) {
  constexpr std::size_t largest_dotenv = std::size_t{2} << 20;
  if (std::error_code absent; !fs::exists(file, absent)) return "";
  CREWD_TRY(const auto& bytes, read_file(file, largest_dotenv));
  Result<std::string> text = as_text(bytes);
  return text ? text : fail("{}: {}", file.string(), text.error().message);
}

/// The format has no escapes, so the value takes the first kind of quote in which it reads back.
Result<std::string> dotenv_line(const std::string& name, const std::string& value) {
  for (const std::string_view quote : {"", "'", "`", "\""}) {
    if (quote.empty() ? value.find_first_of(" \t$'\"`") != std::string::npos : value.contains(quote)) continue;
    std::string line = fmt::format("{0}={1}{2}{1}\n", name, quote, value);
    if (parse_dotenv(line) == Environment{{name, value}}) return line;
  }
  return fail("{} cannot be written to a .env file. Put it under env.vars in the config.", name);
}

}  // namespace

Result<Environment> stored_variables(const Paths& paths) {
  CREWD_TRY(const auto& text, dotenv_text(dotenv_file(paths)));
  return parse_dotenv(text);
}

Result<> store_variables(const Paths& paths, const Environment& variables) {
  if (variables.empty()) return {};
  const fs::path file = dotenv_file(paths);
  CREWD_TRY(const auto& old, dotenv_text(file));
  std::string text;
  for (const std::string_view line : lines(old)) {
    if (!variables.contains(trim(line.substr(0, line.find('='))))) text.append(line).push_back('\n');
  }
  for (const auto& [name, value] : variables) {
    CREWD_TRY(const auto& line, dotenv_line(name, value));
    text += line;
  }
  return write_file(file, text);
}

}  // namespace crewd::config
