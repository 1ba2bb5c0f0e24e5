#include "crewd/platform/emoji.hpp"

#include <algorithm>
#include <utility>

#include "crewd/base/text.hpp"

namespace crewd::platform {
namespace {

constexpr std::pair<std::string_view, std::string_view> emoji_names[] = {{"👀", "eyes"},
                                                                         {"🤖", "robot_face"},
                                                                         {"🦞", "lobster"},
                                                                         {"🧠", "brain"},
                                                                         {"🛠", "hammer_and_wrench"},
                                                                         {"🔧", "wrench"},
                                                                         {"🔨", "hammer"},
                                                                         {"⚙", "gear"},
                                                                         {"🧰", "toolbox"},
                                                                         {"🏗", "building_construction"},
                                                                         {"👷", "construction_worker"},
                                                                         {"💻", "computer"},
                                                                         {"🖥", "desktop_computer"},
                                                                         {"🎯", "dart"},
                                                                         {"🧭", "compass"},
                                                                         {"📊", "bar_chart"},
                                                                         {"📈", "chart_with_upwards_trend"},
                                                                         {"💰", "moneybag"},
                                                                         {"💼", "briefcase"},
                                                                         {"📚", "books"},
                                                                         {"📖", "book"},
                                                                         {"📝", "memo"},
                                                                         {"📋", "clipboard"},
                                                                         {"📌", "pushpin"},
                                                                         {"📦", "package"},
                                                                         {"📣", "mega"},
                                                                         {"📅", "date"},
                                                                         {"🗂", "card_index_dividers"},
                                                                         {"🔍", "mag"},
                                                                         {"🔎", "mag_right"},
                                                                         {"🔬", "microscope"},
                                                                         {"🔭", "telescope"},
                                                                         {"🧪", "test_tube"},
                                                                         {"🛡", "shield"},
                                                                         {"🔒", "lock"},
                                                                         {"🔑", "key"},
                                                                         {"⚖", "scales"},
                                                                         {"🚀", "rocket"},
                                                                         {"✨", "sparkles"},
                                                                         {"⭐", "star"},
                                                                         {"🌟", "star2"},
                                                                         {"⚡", "zap"},
                                                                         {"🔥", "fire"},
                                                                         {"💡", "bulb"},
                                                                         {"🎨", "art"},
                                                                         {"🎩", "tophat"},
                                                                         {"👑", "crown"},
                                                                         {"👔", "necktie"},
                                                                         {"🧩", "jigsaw"},
                                                                         {"🔮", "crystal_ball"},
                                                                         {"🌐", "globe_with_meridians"},
                                                                         {"🌱", "seedling"},
                                                                         {"🌙", "crescent_moon"},
                                                                         {"☕", "coffee"},
                                                                         {"✅", "white_check_mark"},
                                                                         {"✔", "heavy_check_mark"},
                                                                         {"❌", "x"},
                                                                         {"⚠", "warning"},
                                                                         {"⏳", "hourglass_flowing_sand"},
                                                                         {"⌛", "hourglass"},
                                                                         {"✍", "writing_hand"},
                                                                         {"👍", "+1"},
                                                                         {"👌", "ok_hand"},
                                                                         {"👋", "wave"},
                                                                         {"🙏", "pray"},
                                                                         {"🤝", "handshake"},
                                                                         {"🫡", "saluting_face"},
                                                                         {"🤔", "thinking_face"},
                                                                         {"🙂", "slightly_smiling_face"},
                                                                         {"😊", "blush"},
                                                                         {"😎", "sunglasses"},
                                                                         {"🤓", "nerd_face"},
                                                                         {"🎉", "tada"},
                                                                         {"❤", "heart"},
                                                                         {"💬", "speech_balloon"},
                                                                         {"💭", "thought_balloon"},
                                                                         {"👻", "ghost"},
                                                                         {"🦊", "fox_face"},
                                                                         {"🦉", "owl"},
                                                                         {"🐙", "octopus"},
                                                                         {"🦀", "crab"},
                                                                         {"🐝", "bee"},
                                                                         {"🐛", "bug"},
                                                                         {"🐱", "cat"},
                                                                         {"🐶", "dog"},
                                                                         {"🐼", "panda_face"},
                                                                         {"🦁", "lion_face"},
                                                                         {"🦥", "sloth"},
                                                                         {"🐾", "feet"}};

}  // namespace

std::string shortcode(std::string_view emoji) {
  emoji = trim(emoji);
  if (std::ranges::all_of(emoji, [](unsigned char byte) { return byte < 0x80; })) {
    if (emoji.starts_with(':')) emoji.remove_prefix(1);
    if (emoji.ends_with(':')) emoji.remove_suffix(1);
    return std::string(emoji);
  }
  // What follows the first character is a skin tone or a choice of style.
  for (const auto& [character, name] : emoji_names) {
    if (emoji.starts_with(character)) return std::string(name);
  }
  return {};
}

std::string emoji_character(std::string_view emoji) {
  const std::string wanted = shortcode(emoji);
  if (!trim(emoji).contains(wanted) || wanted.empty()) return std::string(trim(emoji));
  for (const auto& [character, name] : emoji_names) {
    if (name == wanted) return std::string(character);
  }
  return {};
}

}  // namespace crewd::platform
