#include "input.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"

namespace crewd::browser {
namespace {

struct Key {
  std::string name;
  std::string code;
  int number = 0;  ///< Windows' virtual key, which is what keyCode holds.
  std::string text;
};

constexpr auto named_keys = std::to_array<std::pair<std::string_view, int>>({
    {"Backspace", 8},
    {"Tab", 9},
    {"Enter", 13},
    {"Escape", 27},
    {"Space", 32},
    {"PageUp", 33},
    {"PageDown", 34},
    {"End", 35},
    {"Home", 36},
    {"ArrowLeft", 37},
    {"ArrowUp", 38},
    {"ArrowRight", 39},
    {"ArrowDown", 40},
    {"Insert", 45},
    {"Delete", 46},
});
constexpr int shift_bit = 8;
constexpr auto modifier_bits = std::to_array<std::pair<std::string_view, int>>(
    {{"alt", 1}, {"control", 2}, {"ctrl", 2}, {"controlormeta", 2}, {"meta", 4}, {"shift", shift_bit}});

Result<int> modifiers_of(const auto& names) {
  int bits = 0;
  for (const auto& name : names) {
    const auto* found = std::ranges::find(modifier_bits, lower(name), [](const auto& row) { return row.first; });
    if (found == modifier_bits.end()) return fail("\"{}\" is not Alt, Control, Meta or Shift.", excerpt(name, 40));
    bits |= found->second;
  }
  return bits;
}

Result<Key> key_named(const std::string& name) {
  for (const auto& [known, number] : named_keys) {
    if (!equal_ignoring_case(known, name == " " ? "Space" : name)) continue;
    if (known == "Space") return Key{" ", "Space", number, " "};
    return Key{std::string(known), std::string(known), number, known == "Enter" ? "\r" : ""};
  }
  if (const auto number = name.starts_with('F') ? to_integer(name.substr(1)) : std::nullopt; number > 0 && number <= 12)
    return Key{name, name, 111 + static_cast<int>(*number)};
  if (std::ranges::count_if(name, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }) != 1)
    return fail(R"(`key` takes one key, such as "Enter", "ArrowDown" or "Control+a". `type` enters text.)");
  const char capital = upper(name).front();
  if (capital >= 'A' && capital <= 'Z') return Key{name, fmt::format("Key{}", capital), capital, name};
  if (capital >= '0' && capital <= '9') return Key{name, "Digit" + name, capital, name};
  return Key{name, "", 0, name};
}

Task<Result<>> pointer_event(Page& page, const char* type, Box at, Json more = Json::object()) {
  more.update({{"type", type}, {"x", at.x}, {"y", at.y}});
  CREWD_CO_TRY(co_await page.call("Input.dispatchMouseEvent", std::move(more)));
  co_return Result<>();
}

}  // namespace

Task<Result<>> move_pointer(Page& page, Box to) { return pointer_event(page, "mouseMoved", to); }

Task<Result<>> click_at(Page& page, Box point, Click click) {
  CREWD_CO_TRY(const int modifiers, modifiers_of(click.modifiers));
  CREWD_CO_TRY(co_await move_pointer(page, point));
  for (int count = 1; count <= click.count; ++count) {
    const Json button{{"button", click.button}, {"clickCount", count}, {"modifiers", modifiers}};
    CREWD_CO_TRY(co_await pointer_event(page, "mousePressed", point, button));
    CREWD_CO_TRY(co_await pointer_event(page, "mouseReleased", point, button));
  }
  co_return Result<>();
}

Task<Result<>> drag_between(Page& page, std::string from_ref, std::string to_ref) {
  const Json held{{"button", "left"}, {"buttons", 1}, {"clickCount", 1}};
  CREWD_CO_TRY(co_await page.box_of(to_ref));
  CREWD_CO_TRY(const Box from, co_await page.aim(from_ref));
  CREWD_CO_TRY(co_await move_pointer(page, from));
  CREWD_CO_TRY(co_await pointer_event(page, "mousePressed", from, held));
  // A drag begins once the pointer has moved a little, and a place takes a drop once it has been moved over.
  CREWD_CO_TRY(co_await pointer_event(page, "mouseMoved", {from.x + 6, from.y + 6}, held));
  const Box place = (co_await page.box_of(to_ref)).value_or(from);
  const Box to{place.x + place.width / 2, place.y + place.height / 2};
  for (const char* type : {"mouseMoved", "mouseMoved", "mouseReleased"}) {
    CREWD_CO_TRY(co_await pointer_event(page, type, to, held));
  }
  co_return Result<>();
}

Task<Result<>> press_keys(Page& page, std::string keys) {
  // The last character belongs to the key, which may be "+".
  const std::size_t plus = keys.size() < 2 ? std::string::npos : keys.rfind('+', keys.size() - 2);
  const std::string held = plus == std::string::npos ? "" : keys.substr(0, plus);
  CREWD_CO_TRY(const int modifiers, held.empty() ? Result<int>(0) : modifiers_of(split(held, '+')));
  CREWD_CO_TRY(const Key key, key_named(keys.substr(plus + 1)));
  Json event{{"key", key.name}, {"code", key.code}, {"windowsVirtualKeyCode", key.number}, {"modifiers", modifiers}};
  const bool types = !key.text.empty() && (modifiers & ~shift_bit) == 0;
  event.update({{"type", types ? "keyDown" : "rawKeyDown"}, {"text", types ? key.text : ""}});
  CREWD_CO_TRY(co_await page.call("Input.dispatchKeyEvent", event));
  event.update({{"type", "keyUp"}, {"text", ""}});
  CREWD_CO_TRY(co_await page.call("Input.dispatchKeyEvent", event));
  co_return Result<>();
}

Task<Result<>> fill_field(Page& page, std::string ref, Json value) {
  CREWD_CO_TRY(const auto& left, co_await page.run_on(ref, "fill", std::move(value)));
  if (flag_at(left, "click")) {
    CREWD_CO_TRY(const Box point, co_await page.aim(ref));
    co_return co_await click_at(page, point);
  }
  if (!left.contains("type")) co_return Result<>();
  if (text_at(left, "type").empty()) co_return co_await press_keys(page, "Delete");
  CREWD_CO_TRY(co_await page.call("Input.insertText", {{"text", text_at(left, "type")}}));
  co_return Result<>();
}

}  // namespace crewd::browser
