// Causes: phrases that logs, models and the command line read too. A cause is made and stored in English, often far
// from any thread, and is retold where it is shown to a person.
//
//   inline const Cause<Text> no_agent{"There is no agent {}.", "没有名为 {} 的 Agent。"};
//   return phrases::no_agent.error(id);
//   phrases::retell(language, error.message)
#pragma once

#include <concepts>
#include <utility>

#include "crewd/base/result.hpp"
#include "crewd/phrases/phrase.hpp"

namespace crewd::phrases {

/// A link in the list of all causes, which is complete before `main` starts.
struct Wordings {
  Wordings(fmt::string_view in_english, fmt::string_view in_chinese) noexcept
      : english(in_english.data(), in_english.size()),
        chinese(in_chinese.data(), in_chinese.size()),
        next(std::exchange(first(), this)) {}
  Wordings(const Wordings&) = delete;
  Wordings& operator=(const Wordings&) = delete;

  static const Wordings*& first() noexcept {
    static const Wordings* head = nullptr;
    return head;
  }

  std::string_view english;
  std::string_view chinese;
  const Wordings* next;
};

/// It is known again by its English words, so it needs enough of them. They have only plain `{}`, and an argument that
/// opens or ends them must do so in Chinese too.
template <class... Arguments>
class Cause {
 public:
  Cause(fmt::format_string<Arguments...> english, fmt::format_string<Arguments...> chinese) noexcept
      : wordings_(english, chinese) {}

  [[nodiscard]] std::string operator()(const std::convertible_to<Arguments> auto&... arguments) const {
    return fmt::format(fmt::runtime(wordings_.english), arguments...);
  }
  [[nodiscard]] std::unexpected<Error> error(const std::convertible_to<Arguments> auto&... arguments) const {
    return std::unexpected(Error{(*this)(arguments...)});
  }

 private:
  Wordings wordings_;
};

/// The text with each cause in it put into the language, or a state's name. All else stays, such as a vendor's words.
[[nodiscard]] std::string retell(chat::Language language, std::string text);

}  // namespace crewd::phrases
