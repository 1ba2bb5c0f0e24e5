// Page: reading and working one tab, through page.js in each of its frames. A ref such as "e7" names an element of the
// main frame, and "e7e12" one inside the frame "e7". Use from the event loop only.
#pragma once

#include "browser.hpp"

namespace crewd::browser {

struct Frame {
  std::string session;
  std::string id;
};

struct Element {
  Frame frame;
  std::string ref;  ///< Within its frame.
};

/// In the window, in CSS pixels.
struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

struct OutlineOptions {
  std::size_t limit = 0;  ///< It stops soon after this many characters.
  bool interactive = false;
  std::string query;
  std::string selector;
};

class Page {
 public:
  Page(Browser& owner, std::shared_ptr<Tab> shown) : browser(owner), tab(std::move(shown)) {}

  Task<Result<Json>> call(std::string method, Json parameters = Json::object());
  /// A function of page.js in the main frame.
  Task<Result<Json>> run(std::string function, Json argument = {});
  /// One that takes an element first.
  Task<Result<Json>> run_on(std::string ref, std::string function, Json argument = {});

  /// A line for each heading, control and run of text, those of its frames included.
  Task<Result<std::string>> outline(OutlineOptions options);
  /// Scrolls to the element, waits until a pointer could use it, and gives the point as a box with no size.
  Task<Result<Box>> aim(std::string ref);
  Task<Result<Box>> box_of(std::string ref);
  /// Runs the model's function among the page's own scripts. With no ref, it is given the root element.
  Task<Result<std::string>> evaluate(std::string function, std::string ref, std::size_t limit);
  /// False when the element is no input for files.
  Task<Result<bool>> set_files(std::string ref, std::vector<std::string> paths);
  /// Waits for what an act has set off: a new page, requests, and changes to the document.
  Task<> settle();

  Browser& browser;
  const std::shared_ptr<Tab> tab;

 private:
  [[nodiscard]] Frame main_frame() const { return {tab->session, tab->target}; }
  /// The element, after the frames that hold it.
  Task<Result<std::vector<Element>>> locate(std::string ref);
  /// DevTools' description of the result.
  Task<Result<Json>> run_in(Frame frame, std::string function, Json arguments, bool by_value = true);
  /// DevTools' description of the element.
  Task<Result<Json>> node_of(Element element);
  Task<Result<Frame>> frame_in(Element element);
  Task<Result<Box>> measure(std::string ref, std::string function);
  Task<Result<>> add_outline(std::string& text, Frame frame, Json options, int& frames_left);
  Task<bool> finish_loading();
};

}  // namespace crewd::browser
