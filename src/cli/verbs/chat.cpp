// crewd chat
#include "../chat/chat.hpp"

#include <cstdio>

#include <unistd.h>

#include "crewd/base/text.hpp"

namespace crewd::cli {
namespace {

constexpr std::size_t longest_message = std::size_t{1} << 20;

Result<std::string> message_on_stdin() {
  std::string text(longest_message + 1, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), stdin));
  if (text.size() > longest_message)
    return fail("the message is over 1 MB. Put it in a file in the agent's workspace.");
  return text;
}

Task<Outcome> open_chat(const Call& call) {
  auto words = call.words("message");
  Place place{.channel = call.text("--channel"), .thread = call.text("--thread")};
  const bool names_channel = !words.empty() && words.front().starts_with('#') && !words.front().contains(' ');
  if (names_channel && place.channel.empty()) {
    place.channel = words.front();
    words = words.subspan(1);
  }
  if (place.channel.starts_with('#')) place.channel.erase(0, 1);

  if (words.empty() && ::isatty(STDIN_FILENO) != 0) {
    co_return co_await chat_interactively(call, place, app::Scale::local);
  }
  CREWD_CO_TRY(const auto& text, words.empty() ? message_on_stdin() : join(words, " "));
  if (trim(text).empty())
    co_return exit_with(Exit::Code::usage, "there is no message. Give one as an argument or on stdin.");
  co_return co_await chat_once(call, place, text);
}

}  // namespace

void add_chat_verbs(Verbs& verbs) {
  verbs.push_back(
      {.name = "chat",
       .summary = "Talk to the crew in the terminal",
       .options = {{"message", "['#channel'] [message]. With a message, here or on stdin, it answers and exits",
                    Takes::words},
                   {"--channel", "The channel, in a form that the shell needs no quotes for", Takes::text},
                   {"--thread", "Go on in this thread", Takes::text}},
       .run = open_chat});
}

}  // namespace crewd::cli
