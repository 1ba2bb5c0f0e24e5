#include "buttons.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

namespace crewd::telegram {
namespace {

constexpr std::size_t most_data_bytes = 64;
constexpr std::string_view stored_mark = "button ";
constexpr Duration button_life = 24h * 365;
/// What a phone shows of a row's labels. They share its width equally.
constexpr std::size_t row_width = 36;

std::string data_of(const chat::Button& button) {
  return button.command.size() <= most_data_bytes ? button.command
                                                  : std::string(stored_mark) + fingerprint(button.command);
}

}  // namespace

Task<Result<>> store_long_commands(platform::State state, std::vector<chat::Button> buttons) {
  std::vector<platform::State::Entry> entries;
  for (const chat::Button& button : buttons) {
    if (button.command.size() > most_data_bytes) entries.push_back({data_of(button), button.command, button_life});
  }
  if (entries.empty()) co_return Result<>();
  co_return co_await state.set(std::move(entries));
}

Json keyboard_of(std::span<const chat::Button> buttons) {
  Json rows = Json::array();
  std::size_t widest = 0;
  for (const chat::Button& button : buttons) {
    const std::size_t width = display_width(button.label) + 2;
    widest = std::max(widest, width);
    if (rows.empty() || widest * (rows.back().size() + 1) > row_width) {
      rows.push_back(Json::array());
      widest = width;
    }
    Json& key = rows.back().emplace_back();
    key["text"] = button.label;
    key["callback_data"] = data_of(button);
  }
  Json markup;
  markup["inline_keyboard"] = std::move(rows);
  return markup;
}

std::string command_of(const platform::State& state, const std::string& data) {
  return data.starts_with(stored_mark) ? state.get(data) : data;
}

}  // namespace crewd::telegram
