#include "reader.hpp"

#include "crewd/base/json_reuse.hpp"
#include "crewd/base/text.hpp"

namespace crewd::model {
namespace {

/// Text, reasoning and tool calls together. No model's output limit comes near it.
constexpr std::size_t max_kept_bytes = std::size_t{8} << 20;

std::optional<ModelError> refuse_size(std::size_t bytes) {
  if (bytes <= max_kept_bytes) return std::nullopt;
  return ModelError{Cause::reply_too_large, fmt::format("the reply is over {} MB", max_kept_bytes >> 20)};
}

}  // namespace

bool Reader::feed(std::string_view bytes) {
  if (form_ == Form::unknown) {
    const std::string_view start = trim(bytes);
    if (start.empty()) return false;
    form_ = std::string_view("{[<").contains(start.front()) ? Form::document : Form::events;
    if (framing_ == Framing::json_lines && start.front() == '{') form_ = Form::lines;
  }
  if (form_ == Form::events) return feed_events(bytes);
  if (form_ == Form::lines) return feed_lines(bytes);
  unread_ += bytes;
  error_ = refuse_size(unread_.size());
  return !trim(bytes).empty();
}

void Reader::end() {
  if (error_) return;
  // Some servers leave out the blank line after their last event.
  if (form_ == Form::events && decoder_->phase() == Decoder::Phase::open) feed_events("\n\n");
  if (form_ == Form::lines) feed_lines("\n");
  if (form_ != Form::document) return;
  const Json body = parse_json_or_null(unread_);
  error_ = error_in(body);
  if (error_) return;
  decoder_->feed_whole(body);
  const bool whole = !body.is_null() || trim(unread_).starts_with('<');
  if (whole && decoder_->phase() == Decoder::Phase::open) {
    error_ = ModelError{Cause::bad_address, "not a reply: " + excerpt(unread_, 500)};
  }
}

bool Reader::feed_events(std::string_view bytes) {
  const auto events = parser_.feed(bytes);
  if (!events) {
    error_ = ModelError{Cause::reply_too_large, events.error().message};
    return false;
  }
  bool working = false;
  for (const net::SseEvent& event : *events) {
    if (error_ || decoder_->phase() == Decoder::Phase::closed) break;
    working = feed_event(event.name, trim(event.data)) || working;
  }
  return working;
}

bool Reader::feed_lines(std::string_view bytes) {
  bool working = false;
  while (!bytes.empty() && !error_ && decoder_->phase() != Decoder::Phase::closed) {
    const std::size_t end = bytes.find('\n');
    unread_ += bytes.substr(0, end);
    error_ = refuse_size(unread_.size());
    if (error_ || end == std::string_view::npos) break;
    bytes.remove_prefix(end + 1);
    working = feed_event({}, trim(std::exchange(unread_, {}))) || working;
  }
  return working;
}

bool Reader::feed_event(std::string_view name, std::string_view data) {
  if (data == "[DONE]") {
    decoder_->feed_done();
    return decoder_->phase() == Decoder::Phase::closed;
  }
  std::ignore = parse_json_into(data, event_);
  const Json& json = event_;
  error_ = name == "error" && !json.contains("error") ? error_in(Json{{"error", json}}) : error_in(json);
  if (!error_ && (name == "error" || (json.is_null() && data.starts_with('{')))) {
    error_ = ModelError{Cause::interrupted, "an unreadable event: " + excerpt(data, 500)};
  }
  if (error_) return false;
  const bool working = decoder_->feed(json);
  error_ = refuse_size(decoder_->kept_bytes());
  return working;
}

}  // namespace crewd::model
