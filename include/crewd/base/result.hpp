// What the outside world can cause is returned as a value. Exceptions are for cancellation and broken invariants.
#pragma once

#include <expected>
#include <string>
#include <utility>

#include <boost/preprocessor/cat.hpp>
#include <boost/preprocessor/facilities/overload.hpp>
#include <fmt/format.h>

/// Returns the error of a Result that has one. Otherwise `CREWD_TRY(save())` goes on, and
/// `CREWD_TRY(const auto& text, read())` goes on with the value. The second is several statements, so it needs a block.
/// Boost.Outcome's macros do the same through a second temporary, which makes the binary larger.
#define CREWD_TRY(...) CREWD_TRY_WITH(return, __VA_ARGS__)
#define CREWD_CO_TRY(...) CREWD_TRY_WITH(co_return, __VA_ARGS__)
#define CREWD_TRY_WITH(leave, ...) \
  BOOST_PP_OVERLOAD(CREWD_TRY_, __VA_ARGS__)(leave, BOOST_PP_CAT(tried_, __LINE__), __VA_ARGS__)
#define CREWD_TRY_1(leave, name, call) \
  if (auto name = (call); !name) leave std::unexpected(name.error())
#define CREWD_TRY_2(leave, name, declaration, call) \
  auto name = (call);                               \
  if (!name) leave std::unexpected(name.error());   \
  declaration = std::move(*name)

namespace crewd {

/// The message says what happened, where, and what to do, in words fit to show a user.
struct Error {
  std::string message;
};

template <class T = void, class E = Error>
using Result = std::expected<T, E>;

template <class... Args>
[[nodiscard]] std::unexpected<Error> fail(fmt::format_string<Args...> format, Args&&... args) {
  return std::unexpected(Error{fmt::format(format, std::forward<Args>(args)...)});
}

}  // namespace crewd
