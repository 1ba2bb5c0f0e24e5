#include "signs.hpp"

#include "crewd/base/text.hpp"
#include "crewd/net/url.hpp"
#include "crewd/platform/emoji.hpp"

#include "ids.hpp"

namespace crewd::discord {
namespace {

/// Discord shows it for ten seconds.
constexpr Duration typing_interval = 8s;

/// A server's own emoji is written "<:name:id>" or "name:id".
std::string reaction_for(std::string_view emoji) {
  if (emoji.starts_with('<') && emoji.ends_with('>')) emoji = emoji.substr(1, emoji.size() - 2);
  if (const auto parts = split(emoji, ':'); parts.size() >= 2 && is_snowflake(parts.back())) {
    return fmt::format("{}:{}", parts[parts.size() - 2], parts.back());
  }
  const std::string character = platform::emoji_character(emoji);
  return character.empty() ? "👀" : character;
}

class Typing final : public platform::WorkSign {
 public:
  Typing(std::shared_ptr<Directory> directory, chat::Work work)
      : directory_(std::move(directory)), work_(std::move(work)) {}

  /// Until the first post opens the thread, it shows in the channel.
  Task<Duration> show() override {
    const bool is_unopened = work_.to.thread == work_.message && directory_->known(work_.to.thread) == nullptr;
    const std::string channel = work_.to.thread.empty() || is_unopened ? bare(work_.to.conversation) : work_.to.thread;
    const Answer answer = co_await directory_->api.call(
        {.method = "POST", .path = fmt::format("channels/{}/typing", channel), .pace = Pace::optional});
    co_return !answer && answer.error().needs_repair() ? Duration(10min) : typing_interval;
  }

 private:
  std::shared_ptr<Directory> directory_;
  chat::Work work_;
};

}  // namespace

Task<> react(std::shared_ptr<Directory> directory, chat::Address where, std::string message, std::string emoji) {
  if (emoji.empty() || !is_snowflake(message)) co_return;
  std::string path = fmt::format("channels/{}/messages/{}/reactions/{}/@me", directory->channel_of(where, message),
                                 message, net::url_encode(reaction_for(emoji)));
  co_await directory->api.call({.method = "PUT", .path = std::move(path), .pace = Pace::optional});
}

std::unique_ptr<platform::WorkSign> typing_sign(std::shared_ptr<Directory> directory, chat::Work work) {
  return std::make_unique<Typing>(std::move(directory), std::move(work));
}

}  // namespace crewd::discord
