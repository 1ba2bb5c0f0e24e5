// A Socket Mode frame, and the same bytes as a message's text.
#include "slack/events.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/platform/markdown.hpp"

#include "fuzz.hpp"
#include "slack/mrkdwn.hpp"
#include "slack/timestamp.hpp"

namespace crewd::fuzz {
namespace {

void check_parsed(const slack::ParsedMessage& parsed) {
  const chat::Message& message = parsed.message;
  using enum slack::ParsedMessage::Event;
  expect(!message.conversation.id.empty(), "a message has a place");
  expect(parsed.event == deleted || !message.sender.id.empty(), "a message has a sender");
  expect(parsed.event == pressed || (slack::is_ts(message.id) && message.thread != message.id),
         "a message's id is its ts");
  expect(is_utf8(message.text), "a message's text is UTF-8");
  for (const std::string& user : message.mentions) {
    expect(std::ranges::count(message.mentions, user) == 1, "a user is mentioned once");
  }
}

void try_events(std::string_view input) {
  const Time now{1'800'000'000s};
  const slack::Frame frame = slack::read_frame(input, now);
  if (const auto* parsed = std::get_if<slack::ParsedMessage>(&frame.content)) check_parsed(*parsed);
  if (const auto* dropped = std::get_if<slack::EventsDropped>(&frame.content)) {
    expect(dropped->since <= now && dropped->since >= now - 1h, "a gap lies within the last hour");
  }

  const slack::PlainText words = slack::read_mrkdwn(input);
  for (const std::string& user : words.users) expect(input.contains("<@" + user), "only a token mentions");
  const slack::PlainText typed = slack::read_mrkdwn(platform::escape_markup(input));
  expect(typed.markdown == input && typed.users.empty() && typed.groups.empty(), "escaped text stays text");
}

const Target events_target("events", try_events);

}  // namespace
}  // namespace crewd::fuzz
