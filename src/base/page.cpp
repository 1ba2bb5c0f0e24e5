#include "crewd/base/page.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

namespace crewd {
namespace {

constexpr std::size_t page_bytes = std::size_t{50} << 10;

/// With its line end.
std::size_t first_line_size(std::string_view text) { return std::min(text.find('\n'), text.size() - 1) + 1; }

}  // namespace

PageRequest read_page_request(const Json& arguments) {
  PageRequest request{.first_line = std::max<std::int64_t>(integer_at(arguments, "offset"), 1),
                      .column = std::max<std::int64_t>(integer_at(arguments, "cursor"), 0)};
  if (const std::int64_t limit = integer_at(arguments, "limit"); limit > 0) request.lines = limit;
  return request;
}

Result<std::string> page_of(std::string_view text, const PageRequest& request) {
  if (text.empty()) return "(empty)";
  const std::int64_t total = std::ranges::count(text, '\n') + (text.ends_with('\n') ? 0 : 1);
  if (request.first_line > total)
    return fail("`offset` is {}, but there are only {} lines.", request.first_line, total);
  for (std::int64_t line = 1; line < request.first_line; ++line) text.remove_prefix(first_line_size(text));
  const std::size_t skipped =
      head(text.substr(0, first_line_size(text)), static_cast<std::size_t>(request.column)).size();
  text.remove_prefix(skipped);

  std::size_t size = 0;
  std::int64_t count = 0;
  for (; count < request.lines && size < text.size(); ++count) {
    const std::size_t next = first_line_size(text.substr(size));
    if (size + next > page_bytes) break;
    size += next;
  }
  if (size == text.size()) return std::string(text);
  if (count > 0) {
    const std::int64_t next = request.first_line + count;
    return fmt::format("{}[Lines {}-{} of {}. Go on with offset={}.]", text.substr(0, size), request.first_line,
                       next - 1, total, next);
  }
  const std::string_view part = head(text, page_bytes);
  return fmt::format("{}\n[The line goes on: offset={}, cursor={}.]", part, request.first_line, skipped + part.size());
}

}  // namespace crewd
