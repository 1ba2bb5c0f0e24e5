// A running bot of each platform, in simulated time. Each line of the first half is what its connection brings next,
// and the second half is the answer to every call that it makes. It replies to each message with the same words.
#include <algorithm>
#include <array>

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/load.hpp"
#include "crewd/platform/adapter.hpp"
#include "crewd/platform/state.hpp"

#include "config/files/documents.hpp"
#include "feishu/frames.hpp"
#include "fuzz.hpp"
#include "support/loop.hpp"

namespace crewd::fuzz {
namespace {

/// A line as the bytes of a socket's message.
using Framing = std::string (*)(std::string_view line);

std::shared_ptr<const config::Snapshot> three_accounts() {
  const config::Environment environment{{"HOME", "/nonexistent"}};
  const auto paths = config::Paths::from(environment);
  const config::TextByPath texts{{paths.config, R"({channels: {
      telegram: {botToken: "1:token", groupPolicy: "open", autoThread: true},
      discord: {token: "token", groupPolicy: "open"},
      feishu: {appId: "cli_1", appSecret: "secret", groupPolicy: "open"}}})"}};
  return config::load_texts(paths, environment, texts).snapshot;
}

/// It opens no socket.
class ScriptedPlatform final : public net::Client, public net::WebSocket {
 public:
  ScriptedPlatform(Clock& clock, std::string_view input, Framing framing)
      : clock_(clock), events_(lines(halves(input).first)), answer_(halves(input).second), framing_(framing) {}

  Task<Result<net::Response, net::Fault>> send(net::Request request, net::BodySink /*sink*/) override {
    net::Response response{.status = 200, .body = answer_};
    if (request.url.ends_with("/getUpdates")) response.body = co_await next_event();
    co_return response;
  }
  Task<Result<std::shared_ptr<WebSocket>, net::Fault>> connect(std::string /*url*/, Duration /*limit*/) override {
    co_return std::shared_ptr<WebSocket>(std::shared_ptr<void>(), this);
  }
  void drop_idle() override {}

  Task<Result<std::string, net::Fault>> read() override { co_return co_await next_event(); }
  Task<Result<void, net::Fault>> write(std::string /*bytes*/, Payload /*payload*/) override {
    co_return Result<void, net::Fault>();
  }
  Task<> close(int /*code*/) override { co_return; }
  [[nodiscard]] Time last_heard() const override { return clock_.now(); }

 private:
  Task<std::string> next_event() {
    co_await clock_.sleep(10ms);
    while (next_ == events_.size()) co_await clock_.sleep(1h);
    co_return framing_(events_[next_++]);
  }

  Clock& clock_;
  std::vector<std::string_view> events_;
  std::size_t next_ = 0;
  std::string answer_;
  Framing framing_;
};

class CheckingListener final : public chat::Listener {
 public:
  explicit CheckingListener(const config::Platform& platform) : platform_(platform) {}

  std::vector<chat::Message> received;

  Task<> starting(std::string /*account*/) override { co_return; }
  void connected(const std::string& /*account*/) override {}
  void disconnected(const std::string& /*account*/, Time /*alive_at*/) override {}
  Task<Result<>> receive(chat::Message message) override { return check(received.emplace_back(std::move(message))); }
  Task<Result<>> edited(chat::Message message, std::vector<std::string> /*before*/) override { return check(message); }
  Task<Result<>> deleted(chat::Message message) override { return check(message); }
  Task<Result<>> pressed(chat::Message message) override { return check(message); }

 private:
  Task<Result<>> check(chat::Message message) const {
    const auto is_ours = [&](const std::string& id) { return id.empty() || id.starts_with(platform_.id_prefix); };
    expect(is_ours(message.conversation.id) && is_ours(message.sender.id), "no id passes for another platform's");
    expect(is_utf8(message.text) && is_utf8(message.sender.name) && is_utf8(message.conversation.name),
           "a message's words are UTF-8");
    for (const chat::File& file : message.files) expect(is_utf8(file.name), "a file's name is UTF-8");
    co_return Result<>();
  }

  const config::Platform& platform_;
};

Task<> reply_to(std::shared_ptr<chat::Channel> bot, chat::Message message) {
  for (const std::string& part : bot->split(message.text)) {
    std::ignore = co_await bot->deliver(
        {.to = {message.account, message.conversation.id, message.root()}, .key = message.id, .text = part});
  }
  std::ignore = co_await bot->audience(message.conversation.id);
  std::ignore = co_await bot->recent(message.conversation, 3);
}

void run_bot(std::string_view account_id, std::string_view input, Framing framing) {
  static const config::Live config(three_accounts());
  log::set_level(log::Level::error);
  const config::Account& account = *std::ranges::find(config.get()->accounts, account_id, &config::Account::id);

  test::Loop loop;
  const auto db = store::Database::open(":memory:", std::array{chat::History::schema(), platform::State::schema()});
  store::Writer writer(**db, loop);
  const chat::History history(**db);
  ScriptedPlatform http(loop, input, framing);
  chat::Channels channels;
  CheckingListener listener(*account.platform);
  const platform::Services services{loop.scope(), loop, http, config, channels, listener, writer, history};

  const auto bot = platform::adapter_of(account.platform).connect(services, account);
  bot->start();
  loop.advance(12s);
  for (const chat::Message& message : listener.received) loop.scope().spawn("reply", reply_to(bot, message));
  loop.advance(2s);
  bot->stop();
  loop.stop();
}

std::string as_it_is(std::string_view line) { return std::string(line); }

std::string in_feishu_frame(std::string_view line) {
  return feishu::encode_frame({.method = feishu::Frame::Method::data, .payload = std::string(line)});
}

const Target telegram_target("telegram", [](std::string_view input) { run_bot("telegram:default", input, as_it_is); });
const Target discord_target("discord", [](std::string_view input) { run_bot("discord:default", input, as_it_is); });
const Target feishu_target("feishu", [](std::string_view input) { run_bot("feishu:default", input, in_feishu_frame); });

}  // namespace
}  // namespace crewd::fuzz
