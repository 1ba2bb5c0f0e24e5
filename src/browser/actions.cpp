#include "actions.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/net/base64.hpp"
#include "crewd/net/loopback.hpp"
#include "crewd/net/url.hpp"
#include "crewd/tools/web_reach.hpp"

#include "input.hpp"

namespace crewd::browser {
namespace {

constexpr double tallest_screenshot = 8000;
constexpr Duration chooser_opens_within = 3s;
constexpr Duration server_listens_within = 4s;
constexpr Duration between_knocks = 250ms;
constexpr std::string_view nothing_listens = "net::ERR_CONNECTION_REFUSED";

/// Chromium's name for what went wrong, if anything did. The call before may only just have started the server.
Told load(Page& page, std::string url) {
  Clock& clock = page.browser.clock;
  for (const Duration deadline = clock.awake() + server_listens_within;; co_await clock.sleep(between_knocks)) {
    CREWD_CO_TRY(const auto& outcome, co_await page.call("Page.navigate", {{"url", url}}));
    const std::string& error = text_at(outcome, "errorText");
    if (error != nothing_listens || clock.awake() >= deadline) co_return error;
  }
}

Told navigate(Visit& visit, const Json& arguments) {
  CREWD_CO_TRY(const auto& url, url_to_open(arguments));
  CREWD_CO_TRY(const auto& error, co_await load(visit.page, url));
  visit.page.tab->outline.reset();
  // A download leaves the page as it was.
  if (error.empty() || error == "net::ERR_ABORTED") co_return "";
  co_return fail("{} did not load: {}.{}", excerpt(url, 200), error,
                 error == nothing_listens
                     ? " Nothing listens there in your workbench. Start the server with `exec`, or wait for it."
                     : "");
}

Told snapshot(Visit& visit, const Json& arguments) {
  const Part part(arguments);
  const OutlineOptions options{part.needed(), flag_at(arguments, "interactive"), text_at(arguments, "query"),
                               text_at(arguments, "selector")};
  if (!options.interactive && options.query.empty() && options.selector.empty() && part.offset == 0 &&
      !arguments.contains("maxChars")) {
    visit.page.tab->outline.reset();
    co_return co_await what_changed(visit.page);
  }
  CREWD_CO_TRY(const auto& outline, co_await visit.page.outline(options));
  co_return part.of(outline);
}

Told page_text(Visit& visit, const Json& arguments) {
  const Part part(arguments);
  CREWD_CO_TRY(const auto& made, co_await visit.page.run(
                                     "text", {{"selector", text_at(arguments, "selector")}, {"limit", part.needed()}}));
  co_return part.of(text_at(made, "text"));
}

/// Under the first name of its kind that is free in the task's folder.
Told save(Visit& visit, std::string stem, std::string extension, std::string_view base64) {
  const Result<std::string> path = co_await offload([&]() -> Result<std::string> {
    std::error_code ignored;
    std::string name;
    for (int number = 1; name.empty() || fs::exists(visit.boundary.task_folder() / name, ignored); ++number)
      name = fmt::format("{}-{}.{}", stem, number, extension);
    CREWD_TRY(const auto& place, visit.boundary.resolve("$TASK_DIR/" + name, permissions::Access::write));
    CREWD_TRY(place.write(net::from_base64(base64)));
    return "$TASK_DIR/" + name;
  });
  co_return path ? fmt::format("Saved as {}. Name that path in a reply to post it.", *path) : path;
}

Told screenshot(Visit& visit, const Json& arguments) {
  Page& page = visit.page;
  const std::string format = text_at(arguments, "type") == "jpeg" ? "jpeg" : "png";
  const std::string& ref = text_at(arguments, "ref");
  Json wanted{{"format", format}};
  std::string cut;
  if (!ref.empty() || flag_at(arguments, "fullPage")) {
    CREWD_CO_TRY(const Box box, ref.empty() ? Result<Box>() : co_await page.box_of(ref));
    CREWD_CO_TRY(const auto& metrics, co_await page.call("Page.getLayoutMetrics"));
    const auto size = [&](const char* of, const char* key) {
      const Json& number = member(member(metrics, of), key);
      return number.is_number() ? number.get<double>() : 0;
    };
    const Box clip = ref.empty() ? Box{0, 0, size("cssContentSize", "width"), size("cssContentSize", "height")}
                                 : Box{box.x + size("cssLayoutViewport", "pageX"),
                                       box.y + size("cssLayoutViewport", "pageY"), box.width, box.height};
    if (clip.height > tallest_screenshot) cut = fmt::format(" It shows the first {} pixels.", tallest_screenshot);
    wanted["captureBeyondViewport"] = true;
    wanted["clip"] = {{"x", clip.x},
                      {"y", clip.y},
                      {"width", std::clamp(clip.width, 1.0, tallest_screenshot / 2)},
                      {"height", std::clamp(clip.height, 1.0, tallest_screenshot)},
                      {"scale", 1}};
  }
  CREWD_CO_TRY(const auto& taken, co_await page.call("Page.captureScreenshot", std::move(wanted)));
  CREWD_CO_TRY(const auto& saved, co_await save(visit, "screenshot", format, text_at(taken, "data")));
  visit.pictures.push_back({"image/" + format, "screenshot." + format, text_at(taken, "data")});
  co_return saved + cut;
}

Told print_pdf(Visit& visit, const Json& /*arguments*/) {
  CREWD_CO_TRY(const auto& printed, co_await visit.page.call("Page.printToPDF", {{"printBackground", true}}));
  co_return co_await save(visit, "page", "pdf", text_at(printed, "data"));
}

Told upload(Visit& visit, const Json& arguments) {
  Page& page = visit.page;
  std::vector<std::string> paths;
  for (const std::string& written : texts_at(arguments, "paths")) {
    CREWD_CO_TRY(const auto& place, visit.boundary.resolve(written, permissions::Access::read));
    if (std::error_code ignored; !fs::is_regular_file(place.path(), ignored))
      co_return fail("{} is not a file.", place.path().string());
    paths.push_back(page.browser.process->path_inside(place.path()));
  }
  if (paths.empty()) co_return fail("`upload` takes `paths`.");
  if (const std::string& ref = text_at(arguments, arguments.contains("inputRef") ? "inputRef" : "ref"); !ref.empty()) {
    CREWD_CO_TRY(const bool given, co_await page.set_files(ref, paths));
    if (given) co_return "";
    page.tab->file_chooser.reset();
    CREWD_CO_TRY(const Box point, co_await page.aim(ref));
    CREWD_CO_TRY(co_await click_at(page, point));
  }
  if (!co_await page.browser.until(chooser_opens_within, [&] { return page.tab->file_chooser.has_value(); }))
    co_return fail("The page has not asked for a file. Give the `ref` of its file input, or of the button that asks.");
  CREWD_CO_TRY(co_await page.call("DOM.setFileInputFiles",
                                  {{"files", paths}, {"backendNodeId", *std::exchange(page.tab->file_chooser, {})}}));
  co_return "";
}

Told answer_dialog(Visit& visit, const Json& arguments) {
  const bool is_open = !visit.page.tab->dialog.empty();
  visit.page.browser.answer(*visit.page.tab, {flag_at(arguments, "accept", true), text_at(arguments, "promptText")});
  co_return is_open ? "" : "No dialog is open, so that answer is kept for your next act.";
}

Told download(Visit& visit, const Json& arguments) { return find_act("click")->run(visit, arguments); }

/// Settling is what waits.
Told no_act(Visit& /*visit*/, const Json& /*arguments*/) { co_return ""; }

std::string listed(const std::deque<Tab::Line>& lines, bool only_errors, const Json& arguments) {
  std::string text;
  for (const Tab::Line& line : lines) {
    if ((line.is_error || !only_errors) && line.text.contains(text_at(arguments, "query"))) text += line.text + "\n";
  }
  return Part(arguments).of(text);
}

Told show_console(Visit& visit, const Json& arguments) {
  visit.page.tab->unreported_errors = 0;
  co_return listed(visit.page.tab->console,
                   text_at(arguments, "action") == "errors" || text_at(arguments, "level") == "error", arguments);
}

Told show_requests(Visit& visit, const Json& arguments) {
  co_return listed(visit.page.tab->requests, false, arguments);
}

Told close_page(Visit& visit, const Json& /*arguments*/) {
  visit.page.browser.close_tab(*visit.page.tab);
  co_return fmt::format("Closed {}.", visit.page.tab->name);
}

}  // namespace

Result<std::string> url_to_open(const Json& arguments) {
  std::string url(trim(text_at(arguments, arguments.contains("targetUrl") ? "targetUrl" : "url")));
  if (url.empty()) return fail("It takes a `url`.");
  if (url == "about:blank") return url;
  if (url.starts_with("file:") || url.starts_with("data:") || url.find_first_of("/.~$") == 0)
    return fail("Files are not opened. Serve the folder on localhost, with `exec`.");
  if (!url.substr(0, url.find_first_of("?#")).contains("://"))
    url.insert(0, net::is_loopback(net::host_of("http://" + url)) ? "http://" : "https://");
  CREWD_TRY(tools::check_web_url({}, url));
  return url;
}

const Action* find_action(std::string_view name) {
  using enum Action::Effect;
  static constexpr auto actions = std::to_array<Action>({
      {"navigate", navigate, navigates},
      {"open", navigate, navigates},
      {"snapshot", snapshot},
      {"focus", snapshot},
      {"text", page_text},
      {"screenshot", screenshot},
      {"pdf", print_pdf},
      {"upload", upload, acts},
      {"download", download, acts},
      {"waitfordownload", no_act, acts},
      {"dialog", answer_dialog, acts, false},
      {"console", show_console, none, false},
      {"errors", show_console, none, false},
      {"requests", show_requests, none, false},
      {"close", close_page, none, false},
  });
  const auto* found = std::ranges::find(actions, name, &Action::name);
  return found == actions.end() ? find_act(name) : found;
}

}  // namespace crewd::browser
