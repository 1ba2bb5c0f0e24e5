// Seeing an action through, whatever the page does meanwhile.
#include "crewd/base/text.hpp"

#include "actions.hpp"

namespace crewd::browser {
namespace {

constexpr Duration usual_limit = 45s;
constexpr Duration stuck_after = 3s;

Duration limit_for(const Action& action, const Json& arguments) {
  if (action.name == "wait" || action.name == "batch") return 2 * longest_wait + usual_limit;
  return std::clamp<Duration>(Duration(integer_at(arguments, "timeoutMs", usual_limit.count())), 1s, longest_wait);
}

Task<> until_interrupted(Page& page, Duration limit) {
  co_await page.browser.until(limit, [&] { return page.tab->closed || !page.tab->dialog.empty(); });
}

/// A tab that is stuck in a script of its own would answer no later call either.
Told give_up(Page& page, Duration limit) {
  page.browser.devtools.post(page.tab->session, "Page.stopLoading");
  if (!co_await within(page.browser.clock, stuck_after, page.call("Runtime.evaluate", {{"expression", "0"}})))
    page.browser.close_tab(*page.tab, "no longer answered, and was closed");
  co_return fail("It had not finished after {}, and was stopped.", describe(limit));
}

/// Empty text when a dialog, or the tab's end, came first.
Told unless_interrupted(Page& page, Duration limit, Told task) {
  std::optional<Result<std::string>> result;
  co_await race(store_in(result, std::move(task)), until_interrupted(page, limit));
  if (page.browser.devtools.ended()) co_return fail("The browser has ended.");
  if (page.tab->closed || !page.tab->dialog.empty()) co_return result.value_or("").value_or("");
  co_return result ? std::move(*result) : co_await give_up(page, limit);
}

Told headed(Page& page, Told body) {
  const Result<std::string> text = co_await std::move(body);
  co_return text ? co_await heading_of(page) + "\n" + *text : text;
}

/// Empty text when another tab has come to the front.
Told once_settled(Page& page) {
  Result<std::string> changes;
  // A page may replace itself just as it is being read.
  for (int attempt = 0; attempt < 2; ++attempt) {
    co_await page.settle();
    if (page.tab != page.browser.current()) co_return "";
    changes = co_await headed(page, what_changed(page));
    if (changes) break;
  }
  co_return changes;
}

/// The act has been done, so nothing here is its failure.
Task<std::string> aftermath(Page page) {
  const Result<std::string> shown = co_await unless_interrupted(page, longest_wait, once_settled(page));
  co_return shown ? *shown : "Done, but the page could not be read afterwards. " + shown.error().message;
}

}  // namespace

Told perform(const Action& action, Visit& visit, const Json& arguments) {
  Page& page = visit.page;
  if (action.asks_page && !page.tab->dialog.empty()) co_return fail("Nothing was done.");
  page.tab->busy.clear();
  const bool only_looks = action.effect == Action::Effect::none;
  // An answer that was given ahead is for this act, and must not agree to whatever a later page asks.
  const Finally forget([&] {
    if (action.asks_page && !only_looks) page.browser.forget_answer();
  });
  const Duration limit = limit_for(action, arguments);
  Told run = action.run(visit, arguments);
  if (only_looks && !action.asks_page) co_return co_await std::move(run);
  if (only_looks) co_return co_await unless_interrupted(page, limit, headed(page, std::move(run)));
  CREWD_CO_TRY(std::string told,
               co_await (action.asks_page ? unless_interrupted(page, limit, std::move(run)) : std::move(run)));
  told += "\n" + co_await aftermath(page);
  // The act may have opened a tab, or closed this one.
  if (const auto front = page.browser.current(); front && front != page.tab)
    told += co_await aftermath({page.browser, front});
  co_return told;
}

}  // namespace crewd::browser
