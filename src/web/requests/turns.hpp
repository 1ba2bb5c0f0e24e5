// The turns that were taken for a request.
#pragma once

#include <span>

#include "crewd/base/text.hpp"
#include "crewd/web/routes.hpp"
#include "crewd/work/work.hpp"

namespace crewd::web {

/// The wakes that were answered together.
struct RequestTurn {
  std::vector<queue::Item> wakes;

  [[nodiscard]] const queue::Item& first() const { return wakes.front(); }
  [[nodiscard]] Time start() const { return first().started_at.value_or(first().added_at); }
  [[nodiscard]] Time end() const { return first().finished_at.value_or(Time::max()); }
};

/// The work that the route's {id} names.
[[nodiscard]] Result<work::Work> chosen_request(store::Database& db, const net::ServerRequest& request);
/// Oldest first.
[[nodiscard]] std::vector<RequestTurn> turns_of(store::Database& db, work::Id request);

/// The rows that `limit` and `offset` ask for.
template <class Row>
[[nodiscard]] std::span<const Row> chosen_page(const std::vector<Row>& rows, const net::ServerRequest& request) {
  const auto number = [&](std::string_view name, std::int64_t usual, std::size_t most) {
    const std::int64_t given = to_integer(parameter(request, name)).value_or(usual);
    return std::min(static_cast<std::size_t>(std::max<std::int64_t>(given, 0)), most);
  };
  const auto rest = std::span(rows).subspan(number("offset", 0, rows.size()));
  return rest.first(number("limit", 50, std::min<std::size_t>(rest.size(), 100)));
}

}  // namespace crewd::web
