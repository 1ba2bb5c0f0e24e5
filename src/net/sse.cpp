#include "crewd/net/sse.hpp"

#include <algorithm>
#include <utility>

#include "crewd/base/text.hpp"

namespace crewd::net {
namespace {

constexpr std::size_t max_event_bytes = std::size_t{16} << 20;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Searching for one byte is far quicker than for either of two. The window bounds the search for one that never comes.
std::size_t line_length(std::string_view bytes) {
  constexpr std::size_t window = 256;
  for (std::size_t at = 0; at < bytes.size(); at += window) {
    const std::string_view part = bytes.substr(at, window);
    if (const auto end = std::min(part.find('\n'), part.find('\r')); end != std::string_view::npos) return at + end;
  }
  return bytes.size();
}

}  // namespace

Result<std::vector<SseEvent>> SseParser::feed(std::string_view bytes) {
  std::vector<SseEvent> events;
  while (!bytes.empty()) {
    if (std::exchange(after_cr_, false) && bytes.front() == '\n') bytes.remove_prefix(1);
    const std::size_t end = line_length(bytes);
    line_.append(bytes.substr(0, end));
    if (line_.size() + event_.data.size() > max_event_bytes) return fail("a server-sent event is larger than 16 MB");
    if (end == bytes.size()) break;
    after_cr_ = bytes[end] == '\r';
    bytes.remove_prefix(end + 1);
    end_line(events);
    line_.clear();
  }
  return events;
}

void SseParser::end_line(std::vector<SseEvent>& events) {
  std::string_view line = line_;
  if (std::exchange(first_line_, false) && line.starts_with(byte_order_mark))
    line.remove_prefix(byte_order_mark.size());
  if (line.empty()) {
    if (id_) last_id_ = std::move(*id_);
    id_.reset();
    SseEvent event = std::exchange(event_, {});
    if (event.data.empty()) return;
    event.data.pop_back();
    events.push_back(std::move(event));
    return;
  }
  const std::string_view field = line.substr(0, line.find(':'));
  std::string_view value = line.substr(std::min(field.size() + 1, line.size()));
  if (value.starts_with(' ')) value.remove_prefix(1);
  if (field == "event") event_.name = value;
  if (field == "id") id_ = value;
  if (field == "retry") retry_ = to_integer(value);
  if (field != "data") return;
  if (event_.data.empty()) event_.data.reserve(value.size() + 1);
  event_.data.append(value).push_back('\n');
}

}  // namespace crewd::net
