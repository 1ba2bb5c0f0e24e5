#include "crewd/browser/tool.hpp"

#include "crewd/base/text.hpp"
#include "crewd/browser/program.hpp"
#include "crewd/permissions/grants.hpp"
#include "crewd/permissions/policy.hpp"
#include "crewd/tools/web_reach.hpp"

#include "actions.hpp"
#include "browsers.hpp"

namespace crewd::browser {
namespace {

using agent::ToolResult;

constexpr Duration cookies_come_within = 10s;
constexpr std::string_view no_page = "No page is open: the browser closes when it is idle, and with your workbench.";

model::ToolSpec browser_spec() {
  return {
      "browser",
      "Drive Chromium in your sandbox: your servers on localhost (no file: URLs), and public pages. `navigate` returns "
      "a "
      "snapshot whose elements have a `ref`; `act` waits, and returns what changed. Kinds: click{ref} "
      "type{ref,text,submit} "
      "fill{fields:[{ref,value}]} select{ref,values} press{key} hover{ref} scrollIntoView{ref} drag{startRef,endRef} "
      "clickCoords{x,y} resize{width,height} wait{text|textGone|selector|timeMs} evaluate{fn,ref}. `open` makes a new "
      "tab. To send a form or other data to an unlisted host, give `hosts` and a `reason`, which asks an owner.",
      R"({"type":"object","properties":{"action":{"type":"string","enum":["navigate","open","snapshot","act",)"
      R"("screenshot","text","pdf","upload","dialog","console","requests","tabs","focus","close","stop"]},)"
      R"("url":{"type":"string"},"targetId":{"type":"string"},"kind":{"type":"string"},"ref":{"type":"string"},)"
      R"("text":{"type":"string"},"submit":{"type":"boolean"},"key":{"type":"string"},)"
      R"("values":{"type":"array","items":{"type":"string"}},"fields":{"type":"array","items":{"type":"object",)"
      R"("properties":{"ref":{"type":"string"},"value":{"type":"string"}}}},"startRef":{"type":"string"},)"
      R"("endRef":{"type":"string"},"x":{"type":"number"},"y":{"type":"number"},"width":{"type":"integer"},)"
      R"("height":{"type":"integer"},"textGone":{"type":"string"},"timeMs":{"type":"integer"},"fn":{"type":"string"},)"
      R"("selector":{"type":"string"},"query":{"type":"string"},"interactive":{"type":"boolean"},)"
      R"("offset":{"type":"integer"},"fullPage":{"type":"boolean"},"paths":{"type":"array","items":{"type":"string"}},)"
      R"("accept":{"type":"boolean"},"promptText":{"type":"string"},"hosts":{"type":"array","items":{"type":"string"}},)"
      R"("reason":{"type":"string"}},"required":["action"]})"};
}

/// OpenClaw takes an act's arguments flat, or inside `request`. The action of an act becomes its kind.
Json flattened(Json arguments) {
  if (const Json request = member(arguments, "request"); request.is_object()) arguments.update(request);
  const std::string& action = text_at(arguments, "action");
  if (action.empty() || action == "act") arguments["action"] = std::string(text_at(arguments, "kind"));
  return arguments;
}

std::string tabs_of(const Browser& browser) {
  std::string text;
  for (const auto& tab : browser.tabs())
    text += fmt::format("{}: {}{}\n", tab->name, excerpt(tab->url, 300), tab == browser.current() ? " (current)" : "");
  return text.empty() ? "No tab is open." : text;
}

Task<Result<std::shared_ptr<Tab>>> tab_for(Browser& browser, const Action& action, std::string name) {
  const bool navigates = action.effect == Action::Effect::navigates;
  if (action.name == "open" || (navigates && !browser.current())) co_return co_await browser.open_tab();
  if (!browser.current()) co_return fail("No tab is open. Use `navigate`.");
  if (name.empty()) co_return browser.current();
  const auto tab = std::ranges::find(browser.tabs(), name, &Tab::name);
  if (tab == browser.tabs().end()) co_return fail("There is no such `targetId`. The tabs are:\n{}", tabs_of(browser));
  browser.focus(*tab);
  co_return browser.current();
}

/// What a page may have had a hand in is marked as such, and the gateway's own notes follow.
std::string with_news(Browser& browser, const agent::Turn& turn, std::string text) {
  std::vector<std::string> notes;
  for (const std::string& news : browser.take_news()) text += "\n" + news;
  if (const auto tab = browser.current(); tab && browser.usable()) {
    if (!tab->dialog.empty()) {
      text += "\nThe page asks, in a " + tab->dialog;
      notes.emplace_back("The page waits until you answer with `dialog`.");
    }
    if (const int errors = std::exchange(tab->unreported_errors, 0); errors > 0)
      notes.push_back(fmt::format("New errors in `console`: {}.", errors));
  }
  if (const std::string why = browser.devtools.ended() ? browser.process->killed_because() : ""; !why.empty())
    notes.push_back("The browser was killed: " + why + ".");
  workbench::BrowserRefusals refusals = browser.process->take_refusals();
  // The page chooses the hosts' names, and so can spell a sentence with them.
  for (const std::string& fault : refusals.faults) text += "\n" + fault;
  if (!refusals.hosts.empty()) {
    text += fmt::format("\nThe proxy refused what the page sent to {}.", to_text(refusals.hosts));
    if (permissions::autonomy_of(turn).level >= 3)
      notes.emplace_back("If the work needs a refused host, repeat the call with it in `hosts` and a `reason`.");
  }
  text = tools::mark_untrusted(trim(text));
  for (const std::string& note : notes) text += "\n[" + note + "]";
  return text;
}

Task<> share_cookies(Browser& browser) {
  const auto shared = co_await within(browser.clock, cookies_come_within, browser.context.share_cookies());
  if (shared && !*shared && browser.usable()) browser.tell("Cookies are not being kept: " + shared->error().message);
}

class BrowserTool final : public agent::Tool {
 public:
  explicit BrowserTool(const Needs& needs) : needs_(needs), browsers_(needs.scope, needs.clock, needs.host) {}

  [[nodiscard]] const model::ToolSpec& spec() const override { return spec_; }
  [[nodiscard]] bool polls(const Json& arguments) const override { return text_at(arguments, "kind") == "wait"; }

  /// A program that is named may be on another machine than this.
  [[nodiscard]] bool offered(const agent::Turn& turn) const override {
    const config::Browser& settings = turn.config->web_tools->browser;
    if (!settings.enabled || !settings.program.empty()) return settings.enabled;
    if (looked_for_.lock() != turn.config) found_ = !find_browser(*turn.config).empty();
    looked_for_ = turn.config;
    return found_;
  }

  Task<ToolResult> run(const agent::Call& call) override {
    const agent::Turn& turn = call.turn;
    if (tools::holds_known_secret(to_text(call.arguments)))
      co_return ToolResult::error("The call holds one of the gateway's secrets, which the browser is never given.");
    const permissions::Boundary boundary = needs_.ladder.boundaries().of(turn);
    const bool reads = turn.config->web_tools->fetch.enabled && permissions::may_use(needs_.db, turn, "web_fetch");
    const workbench::BrowserCall scope{call, boundary, reads};
    // It is mounted only if it is there, and the workbench must be the one that commands get.
    std::ignore = make_private_folder(boundary.task_folder());
    const Json arguments = flattened(call.arguments);
    Result<ToolResult> result = co_await run_or_ask(scope, arguments);
    co_return result ? std::move(*result) : ToolResult::error(result.error().message);
  }

 private:
  Task<Result<ToolResult>> run_or_ask(const workbench::BrowserCall& scope, const Json& arguments) {
    const std::string& name = text_at(arguments, "action");
    const Action* action = find_action(name);
    const bool on_browser = name == "tabs" || name == "status" || name == "start" || name == "stop";
    if (!action && !on_browser) co_return fail("The browser has no action or kind \"{}\".", excerpt(name, 40));
    CREWD_CO_TRY(std::shared_ptr<Browser> browser, co_await browsers_.find(scope));

    const auto tab = browser ? browser->current() : nullptr;
    const bool navigates = action && action->effect == Action::Effect::navigates;
    CREWD_CO_TRY(const std::string place,
                 navigates ? url_to_open(arguments) : Result<std::string>(tab ? tab->url : ""));
    CREWD_CO_TRY(auto card, co_await needs_.host.request_for(scope, fmt::format("browser {} at {}", name, place)));
    if (card) {
      // Approval adds the grants, so the call that is then run lacks none.
      auto held = co_await needs_.ladder.approvals().clear(scope.call, std::move(*card));
      co_return held ? std::move(*held) : ToolResult::error("The grant has been revoked.");
    }

    if (!browser && (navigates || name == "start")) {
      CREWD_CO_TRY(browser, co_await browsers_.start(scope));
    }
    if (!browser) co_return ToolResult{.text = fmt::format("{} Use `navigate`.", no_page), .is_error = !on_browser};
    if (action) co_return co_await act(*browser, *action, scope, arguments);
    if (name != "stop") co_return ToolResult{with_news(*browser, scope.call.turn, tabs_of(*browser))};
    co_await share_cookies(*browser);
    browser->close();
    co_return ToolResult{"The browser is closed."};
  }

  Task<Result<ToolResult>> act(Browser& browser, const Action& action, const workbench::BrowserCall& scope,
                               const Json& arguments) {
    const agent::Turn& turn = scope.call.turn;
    ToolResult result;
    co_await share_cookies(browser);
    const auto tab =
        co_await within(needs_.clock, longest_wait, tab_for(browser, action, text_at(arguments, "targetId")));
    Result<std::string> told = tab && !*tab ? std::unexpected(tab->error()) : fail("The browser does not answer.");
    if (tab && *tab) {
      Visit visit{{browser, **tab}, turn.config->web_tools->browser, scope.boundary, result.media};
      told = co_await perform(action, visit, arguments);
    }
    co_await share_cookies(browser);
    // If that fails the workbench has ended, which the notes say.
    std::ignore = co_await browser.process->exchange_files();
    result.is_error = !told;
    result.text = with_news(browser, turn, told ? *told : told.error().message);
    if (!tab) browser.close();
    co_await needs_.senses.fit_pictures(turn, result);
    co_return result;
  }

  Needs needs_;
  Browsers browsers_;
  model::ToolSpec spec_ = browser_spec();
  mutable std::weak_ptr<const config::Snapshot> looked_for_;
  mutable bool found_ = false;
};

}  // namespace

std::shared_ptr<agent::Tool> make_tool(const Needs& needs) { return std::make_shared<BrowserTool>(needs); }

}  // namespace crewd::browser
