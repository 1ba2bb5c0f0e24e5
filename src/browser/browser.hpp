// Browser: one running Chromium, with its tabs, dialogs and downloads. Use from the event loop only.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "crewd/workbench/browser_host.hpp"

#include "context.hpp"
#include "tab.hpp"

namespace crewd::browser {

struct DialogAnswer {
  bool accept = true;
  std::string text;
};

class Browser {
 public:
  Browser(Clock& timer, std::unique_ptr<workbench::BrowserProcess> started, fs::path profile)
      : clock(timer), process(std::move(started)), context(devtools, std::move(profile), Context::Place::workbench) {}

  /// Returns when the browser has ended, or has been closed.
  Task<> run();
  Task<Result<>> set_up(fs::path downloads);
  void close();
  [[nodiscard]] bool usable() const { return !closing_ && !devtools.ended(); }

  /// It becomes the current one.
  Task<Result<std::shared_ptr<Tab>>> open_tab();
  /// `why` is for the model, unless it is empty.
  void close_tab(Tab& tab, std::string_view why = {});
  void focus(std::shared_ptr<Tab> tab);
  /// The one that was focused or opened last; null for none.
  [[nodiscard]] std::shared_ptr<Tab> current() const { return tabs_.empty() ? nullptr : tabs_.back(); }
  [[nodiscard]] const std::vector<std::shared_ptr<Tab>>& tabs() const { return tabs_; }
  void resize(const Tab& tab, std::int64_t width, std::int64_t height);
  /// Answers the tab's dialog. If it has none, then the next that opens.
  void answer(Tab& tab, DialogAnswer answer);
  void forget_answer() { next_answer_.reset(); }
  /// The session that speaks for a frame inside that of `parent`: its own if it is in another process.
  Task<std::string> session_of_frame(std::string frame, std::string parent);
  [[nodiscard]] bool downloading() const { return !downloads_.empty(); }

  /// False when the time ran out first, or the browser ended.
  Task<bool> until(Duration limit, std::function<bool()> condition);
  /// For the model's next result. It may hold a page's words.
  void tell(std::string news);
  [[nodiscard]] std::vector<std::string> take_news() { return std::exchange(news_, {}); }

  Clock& clock;
  const std::unique_ptr<workbench::BrowserProcess> process;
  DevTools devtools;
  Context context;
  /// No number is used twice, so that a ref from an earlier page names nothing on this one.
  std::int64_t next_ref = 1;

 private:
  void follow(const std::string& session, const std::string& method, const Json& event);
  void add_tab(const Json& event);
  void follow_dialog(Tab& tab, const Json& event);
  void follow_download(const Json& event);
  Task<> write(std::string bytes);
  Task<> until_closed();

  std::vector<std::shared_ptr<Tab>> tabs_;
  std::map<std::string, std::string> frame_sessions_;
  std::map<std::string, std::string> downloads_;  ///< Names, by id.
  std::optional<DialogAnswer> next_answer_;
  std::vector<std::string> news_;
  int tabs_opened_ = 0;
  bool closing_ = false;
};

}  // namespace crewd::browser
