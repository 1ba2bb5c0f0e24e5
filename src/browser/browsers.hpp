// The running browsers: one for each session's workbench that has asked for one. Use from the event loop only.
#pragma once

#include <list>

#include "browser.hpp"

namespace crewd::browser {

class Browsers {
 public:
  Browsers(Scope& scope, Clock& clock, workbench::BrowserHost& host) : scope_(scope), clock_(clock), host_(host) {}

  /// The turn's, ready for this call; null when it has none. One that is held is not closed as idle.
  Task<Result<std::shared_ptr<Browser>>> find(const workbench::BrowserCall& call);
  Task<Result<std::shared_ptr<Browser>>> start(const workbench::BrowserCall& call);

 private:
  struct Entry {
    std::string session;
    std::string task;
    std::shared_ptr<Browser> browser;
    Duration used_at{};
  };

  Task<> keep(std::list<Entry>::iterator entry);
  Task<> close_when_idle(Entry& entry);

  Scope& scope_;
  Clock& clock_;
  workbench::BrowserHost& host_;
  std::list<Entry> entries_;
};

}  // namespace crewd::browser
