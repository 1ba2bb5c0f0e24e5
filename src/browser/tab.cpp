#include "tab.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

namespace crewd::browser {
namespace {

constexpr std::size_t most_lines = 100;
constexpr std::size_t longest_line = 400;
constexpr std::size_t most_busy = 1000;

void keep(std::deque<Tab::Line>& lines, Tab::Line line) {
  if (lines.size() == most_lines) lines.pop_front();
  lines.push_back(std::move(line));
}

/// A value that a page has logged, from DevTools' description of it.
std::string logged_value(const Json& object) {
  const Json& value = member(object, "value");
  if (object.contains("value")) return value.is_string() ? text_at(object, "value") : to_text(value);
  std::vector<std::string> fields;
  for (const Json& field : array_at(member(object, "preview"), "properties"))
    fields.push_back(text_at(field, "name") + ": " + text_at(field, "value"));
  if (!fields.empty() && text_at(object, "subtype") != "error") return "{" + join(fields, ", ") + "}";
  return text_at(object, object.contains("description") ? "description" : "type");
}

}  // namespace

void Tab::follow(const std::string& method, const Json& event) {
  if (method.starts_with("Page.")) return follow_page(method, event);
  if (method.starts_with("Network.")) return follow_network(method, event);
  if (method == "Runtime.consoleAPICalled") {
    std::vector<std::string> values;
    for (const Json& value : array_at(event, "args")) values.push_back(logged_value(value));
    log(text_at(event, "type"), join(values, " "));
  } else if (method == "Runtime.exceptionThrown") {
    const Json& details = member(event, "exceptionDetails");
    log("error", text_at(details, "text") + " " + logged_value(member(details, "exception")));
  } else if (method == "Log.entryAdded") {
    const Json& entry = member(event, "entry");
    if (!text_at(entry, "url").ends_with("/favicon.ico"))
      log(text_at(entry, "level"), text_at(entry, "text") + " " + text_at(entry, "url"));
  }
}

void Tab::follow_page(const std::string& method, const Json& event) {
  const std::string& frame = text_at(event, "frameId");
  const bool is_main = frame == target;
  if (method == "Page.frameRequestedNavigation" && text_at(event, "disposition") == "currentTab") {
    busy.insert(frame);
  } else if (method == "Page.frameStartedLoading") {
    busy.insert(frame);
    if (is_main) loading = true, parsed = false;
  } else if (method == "Page.frameStoppedLoading" || method == "Page.frameDetached") {
    busy.erase(frame);
    if (is_main) loading = false, parsed = true;
  } else if (method == "Page.domContentEventFired") {
    parsed = true;
  } else if (method == "Page.frameNavigated" && text_at(member(event, "frame"), "id") == target) {
    const Json& shown = member(event, "frame");
    url = text_at(shown, shown.contains("unreachableUrl") ? "unreachableUrl" : "url");
    status = std::exchange(coming_status, 0);
    busy.clear();
    console.clear();
    unreported_errors = 0;
    outline.reset();
    file_chooser.reset();
  } else if (method == "Page.navigatedWithinDocument") {
    busy.erase(frame);
    if (is_main) url = text_at(event, "url");
  } else if (method == "Page.windowOpen") {
    busy.insert(opening_window);
  } else if (method == "Page.fileChooserOpened") {
    file_chooser = integer_at(event, "backendNodeId");
  } else if (method == "Page.javascriptDialogClosed") {
    dialog.clear();
  }
}

void Tab::follow_network(const std::string& method, const Json& event) {
  const std::string& id = text_at(event, "requestId");
  const std::string& type = text_at(event, "type");
  const auto line =
      std::find_if(requests.rbegin(), requests.rend(), [&](const Line& one) { return one.request == id; });
  const auto conclude = [&](std::string_view outcome, bool failed) {
    if (line != requests.rend()) *line = {fmt::format("{} -> {}", line->text, outcome), failed};
  };
  if (method == "Network.requestWillBeSent") {
    const Json& request = member(event, "request");
    if (text_at(request, "url").starts_with("data:")) return;
    conclude("redirected", false);
    keep(requests, {text_at(request, "method") + " " + excerpt(text_at(request, "url"), longest_line), false, id});
    if ((type == "XHR" || type == "Fetch" || type == "Script") && busy.size() < most_busy) busy.insert(id);
  } else if (method == "Network.responseReceived") {
    const std::int64_t code = integer_at(member(event, "response"), "status");
    conclude(std::to_string(code), code >= 400);
    if (type != "Document" || text_at(event, "frameId") != target) return;
    coming_status = code;
    if (code == 200) busy.insert(page_or_download);
  } else if (method == "Network.loadingFailed") {
    conclude(text_at(event, "errorText"), true);
    busy.erase(id);
  } else if (method == "Network.loadingFinished") {
    busy.erase(id);
  }
}

void Tab::log(std::string_view level, std::string_view text) {
  const bool is_error = level == "error" || level == "assert";
  unreported_errors += is_error ? 1 : 0;
  keep(console, {fmt::format("{}: {}", level, excerpt(text, longest_line)), is_error});
}

}  // namespace crewd::browser
