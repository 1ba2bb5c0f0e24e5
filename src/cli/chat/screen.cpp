#include "screen.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

namespace crewd::cli {

void Screen::message(const Json& event) {
  const std::string& author = text_at(event, "author");
  const std::string& name = text_at(event, "name");
  speak(author == "person" ? "You" : author == "daemon" || name.empty() ? "crewd" : name, text_at(event, "text"));
  draft_.clear();
  end_line();
  for (const Json& button : array_at(event, "buttons")) {
    write(fmt::format("  {}: type {}\n", text_at(button, "label"), text_at(button, "command")), Style::warning);
  }
}

void Screen::preview(const Json& event) {
  if (!for_person_) return;
  const std::string text = (flag_at(event, "continues") ? previewed_ : "") + text_at(event, "text");
  speak(text_at(event, "name"), text);
  draft_ = previewed_ = text;
}

void Screen::speak(const std::string& name, const std::string& text) {
  if (!draft_.empty() && name == speaker_) {
    if (text.starts_with(draft_)) return write(std::string_view(text).substr(draft_.size()));
    if (trim(text) == trim(draft_)) return;
  }
  end_line();
  speaker_ = name;
  if (for_person_) write(fmt::format("\n{}\n", name), Style::strong);
  write(text);
}

void Screen::prompt(std::string_view text) {
  draft_.clear();
  end_line();
  write(fmt::format("\n{}", text), Style::good);
}

void Screen::note(std::string_view text, Style style) {
  draft_.clear();
  end_line();
  write(text, style);
  end_line();
}

void Screen::end_line() {
  if (line_open_) write("\n");
}

void Screen::write(std::string_view text, Style style) {
  if (text.empty()) return;
  output_(text, style);
  line_open_ = !text.ends_with('\n');
}

}  // namespace crewd::cli
