// Tab: what is known of one page, from its events. It does no I/O.
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <string>

#include "crewd/base/json.hpp"

namespace crewd::browser {

struct Tab {
  struct Line {
    std::string text;
    bool is_error = false;
    std::string request;
  };

  /// Takes in an event of its session.
  void follow(const std::string& method, const Json& event);
  [[nodiscard]] bool at_rest() const { return !loading && busy.empty(); }

  std::string name;    ///< "t1", for the model.
  std::string target;  ///< Also the id of its main frame.
  std::string session;
  std::string url = "about:blank";
  std::int64_t status = 0;  ///< That of its document's response.
  std::int64_t coming_status = 0;
  bool loading = false;
  bool parsed = true;  ///< Its document is all there, if not its pictures.
  bool closed = false;
  /// What has begun since the model last acted, and may yet change the page: requests, frames and windows.
  std::set<std::string> busy;
  std::string dialog;                        ///< The question that it is waiting on.
  std::optional<std::int64_t> file_chooser;  ///< The node of the input that has asked for files.

  /// The latest of its document's.
  std::deque<Line> console;
  std::deque<Line> requests;
  int unreported_errors = 0;
  /// As the model last saw it. Absent for a new document.
  std::optional<std::string> outline;

 private:
  void follow_page(const std::string& method, const Json& event);
  void follow_network(const std::string& method, const Json& event);
  void log(std::string_view level, std::string_view text);
};

/// In Tab::busy, from window.open() until the new tab is there.
inline constexpr const char* opening_window = "window";
/// In Tab::busy, from a response until it is known which of the two that is.
inline constexpr const char* page_or_download = "response";

}  // namespace crewd::browser
