#include "browsers.hpp"

#include <algorithm>

#include "crewd/browser/program.hpp"

namespace crewd::browser {
namespace {

/// Long enough for an owner to see a card.
constexpr Duration idle_kept_for = 30min;
/// Each takes a few hundred MB, so only those that were used last are kept so long.
constexpr std::ptrdiff_t most_kept_idle = 3;
constexpr Duration others_kept_for = 2min;

}  // namespace

Task<Result<std::shared_ptr<Browser>>> Browsers::find(const workbench::BrowserCall& call) {
  const agent::Turn& turn = call.call.turn;
  const auto entry = std::ranges::find_if(entries_, [&](const Entry& one) {
    return one.session == turn.session.key && one.task == turn.task && one.browser->usable();
  });
  if (entry == entries_.end()) co_return nullptr;
  entry->used_at = clock_.awake();
  const std::shared_ptr<Browser> browser = entry->browser;
  CREWD_CO_TRY(const bool stands, co_await browser->process->renew(call));
  if (stands && browser->usable()) co_return browser;
  browser->close();
  co_return nullptr;
}

Task<Result<std::shared_ptr<Browser>>> Browsers::start(const workbench::BrowserCall& call) {
  const agent::Turn& turn = call.call.turn;
  CREWD_CO_TRY(auto process, co_await host_.start(call, launch_script(), launch_arguments(*turn.config, Window::none)));
  const auto browser =
      std::make_shared<Browser>(clock_, std::move(process), profile_of(permissions::AgentScratch(turn)));
  scope_.spawn("browser",
               keep(entries_.insert(entries_.end(), {turn.session.key, turn.task, browser, clock_.awake()})));
  bool ready = false;
  const Finally give_up([&] {
    if (!ready) browser->close();
  });
  CREWD_CO_TRY(co_await browser->set_up(call.boundary.task_folder() / "downloads"));
  ready = true;
  co_return browser;
}

Task<> Browsers::keep(std::list<Entry>::iterator entry) {
  const Finally end([&] { entries_.erase(entry); });
  co_await race(entry->browser->run(), close_when_idle(*entry));
}

Task<> Browsers::close_when_idle(Entry& entry) {
  for (;;) {
    co_await clock_.sleep(others_kept_for / 2);
    if (entry.browser.use_count() > 1) entry.used_at = clock_.awake();
    const auto later = std::ranges::count_if(entries_, [&](const Entry& one) { return one.used_at > entry.used_at; });
    if (clock_.awake() - entry.used_at >= (later < most_kept_idle ? idle_kept_for : others_kept_for))
      entry.browser->close();
  }
}

}  // namespace crewd::browser
