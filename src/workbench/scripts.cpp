#include "scripts.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/net/digest.hpp"

#include "invocation.hpp"

namespace crewd::workbench {
namespace {

constexpr std::size_t most_scripts = 16;
constexpr std::size_t most_words_tried = 2000;
constexpr std::size_t largest_script = std::size_t{64} << 20;
constexpr std::size_t largest_script_read = std::size_t{256} << 10;
constexpr std::size_t most_text_shown = 8000;
constexpr int deepest_script = 4;

class ScriptFinder {
 public:
  explicit ScriptFinder(const permissions::Boundary& boundary) : boundary_(boundary) {}

  void read_line(const CommandLine& line, fs::path directory, int depth) {
    for (const SimpleCommand& command : line.commands) {
      const ProgramCall call = ProgramCall::of(command.words);
      if (call.program == "cd") directory = within(directory, call.subcommand());
      if (command.words.front().text.contains('/')) consider(directory, command.words.front().text, depth);
      if (call.program == "make") consider(directory, "Makefile", depth);
      if (is_one_of(call.program, "npm pnpm yarn bun")) consider(directory, "package.json", deepest_script);
      if (!call.is_wrapper()) continue;
      for (const ShellWord& word : call.arguments) {
        consider(directory, word.text, depth);
        if (word.text.contains(' ') && depth < deepest_script)
          read_line(parse_command_line(word.text), directory, depth + 1);
      }
    }
  }

  std::vector<Script> found;

 private:
  static fs::path within(const fs::path& directory, std::string_view written) {
    return written.starts_with('~') ? fs::path(written) : directory / written;
  }

  void consider(const fs::path& directory, std::string_view written, int depth) {
    if (found.size() >= most_scripts || ++tried_ > most_words_tried) return;
    const auto place = boundary_.resolve(within(directory, written).native(), permissions::Access::write);
    if (!place || std::ranges::count(found, place->path(), &Script::path) > 0) return;
    Result<std::string> content = place->read(largest_script);
    if (!content) return;
    const CommandLine inner =
        parse_command_line(depth < deepest_script && content->size() <= largest_script_read ? *content : "");
    const bool is_short = content->size() <= most_text_shown && is_utf8(*content) && !content->contains('\0');
    found.push_back({place->path(), net::sha256(*content), is_short ? *content : ""});
    std::string().swap(*content);
    read_line(inner, directory, depth + 1);
  }

  const permissions::Boundary& boundary_;
  std::size_t tried_ = 0;
};

}  // namespace

std::vector<Script> scripts_run_by(const CommandLine& line, const fs::path& directory,
                                   const permissions::Boundary& boundary) {
  ScriptFinder finder(boundary);
  finder.read_line(line, directory, 0);
  return std::move(finder.found);
}

std::string describe_scripts(const std::vector<Script>& scripts) {
  std::string text;
  for (const Script& script : scripts) {
    std::string quoted;
    for (const std::string_view line : lines(script.text)) quoted += fmt::format("\n#   {}", line);
    text += fmt::format("\n\n# {}, SHA-256 {}", script.path.string(), head(script.digest, 32));
    if (!quoted.empty() && text.size() + quoted.size() <= most_text_shown) text += ", holds:" + quoted;
  }
  return text;
}

}  // namespace crewd::workbench
