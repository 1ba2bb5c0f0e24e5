#include "browser.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

namespace crewd::browser {
namespace {

constexpr std::size_t most_tabs = 8;
constexpr std::size_t most_news = 10;
constexpr Duration closes_within = 1min;
/// No wider than a model is shown a picture, so that a point in a screenshot is that point of the page.
constexpr int window_width = 1200;
constexpr int window_height = 800;

}  // namespace

Task<> Browser::run() {
  DevTools::Pipe pipe{std::bind_front(&workbench::BrowserProcess::read, process.get()),
                      std::bind_front(&Browser::write, this)};
  co_await race(devtools.run(std::move(pipe), std::bind_front(&Browser::follow, this)), until_closed());
}

Task<> Browser::write(std::string bytes) { co_await process->write(bytes); }

/// It is given time to remove its folder.
Task<> Browser::until_closed() {
  while (!closing_) co_await devtools.changed.wait();
  co_await clock.sleep(closes_within);
}

void Browser::close() {
  if (!std::exchange(closing_, true)) devtools.post("", "Browser.close");
  devtools.changed.notify();
}

Task<Result<>> Browser::set_up(fs::path downloads) {
  CREWD_CO_TRY(co_await context.create(clock));
  // Chromium takes a proxy's login in no other way. What it sends for itself has none, and so goes nowhere.
  CREWD_CO_TRY(co_await devtools.call("", "Fetch.enable", {{"handleAuthRequests", true}}));
  CREWD_CO_TRY(co_await devtools.call("", "Target.setAutoAttach",
                                      {{"autoAttach", true},
                                       {"waitForDebuggerOnStart", true},
                                       {"flatten", true},
                                       {"filter", Json::array({{{"type", "page"}}})}}));
  CREWD_CO_TRY(co_await context.call(
      "Browser.setDownloadBehavior",
      {{"behavior", "allow"}, {"downloadPath", process->path_inside(downloads)}, {"eventsEnabled", true}}));
  co_return Result<>();
}

void Browser::follow(const std::string& session, const std::string& method, const Json& event) {
  if (method == "Fetch.requestPaused") {
    devtools.post("", "Fetch.continueRequest", {{"requestId", text_at(event, "requestId")}});
  } else if (method == "Fetch.authRequired") {
    Json answer{{"response", "CancelAuth"}};
    if (text_at(member(event, "authChallenge"), "source") == "Proxy")
      answer = {{"response", "ProvideCredentials"}, {"username", "crewd"}, {"password", process->proxy_password()}};
    devtools.post("", "Fetch.continueWithAuth",
                  {{"requestId", text_at(event, "requestId")}, {"authChallengeResponse", answer}});
  } else if (method == "Target.attachedToTarget") {
    if (text_at(member(event, "targetInfo"), "type") == "page") add_tab(event);
  } else if (method == "Target.detachedFromTarget") {
    frame_sessions_.erase(text_at(event, "targetId"));
    const auto gone = std::ranges::find(tabs_, text_at(event, "sessionId"), &Tab::session);
    if (gone != tabs_.end()) close_tab(**gone, "closed itself");
  } else if (method.starts_with("Browser.download")) {
    follow_download(event);
  } else if (const auto found = std::ranges::find(tabs_, session, &Tab::session); found != tabs_.end()) {
    if (method == "Inspector.targetCrashed") return close_tab(**found, "crashed, and was closed");
    if (method == "Page.javascriptDialogOpening") return follow_dialog(**found, event);
    (*found)->follow(method, event);
  }
}

void Browser::add_tab(const Json& event) {
  const Json& target = member(event, "targetInfo");
  const auto tab = std::make_shared<Tab>(Tab{.name = fmt::format("t{}", ++tabs_opened_),
                                             .target = text_at(target, "targetId"),
                                             .session = text_at(event, "sessionId")});
  // A crash is reported unasked. Inspector.enable would also report one for a tab whose process has yet to start.
  for (const char* domain : {"Page", "Runtime", "Log"}) devtools.post(tab->session, fmt::format("{}.enable", domain));
  // Bodies are never read back, so none is kept.
  devtools.post(tab->session, "Network.enable", {{"maxTotalBufferSize", 0}, {"maxPostDataSize", 1}});
  devtools.post(tab->session, "Page.setInterceptFileChooserDialog", {{"enabled", true}});
  devtools.post(tab->session, "Emulation.setFocusEmulationEnabled", {{"enabled", true}});
  resize(*tab, window_width, window_height);
  devtools.post(tab->session, "Runtime.runIfWaitingForDebugger");
  if (const auto opener = std::ranges::find(tabs_, text_at(target, "openerId"), &Tab::target); opener != tabs_.end()) {
    (*opener)->busy.erase(opening_window);
    tab->busy.insert(tab->target);
    tell(fmt::format("{} opened the tab {}.", (*opener)->name, tab->name));
  }
  if (tabs_.size() == most_tabs) close_tab(*tabs_.front(), fmt::format("was closed, as only {} are kept", most_tabs));
  tabs_.push_back(tab);
}

Task<Result<std::shared_ptr<Tab>>> Browser::open_tab() {
  CREWD_CO_TRY(const auto& made, co_await context.call("Target.createTarget", {{"url", "about:blank"}}));
  // It is attached before that call is answered.
  const auto tab = std::ranges::find(tabs_, text_at(made, "targetId"), &Tab::target);
  if (tab == tabs_.end()) co_return fail("The new tab closed at once.");
  const std::shared_ptr<Tab> opened = *tab;
  // One that is sent to a page while its process is still starting may be reported as crashed.
  CREWD_CO_TRY(co_await devtools.call(opened->session, "Runtime.evaluate", {{"expression", "0"}}));
  co_return opened;
}

void Browser::close_tab(Tab& tab, std::string_view why) {
  if (!why.empty()) tell(fmt::format("The tab {} ({}) {}.", tab.name, excerpt(tab.url, 200), why));
  devtools.post("", "Target.closeTarget", {{"targetId", tab.target}});
  tab.closed = true;
  std::erase_if(tabs_, [gone = &tab](const auto& one) { return one.get() == gone; });
}

void Browser::focus(std::shared_ptr<Tab> tab) {
  if (tab == current()) return;
  devtools.post(tab->session, "Page.bringToFront");
  std::erase(tabs_, tab);
  tabs_.push_back(std::move(tab));
}

void Browser::resize(const Tab& tab, std::int64_t width, std::int64_t height) {
  devtools.post(tab.session, "Emulation.setDeviceMetricsOverride",
                {{"width", width}, {"height", height}, {"deviceScaleFactor", 1}, {"mobile", false}});
}

void Browser::follow_dialog(Tab& tab, const Json& event) {
  const std::string& type = text_at(event, "type");
  tab.dialog = fmt::format("{} {}", type, to_text(excerpt(text_at(event, "message"), 400)));
  const bool has_choice = type == "confirm" || type == "prompt";
  if (has_choice && !next_answer_) return;
  const DialogAnswer given = has_choice ? *std::exchange(next_answer_, {}) : DialogAnswer{};
  if (type != "beforeunload") tell(fmt::format("The {} was {}.", tab.dialog, given.accept ? "accepted" : "dismissed"));
  answer(tab, given);
}

void Browser::answer(Tab& tab, DialogAnswer answer) {
  if (std::exchange(tab.dialog, {}).empty()) {
    next_answer_ = std::move(answer);
  } else {
    devtools.post(tab.session, "Page.handleJavaScriptDialog", {{"accept", answer.accept}, {"promptText", answer.text}});
  }
}

void Browser::follow_download(const Json& event) {
  const std::string& id = text_at(event, "guid");
  const std::string& state = text_at(event, "state");
  if (state.empty()) {
    downloads_[id] = text_at(event, "suggestedFilename");
    for (const auto& tab : tabs_) tab->busy.erase(page_or_download);
  }
  if (!downloads_.contains(id) || (state != "completed" && state != "canceled")) return;
  const std::string& path = text_at(event, "filePath");
  const std::string name = path.empty() ? downloads_[id] : fs::path(path).filename().string();
  tell(state == "completed" ? "Downloaded $TASK_DIR/downloads/" + name
                            : fmt::format("The download of {} failed.", name));
  downloads_.erase(id);
}

Task<std::string> Browser::session_of_frame(std::string frame, std::string parent) {
  if (frame_sessions_.contains(frame)) co_return frame_sessions_[frame];
  const auto attached = co_await devtools.call("", "Target.attachToTarget", {{"targetId", frame}, {"flatten", true}});
  if (!attached) co_return parent;
  co_return frame_sessions_[frame] = text_at(*attached, "sessionId");
}

Task<bool> Browser::until(Duration limit, std::function<bool()> condition) {
  const Duration deadline = clock.awake() + limit;
  while (!condition()) {
    if (devtools.ended() || clock.awake() >= deadline) co_return false;
    co_await devtools.changed.wait_for(clock, deadline - clock.awake());
  }
  co_return true;
}

void Browser::tell(std::string news) {
  if (news_.size() == most_news) news_.erase(news_.begin());
  news_.push_back(std::move(news));
}

}  // namespace crewd::browser
