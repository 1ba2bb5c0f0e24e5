#include "crewd/chat/local.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/net/base64.hpp"

namespace crewd::chat {

class LocalChannel::Shown final : public Activity {
 public:
  Shown(LocalChannel& channel, Work work)
      : channel_(channel), progress_(channel.working_.insert(channel.working_.end(), {.work = std::move(work)})) {
    channel_.history_.changed.notify();
  }
  ~Shown() override {
    channel_.working_.erase(progress_);
    channel_.history_.changed.notify();
  }
  Shown(const Shown&) = delete;
  Shown& operator=(const Shown&) = delete;

  void preview(std::string markdown) override {
    progress_->preview = std::move(markdown);
    channel_.history_.changed.notify();
  }
  [[nodiscard]] bool previews() const override { return true; }
  /// A local preview is no message, so there is nothing for the post to replace.
  [[nodiscard]] bool end_preview() override { return false; }

 private:
  LocalChannel& channel_;
  std::list<Progress>::iterator progress_;
};

LocalChannel::LocalChannel(std::string account, Clock& clock, History& history)
    : account_(std::move(account)), clock_(clock), history_(history) {}

std::string LocalChannel::next_id() {
  const auto now = std::chrono::microseconds(clock_.now().time_since_epoch()).count();
  last_microsecond_ = std::max<std::int64_t>(last_microsecond_ + 1, now);
  return fmt::format("{}.{:06}", last_microsecond_ / 1'000'000, last_microsecond_ % 1'000'000);
}

Message LocalChannel::compose(std::string_view channel, std::string thread, std::string text) {
  return {.account = account_,
          .conversation = {.id = upper(channel), .name = lower(channel)},
          .id = next_id(),
          .ordinal = last_microsecond_,
          .thread = std::move(thread),
          .sent_at = clock_.now(),
          .sender = {.id = user},
          .text = std::move(text)};
}

Identity LocalChannel::identity() const { return {"CREW", "CREW"}; }

Status LocalChannel::status() const { return {.state = Status::State::connected, .alive_at = clock_.now()}; }

std::vector<std::string> LocalChannel::split(std::string_view markdown) const { return {std::string(markdown)}; }

Task<Result<Posted, Fault>> LocalChannel::deliver(Post post) {
  co_return Posted{post.to.conversation, post.replaces.empty() ? next_id() : post.replaces, last_microsecond_};
}

std::unique_ptr<Activity> LocalChannel::begin(Work work) { return std::make_unique<Shown>(*this, std::move(work)); }

void LocalChannel::acknowledge(const Address& /*where*/, const std::string& /*message*/, const std::string& /*emoji*/) {
}

Task<std::optional<Person>> LocalChannel::person(std::string /*id*/) { co_return Person{"Owner", true}; }

Task<Result<std::vector<Message>, Fault>> LocalChannel::thread(Conversation /*conversation*/, std::string /*root*/,
                                                               int /*limit*/) {
  co_return std::vector<Message>();
}

Task<Result<std::vector<Message>, Fault>> LocalChannel::recent(Conversation /*conversation*/, int /*limit*/) {
  co_return std::vector<Message>();
}

Task<Result<std::vector<Conversation>, Fault>> LocalChannel::conversations() { co_return std::vector<Conversation>(); }

Task<Result<std::vector<Message>, Fault>> LocalChannel::said_since(Conversation /*conversation*/, Search /*search*/) {
  co_return std::vector<Message>();
}

/// There is no server to fetch from, so a file travels with its wake: its `url` is its content, in base64.
Task<Result<std::string, Fault>> LocalChannel::download(File file) {
  if (const auto bytes = net::from_base64(file.url); !bytes.empty()) co_return bytes;
  co_return std::unexpected(Fault{.kind = Fault::Kind::permanent, .message = "the local chat does not have this file"});
}

}  // namespace crewd::chat
