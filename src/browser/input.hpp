// The pointer and the keyboard. Their events are those of a person's, so a page cannot tell them from real ones.
// Use from the event loop only.
#pragma once

#include "page.hpp"

namespace crewd::browser {

struct Click {
  std::string button = "left";
  int count = 1;
  std::vector<std::string> modifiers;  ///< Such as "Shift".
};

Task<Result<>> move_pointer(Page& page, Box to);
Task<Result<>> click_at(Page& page, Box point, Click click = {});
Task<Result<>> drag_between(Page& page, std::string from_ref, std::string to_ref);
/// "Enter", "a" or "Control+Shift+ArrowLeft".
Task<Result<>> press_keys(Page& page, std::string keys);
/// Gives a field of any kind its value: text, a choice or several, or whether it is ticked.
Task<Result<>> fill_field(Page& page, std::string ref, Json value);

}  // namespace crewd::browser
