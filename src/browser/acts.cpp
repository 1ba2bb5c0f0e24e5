// The kinds of `act`.
#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"

#include "actions.hpp"
#include "input.hpp"

namespace crewd::browser {
namespace {

constexpr std::size_t most_steps = 50;
constexpr Duration usual_wait = 20s;
constexpr Duration between_looks = 100ms;

Told wordless(Task<Result<>> task) {
  CREWD_CO_TRY(co_await std::move(task));
  co_return "";
}

Click click_of(const Json& arguments) {
  const std::string& button = text_at(arguments, "button");
  return {button.empty() ? "left" : button, flag_at(arguments, "doubleClick") ? 2 : 1,
          texts_at(arguments, "modifiers")};
}

Told click(Visit& visit, const Json& arguments) {
  CREWD_CO_TRY(const Box point, co_await visit.page.aim(text_at(arguments, "ref")));
  co_return co_await wordless(click_at(visit.page, point, click_of(arguments)));
}

Told click_point(Visit& visit, const Json& arguments) {
  const Json &x = member(arguments, "x"), &y = member(arguments, "y");
  if (!x.is_number() || !y.is_number()) co_return fail("clickCoords takes `x` and `y`.");
  co_return co_await wordless(click_at(visit.page, {x.get<double>(), y.get<double>()}, click_of(arguments)));
}

Told hover(Visit& visit, const Json& arguments) {
  CREWD_CO_TRY(const Box point, co_await visit.page.aim(text_at(arguments, "ref")));
  co_return co_await wordless(move_pointer(visit.page, point));
}

Told scroll_to(Visit& visit, const Json& arguments) {
  CREWD_CO_TRY(co_await visit.page.box_of(text_at(arguments, "ref")));
  co_return "";
}

Told drag(Visit& visit, const Json& arguments) {
  return wordless(drag_between(visit.page, text_at(arguments, "startRef"), text_at(arguments, "endRef")));
}

Told press(Visit& visit, const Json& arguments) {
  if (const std::string& ref = text_at(arguments, "ref"); !ref.empty()) {
    CREWD_CO_TRY(co_await visit.page.run_on(ref, "focus"));
  }
  co_return co_await wordless(press_keys(visit.page, text_at(arguments, "key")));
}

Told type_text(Visit& visit, const Json& arguments) {
  if (member(arguments, "text").is_null()) co_return fail("`type` takes `text`.");
  CREWD_CO_TRY(co_await fill_field(visit.page, text_at(arguments, "ref"), member(arguments, "text")));
  if (!flag_at(arguments, "submit")) co_return "";
  co_return co_await wordless(press_keys(visit.page, "Enter"));
}

Told choose(Visit& visit, const Json& arguments) {
  if (member(arguments, "values").is_null()) co_return fail("`select` takes `values`.");
  co_return co_await wordless(fill_field(visit.page, text_at(arguments, "ref"), member(arguments, "values")));
}

Told fill_form(Visit& visit, const Json& arguments) {
  const std::vector<Json>& fields = array_at(arguments, "fields");
  if (fields.empty()) co_return fail("`fill` takes `fields`: [{{ref, value}}].");
  for (const Json& field : fields) {
    const std::string& ref = text_at(field, "ref");
    if (const Result<> filled = co_await fill_field(visit.page, ref, member(field, "value")); !filled)
      co_return fail("It stopped at the field {}. {}", excerpt(ref, 40), filled.error().message);
  }
  co_return "";
}

Told resize(Visit& visit, const Json& arguments) {
  const std::int64_t width = integer_at(arguments, "width");
  const std::int64_t height = integer_at(arguments, "height");
  if (std::min(width, height) < 100 || std::max(width, height) > 4000)
    co_return fail("`resize` takes a `width` and a `height` from 100 to 4000.");
  visit.page.browser.resize(*visit.page.tab, width, height);
  co_return "";
}

Told evaluate(Visit& visit, const Json& arguments) {
  if (!visit.settings.evaluates) co_return fail("browser.evaluateEnabled is off, so no script of yours may run.");
  if (text_at(arguments, "fn").empty()) co_return fail("`evaluate` takes `fn`, such as \"() => document.title\".");
  const Part part(arguments);
  CREWD_CO_TRY(const auto& value,
               co_await visit.page.evaluate(text_at(arguments, "fn"), text_at(arguments, "ref"), part.needed()));
  co_return "Result: " + part.of(value);
}

/// A page that is being replaced cannot be asked, which is no failure.
bool is_true(const Result<Json>& answer) { return answer && *answer == true; }

Task<bool> shows_text(Page& page, std::string text) {
  if (is_true(co_await page.run("shows", text))) co_return true;
  co_return !(co_await page.outline({.limit = 1, .query = text})).value_or("").empty();
}

Task<Result<bool>> wait_is_over(Visit& visit, const Json& arguments) {
  Page& page = visit.page;
  const auto wanted = [&](const char* key) { return !text_at(arguments, key).empty(); };
  if (page.tab->loading && !page.tab->parsed) co_return false;
  if (wanted("url") && !page.tab->url.contains(replace_all(text_at(arguments, "url"), "*", ""))) co_return false;
  if (wanted("text") && !co_await shows_text(page, text_at(arguments, "text"))) co_return false;
  if (wanted("textGone") && co_await shows_text(page, text_at(arguments, "textGone"))) co_return false;
  if (wanted("selector") && !is_true(co_await page.run("matches", text_at(arguments, "selector")))) co_return false;
  if (!wanted("fn")) co_return true;
  CREWD_CO_TRY(const auto& value, co_await evaluate(visit, arguments));
  co_return std::ranges::count(split("false,null,undefined,0,", ','), value.substr(value.find(' ') + 1)) == 0;
}

Told wait_for(Visit& visit, const Json& arguments) {
  Clock& clock = visit.page.browser.clock;
  const auto time_at = [&](const char* key, Duration usual) {
    return std::clamp<Duration>(Duration(integer_at(arguments, key, usual.count())), 0s, longest_wait);
  };
  co_await clock.sleep(time_at("timeMs", 0s));
  const Duration limit = time_at("timeoutMs", usual_wait);
  for (const Duration deadline = clock.awake() + limit;; co_await clock.sleep(between_looks)) {
    CREWD_CO_TRY(const bool over, co_await wait_is_over(visit, arguments));
    if (over) co_return "";
    if (clock.awake() >= deadline) co_return fail("That had not happened after {}.", describe(limit));
  }
}

Told batch(Visit& visit, const Json& arguments) {
  const std::vector<Json>& steps = array_at(arguments, "actions");
  if (steps.empty() || steps.size() > most_steps) co_return fail("`batch` takes 1 to {} `actions`.", most_steps);
  std::string told;
  for (std::size_t done = 0; done < steps.size(); ++done) {
    if (done > 0) co_await visit.page.settle();
    const Action* act = find_act(text_at(steps[done], "kind"));
    const Result<std::string> result =
        act && act->run != batch ? co_await act->run(visit, steps[done]) : fail("It has no such `kind`.");
    if (!result) co_return fail("{}It stopped at step {}. {}", told, done + 1, result.error().message);
    if (!result->empty()) told += *result + "\n";
  }
  co_return told;
}

}  // namespace

const Action* find_act(std::string_view kind) {
  using enum Action::Effect;
  static constexpr auto kinds = std::to_array<Action>({
      {"click", click, acts},
      {"clickCoords", click_point, acts},
      {"hover", hover, acts},
      {"scrollIntoView", scroll_to, acts},
      {"drag", drag, acts},
      {"press", press, acts},
      {"type", type_text, acts},
      {"select", choose, acts},
      {"fill", fill_form, acts},
      {"resize", resize, acts},
      {"evaluate", evaluate, acts},
      {"wait", wait_for, acts},
      {"batch", batch, acts},
  });
  const auto* found = std::ranges::find(kinds, kind, &Action::name);
  return found == kinds.end() ? nullptr : found;
}

}  // namespace crewd::browser
