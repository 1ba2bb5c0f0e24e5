#include "crewd/terminal/prompt.hpp"

#include <array>
#include <cstdio>

#include <termios.h>
#include <unistd.h>

#include "crewd/base/text.hpp"
#include "crewd/terminal/output.hpp"

namespace crewd::terminal {

std::optional<std::string> ask_user(std::string_view question, Echo echo) {
  termios usual{};
  const bool hides = echo == Echo::off && ::tcgetattr(STDIN_FILENO, &usual) == 0;
  if (hides) {
    termios hidden = usual;
    hidden.c_lflag = (hidden.c_lflag & ~tcflag_t{ECHO}) | ECHONL;
    ::tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
  }
  print(question, Style::strong);
  std::array<char, 4097> line{};  // A terminal holds no longer line.
  const bool answered = std::fgets(line.data(), line.size(), stdin) != nullptr;
  if (hides) ::tcsetattr(STDIN_FILENO, TCSANOW, &usual);
  return answered ? std::optional(std::string(trim(line.data()))) : std::nullopt;
}

bool confirms(std::string_view question) {
  if (!is_interactive()) return false;
  const std::string answer = lower(ask_user(fmt::format("{} [y/N] ", question)).value_or(""));
  return answer == "y" || answer == "yes";
}

}  // namespace crewd::terminal
