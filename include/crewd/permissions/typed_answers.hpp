// What a person's typed answer to a card means.
#pragma once

#include "crewd/permissions/ladder.hpp"

namespace crewd::permissions {

struct TypedAnswer {
  Answer answer = Answer::approve;
  std::optional<std::int64_t> id;
  bool operator==(const TypedAnswer&) const = default;
};

/// "approve", "deny 12", "approve 12 always", "批准" and the like, and nothing more: a sentence is no answer.
[[nodiscard]] std::optional<TypedAnswer> parse_typed_answer(std::string_view text);

}  // namespace crewd::permissions
