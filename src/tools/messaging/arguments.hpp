// Arguments that models write under several names and in several forms.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "crewd/base/json.hpp"
#include "crewd/chat/message.hpp"

namespace crewd::tools {

using ArgumentNames = std::initializer_list<std::string_view>;

/// The first of these that holds any text, trimmed.
[[nodiscard]] std::string first_text(const Json& arguments, ArgumentNames names);

/// Empty when none is given. One written as a number is taken too.
[[nodiscard]] Result<std::string> message_id_at(const Json& arguments, ArgumentNames names, const chat::Address& where);

/// A count between 1 and `most`.
[[nodiscard]] int count_at(const Json& arguments, std::string_view name, int otherwise, int most);

}  // namespace crewd::tools
