// How a thread's events look in the terminal. Pure: events in, text out.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "crewd/base/json.hpp"
#include "crewd/terminal/output.hpp"

namespace crewd::cli {

class Screen {
 public:
  using Output = std::function<void(std::string_view, Style)>;

  /// Without `for_person`, only the finished texts are printed, as a script would want them.
  Screen(bool for_person, Output output) : for_person_(for_person), output_(std::move(output)) {}

  void message(const Json& event);
  void preview(const Json& event);
  void prompt(std::string_view text);
  /// The chat's own words, on a line of their own.
  void note(std::string_view text, Style style = Style::faint);
  /// The user pressed Enter, which has moved the cursor to a new line.
  void line_entered() { line_open_ = false; }
  void end_line();

 private:
  void write(std::string_view text, Style style = Style::plain);
  void speak(const std::string& name, const std::string& text);

  bool for_person_;
  Output output_;
  bool line_open_ = false;
  std::string previewed_;
  /// The preview on show, which a longer one or the finished text carries on from.
  std::string speaker_;
  std::string draft_;
};

}  // namespace crewd::cli
