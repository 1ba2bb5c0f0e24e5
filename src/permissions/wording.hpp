// What an approval's card says, and what a person's typed answer means. Pure functions.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/chat/language.hpp"
#include "crewd/permissions/typed_answers.hpp"

#include "approval.hpp"

namespace crewd::permissions {

/// The action, when it is too long for the card: it is then posted whole, just before. Otherwise empty.
[[nodiscard]] std::string card_preface(const Approval& approval, chat::Language in);
[[nodiscard]] std::string open_card(const Approval& approval, chat::Language in);
[[nodiscard]] std::vector<chat::Button> card_buttons(const Approval& approval, chat::Language in);
/// `always` is whether the owner chose "Always allow".
[[nodiscard]] std::string closed_card(const Approval& approval, bool always, chat::Language in);
/// What follows "<agent> asks to".
[[nodiscard]] std::string summary_of(const Approval& approval, chat::Language in);

}  // namespace crewd::permissions
