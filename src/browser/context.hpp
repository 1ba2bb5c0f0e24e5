// Context: the part of a browser that its tabs share. It is held in memory alone, and its cookies follow a profile.
// Use from the event loop only.
#pragma once

#include "crewd/browser/profile.hpp"

#include "devtools.hpp"

namespace crewd::browser {

class Context {
 public:
  enum class Place { host, workbench };

  Context(DevTools& devtools, fs::path profile, Place place = Place::host)
      : devtools_(devtools), profile_(std::move(profile)), place_(place) {}

  /// The first word with a new browser, so its error is why that did not start.
  Task<Result<>> create(Clock& clock);
  /// Makes the browser's cookies and the profile the same, with the changes of both.
  Task<Result<>> share_cookies();
  /// A call to the browser that names this context.
  Task<Result<Json>> call(std::string method, Json parameters = Json::object());
  [[nodiscard]] bool holds(const Json& target) const { return text_at(target, "browserContextId") == id_; }

 private:
  void set_cookie(const Json& cookie);

  DevTools& devtools_;
  fs::path profile_;
  Place place_;
  std::string id_;
  Cookies shared_;
};

}  // namespace crewd::browser
