#include "command_line.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "crewd/base/text.hpp"

namespace crewd::workbench {
namespace {

constexpr int deepest_substitution = 32;
constexpr std::string_view word_enders = " \t\n;&|()<>";

bool is_name_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

bool starts_with_assignment(std::string_view text) {
  const std::string_view after(std::ranges::find_if_not(text, is_name_character), text.end());
  return after.size() < text.size() && (after.starts_with('=') || after.starts_with("+="));
}

class ShellReader {
 public:
  explicit ShellReader(std::string_view text) : rest_(text) {}

  CommandLine read() && {
    read_list('\0');
    return std::move(line_);
  }

 private:
  struct Document {
    std::string delimiter;
    std::size_t command;
  };

  bool take(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  std::string_view take_count(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void skip_blanks() {
    while (take(" ") || take("\t") || take("\\\n")) {
    }
  }

  void finish(SimpleCommand& command) {
    if (command.words.empty()) return;
    line_.commands.push_back(std::exchange(command, {}));
  }

  /// Reads commands up to `closer`, which is NUL for the end of the text.
  void read_list(char closer) {
    if (++depth_ > deepest_substitution) line_.unread += std::exchange(rest_, {});
    SimpleCommand command;
    for (skip_blanks(); !rest_.empty() && !take({&closer, 1}); skip_blanks()) {
      if (rest_.starts_with('#')) {
        take_count(rest_.find('\n'));
      } else if (!read_redirection(command) && !read_separator(command)) {
        read_argument(command, closer);
      }
    }
    finish(command);
    --depth_;
  }

  bool read_separator(SimpleCommand& command) {
    if (take("&&") || take(";")) {
      finish(command);
    } else if (take("\n")) {
      finish(command);
      read_documents();
    } else if (take("(")) {
      line_.plain = false;
      finish(command);
      read_list(')');
    } else if (take("|") || take("&") || take(")")) {
      line_.plain = false;
      finish(command);
    } else {
      return false;
    }
    return true;
  }

  bool read_redirection(SimpleCommand& command) {
    const std::size_t start = rest_.starts_with("&>") ? 1 : rest_.find_first_not_of("0123456789");
    if (start == std::string_view::npos || (rest_[start] != '<' && rest_[start] != '>')) return false;
    take_count(start);
    const std::string_view sign = take_count(std::min(rest_.find_first_not_of("<>"), std::size_t{3}));
    const bool joins = take("&");
    if (sign == "<<") take("-");
    skip_blanks();
    const ShellWord target = read_word('\0');
    if (sign == "<<") documents_.push_back({target.text, line_.commands.size()});
    if (sign == "<<<") command.documents.push_back(target.text);
    const bool harmless =
        sign == ">" && (joins ? target.text == "1" || target.text == "2" : target.text == "/dev/null");
    if (!harmless) line_.plain = false;
    return true;
  }

  void read_documents() {
    for (const Document& document : std::exchange(documents_, {})) {
      std::string body;
      while (!rest_.empty()) {
        const std::string_view row = take_count(rest_.find('\n'));
        take("\n");
        if (trim(row) == document.delimiter) break;
        body.append(row).append("\n");
      }
      if (document.command < line_.commands.size()) line_.commands[document.command].documents.push_back(body);
    }
  }

  void read_argument(SimpleCommand& command, char closer) {
    const bool assigns = command.words.empty() && starts_with_assignment(rest_);
    ShellWord word = read_word(closer);
    if (!assigns) return command.words.push_back(std::move(word));
    command.has_assignments = true;
    line_.plain = false;
  }

  ShellWord read_word(char closer) {
    ShellWord word;
    const bool from_home = rest_.starts_with("~/");
    while (!rest_.empty() && !word_enders.contains(rest_.front()) && rest_.front() != closer) {
      if (take("'")) {
        word.text += take_count(rest_.find('\''));
        word.literal &= take("'");
      } else if (take("\"")) {
        read_double_quoted(word);
      } else if (take("\\")) {
        if (!take("\n")) word.text += take_count(1);
      } else if (!read_expansion(word)) {
        word.literal &= !std::string_view("*?[{").contains(rest_.front());
        word.text += take_count(1);
      }
    }
    // Quoted, it is a folder named "~", and whoever reads the word would take it for the home folder.
    word.literal &= from_home || !word.text.starts_with("~/");
    line_.plain &= word.literal;
    return word;
  }

  void read_double_quoted(ShellWord& word) {
    while (!rest_.empty() && !rest_.starts_with('"')) {
      if (take("\\\n") || read_expansion(word)) continue;
      if (rest_.size() > 1 && rest_[0] == '\\' && std::string_view("$`\"\\").contains(rest_[1])) take_count(1);
      word.text += take_count(1);
    }
    word.literal &= take("\"");
  }

  bool read_expansion(ShellWord& word) {
    if (take("$(")) {
      read_list(')');
    } else if (take("`")) {
      read_list('`');
    } else if (!take("$")) {
      return false;
    }
    word.text += '$';
    word.literal = false;
    return true;
  }

  std::string_view rest_;
  CommandLine line_;
  std::vector<Document> documents_;
  int depth_ = 0;
};

}  // namespace

CommandLine parse_command_line(std::string_view text) {
  CommandLine line = ShellReader(text).read();
  line.plain &= !text.contains('\0');
  return line;
}

std::string shell_quoted(std::string_view word) {
  const auto is_safe = [](char c) { return is_name_character(c) || std::string_view("-./:@+,").contains(c); };
  if (!word.empty() && std::ranges::all_of(word, is_safe)) return std::string(word);
  return "'" + replace_all(word, "'", "'\\''") + "'";
}

}  // namespace crewd::workbench
