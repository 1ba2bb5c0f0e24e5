// What the model can ask of a page. Each action gives the text for the model, which may hold the page's words.
// Use from the event loop only.
#pragma once

#include "crewd/config/web_tools.hpp"

#include "page.hpp"

namespace crewd::browser {

/// One call, on one tab.
struct Visit {
  Page page;
  const config::Browser& settings;
  const permissions::Boundary& boundary;
  std::vector<model::Media>& pictures;
};

using Told = Task<Result<std::string>>;

inline constexpr Duration longest_wait = 2min;

struct Action {
  enum class Effect {
    none,
    acts,       ///< The page is then left to settle, and the model is shown what has changed.
    navigates,  ///< The same, and it opens a tab if there is none.
  };
  std::string_view name;
  Told (*run)(Visit& visit, const Json& arguments);
  Effect effect = Effect::none;
  bool asks_page = true;  ///< It cannot, while a dialog is open.
};

/// Null for none. The kinds of `act` are actions too.
[[nodiscard]] const Action* find_action(std::string_view name);
[[nodiscard]] const Action* find_act(std::string_view kind);

/// Where a call that navigates asks to go, in full, if the browser may go there.
[[nodiscard]] Result<std::string> url_to_open(const Json& arguments);

/// Runs it to its end, or until a dialog, a crash or the time limit cuts it short.
Told perform(const Action& action, Visit& visit, const Json& arguments);

/// Which part of a long text a call asks for.
struct Part {
  explicit Part(const Json& arguments);
  /// Enough of the text to tell whether there is more.
  [[nodiscard]] std::size_t needed() const { return offset + size + 1; }
  [[nodiscard]] std::string of(std::string_view text) const;

  std::size_t offset;
  std::size_t size;
};

/// The snapshot of a new page, or the lines that have come and gone since the model last saw this one.
Told what_changed(Page& page);

/// "t1: Title <url>"
Task<std::string> heading_of(Page& page);

}  // namespace crewd::browser
