// What a server leaves in a reply's text when it does not parse its model's template: reasoning, tool calls and
// special tokens. What stands in code or in a quotation is the model's own example, and stays text. All pure.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/model/conversation.hpp"

namespace crewd::model {

struct ParsedText {
  enum class Flaw {
    none,
    /// It is all reasoning that never ends, or it ends in what only looks like a call. `text` is the best guess at an
    /// answer.
    ambiguous,
    unreadable_call,
  };

  std::string text;
  std::vector<ToolCall> calls;
  Flaw flaw = Flaw::none;
};

/// What follows a call is left out: the model has not seen the result yet.
[[nodiscard]] ParsedText parse_markup(std::string_view reply, std::span<const ToolSpec> tools);

/// The text of a reply that is still growing, without an end that may turn out to be markup.
[[nodiscard]] std::string text_so_far(std::string_view reply);

}  // namespace crewd::model
