// The gateway's own words to people, in each language that it speaks. The table is this folder, one file a topic, so
// that a new phrase rebuilds only those who use its topic. What is said to a model, a log or a terminal is not here,
// but for the causes in cause.hpp.
//
//   inline constexpr Phrase<Text, Number> asks{"{0} asks (request {1})", "请求 {1}：{0} 在询问"};
//   phrases::asks(work::language_of(db, id), agent, number)
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "crewd/chat/language.hpp"

namespace crewd::phrases {

using Text = std::string_view;
using Number = std::int64_t;

/// The compiler checks each wording against the arguments.
template <class... Arguments>
class Phrase {
 public:
  using Wording = fmt::format_string<Arguments...>;

  consteval Phrase(Wording english, Wording chinese) : english_(english), chinese_(chinese) {}

  [[nodiscard]] std::string operator()(chat::Language language,
                                       const std::convertible_to<Arguments> auto&... arguments) const {
    return fmt::vformat(language == chat::Language::chinese ? chinese_ : english_, fmt::make_format_args(arguments...));
  }

 private:
  Wording english_;
  Wording chinese_;
};

}  // namespace crewd::phrases
