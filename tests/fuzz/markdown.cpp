// An agent's reply, converted for Slack and cut into messages.
#include "crewd/platform/markdown.hpp"

#include "crewd/base/text.hpp"

#include "fuzz.hpp"
#include "slack/mrkdwn.hpp"

namespace crewd::fuzz {
namespace {

/// What no cut may add or drop.
std::string substance(std::string_view text) {
  return without(replace_all(replace_all(text, "\u00A0", ""), "\u3000", ""), "` \t\r\n");
}

void check_postable(std::string_view mrkdwn) {
  expect(is_utf8(mrkdwn), "no character is cut");
  expect(!mrkdwn.contains("<!"), "no crowd is pinged");
  std::size_t fences = 0;
  for (const std::string_view line : split(mrkdwn, '\n')) fences += line == platform::code_fence ? 1 : 0;
  expect(fences % 2 == 0, "every code block is closed");
}

void try_markdown(std::string_view markdown) {
  if (!is_utf8(markdown)) return;
  const std::string mrkdwn = slack::to_mrkdwn(markdown);
  check_postable(mrkdwn);
  for (const std::string_view line : split(mrkdwn, '\n')) {
    expect(line == platform::code_fence || !line.contains(platform::code_fence), "a fence is a line of its own");
  }
  for (const std::size_t limit : {32, 101}) {
    std::string rejoined;
    for (const std::string& part : platform::split_text(mrkdwn, {limit})) {
      expect(part.size() <= limit && !trim(part).empty(), "a part fits and is not blank");
      check_postable(part);
      rejoined += part;
    }
    expect(substance(rejoined) == substance(mrkdwn), "the parts hold the whole text");
  }
}

const Target markdown_target("markdown", try_markdown);

}  // namespace
}  // namespace crewd::fuzz
