#include "reader.hpp"

#include "crewd/base/text.hpp"

namespace crewd::model {
namespace {

/// Text, reasoning and tool calls together. No model's output limit comes near it.
constexpr std::size_t max_kept_bytes = std::size_t{8} << 20;

std::optional<Setback> refuse_size(std::size_t bytes) {
  if (bytes <= max_kept_bytes) return std::nullopt;
  return Setback{Cause::runaway, fmt::format("the reply is over {} MB", max_kept_bytes >> 20)};
}

}  // namespace

bool Reader::feed(std::string_view bytes) {
  if (form_ == Form::unknown) {
    const std::string_view start = trim(bytes);
    if (start.empty()) return false;
    form_ = std::string_view("{[<").contains(start.front()) ? Form::document : Form::events;
  }
  if (form_ == Form::events) return feed_events(bytes);
  document_ += bytes;
  setback_ = refuse_size(document_.size());
  return !trim(bytes).empty();
}

void Reader::end() {
  if (setback_) return;
  // Some servers leave out the blank line after their last event.
  if (form_ == Form::events && decoder_->phase() == Decoder::Phase::open) feed_events("\n\n");
  if (form_ != Form::document) return;
  const Json body = parse_json_or_null(document_);
  setback_ = error_in(body);
  if (setback_) return;
  decoder_->feed_whole(body);
  const bool whole = !body.is_null() || trim(document_).starts_with('<');
  if (whole && decoder_->phase() == Decoder::Phase::open) {
    setback_ = Setback{Cause::bad_address, "not a reply: " + excerpt(document_, 500)};
  }
}

bool Reader::feed_events(std::string_view bytes) {
  const auto events = parser_.feed(bytes);
  if (!events) {
    setback_ = Setback{Cause::runaway, events.error().message};
    return false;
  }
  bool working = false;
  for (const net::SseEvent& event : *events) {
    if (setback_ || decoder_->phase() == Decoder::Phase::closed) break;
    working = feed_event(event) || working;
  }
  return working;
}

bool Reader::feed_event(const net::SseEvent& event) {
  const std::string_view data = trim(event.data);
  if (data == "[DONE]") {
    decoder_->feed_done();
    return decoder_->phase() == Decoder::Phase::closed;
  }
  const Json json = parse_json_or_null(data);
  setback_ = event.name == "error" && !json.contains("error") ? error_in(Json{{"error", json}}) : error_in(json);
  if (!setback_ && (event.name == "error" || (json.is_null() && data.starts_with('{')))) {
    setback_ = Setback{Cause::cut, "an unreadable event: " + excerpt(data, 500)};
  }
  if (setback_) return false;
  const bool working = decoder_->feed(json);
  setback_ = refuse_size(decoder_->kept_bytes());
  return working;
}

}  // namespace crewd::model
