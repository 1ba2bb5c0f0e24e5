// A scripted Slack behind net::Client, with one account running against it in simulated time.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"
#include "crewd/base/text.hpp"
#include "crewd/platform/connections.hpp"
#include "crewd/slack/adapter.hpp"

#include "slack/timestamp.hpp"
#include "support/loop.hpp"

namespace crewd::slack::fake {

using Arguments = std::map<std::string, std::string>;
using Reply = Result<net::Response, net::Fault>;

inline Reply json_reply(std::string body) { return net::Response{.status = 200, .body = std::move(body)}; }
inline Reply error_reply(std::string_view code) { return json_reply(fmt::format(R"({{"error":"{}"}})", code)); }
inline Reply throttled(int seconds) {
  return net::Response{.status = 429, .headers = {{"Retry-After", std::to_string(seconds)}}};
}

inline Arguments decode_form(std::string_view body) {
  Arguments arguments;
  for (const std::string_view field : split(body, '&')) {
    const auto equals = field.find('=');
    if (equals == std::string_view::npos) continue;
    std::string& value = arguments[std::string(field.substr(0, equals))];
    for (auto at = equals + 1; at < field.size(); at += field[at] == '%' ? 3 : 1) {
      value += field[at] == '%' ? static_cast<char>(std::stoi(std::string(field.substr(at + 1, 2)), nullptr, 16))
                                : field[at];
    }
  }
  return arguments;
}

class Socket final : public net::WebSocket {
 public:
  explicit Socket(Clock& clock) : clock_(clock) {}

  void push(std::string frame) {
    frames_.push_back(std::move(frame));
    changed_.notify();
  }
  void sever() {
    open = false;
    changed_.notify();
  }

  Task<Result<std::string, net::Fault>> read() override {
    while (open && frames_.empty()) co_await changed_.wait();
    if (!open) co_return std::unexpected(net::Fault{.message = "closed"});
    heard_ = clock_.now();
    std::string frame = std::move(frames_.front());
    frames_.pop_front();
    co_return frame;
  }
  Task<Result<void, net::Fault>> write(std::string text, Payload /*payload*/) override {
    if (open) acknowledged.push_back(text_at(parse_json_or_null(text), "envelope_id"));
    co_return Result<void, net::Fault>{};
  }
  Task<> close(int /*code*/) override { co_return sever(); }
  [[nodiscard]] Time last_heard() const override { return heard_; }

  bool open = true;
  std::vector<std::string> acknowledged;

 private:
  Clock& clock_;
  std::deque<std::string> frames_;
  Time heard_;
  Signal changed_;
};

/// Holds the messages of one channel, and lists them in pages of 15.
class Slack final : public net::Client {
 public:
  struct Call {
    std::string method;
    Arguments arguments;
    net::Request request;
  };

  explicit Slack(Clock& clock) : clock_(clock) {}

  Task<Reply> send(net::Request request, net::BodySink /*sink*/) override {
    Call call{request.url.substr(request.url.rfind('/') + 1), decode_form(request.body), request};
    const auto number = calls.size();
    calls.push_back(call);
    if (latency.contains(call.method)) co_await clock_.sleep(latency[call.method]);
    if (auto& replies = scripted[call.method]; !replies.empty()) {
      Reply reply = std::move(replies.front());
      replies.pop_front();
      co_return reply;
    }
    if (number == break_call && !break_after_effect) co_return net::Response{.status = 503};
    Json body = perform(call.method, call.arguments);
    if (number == break_call) co_return std::unexpected(net::Fault{.message = "reset", .sent = true});
    body["ok"] = !body.contains("error");
    co_return net::Response{.status = 200, .headers = {{"x-oauth-scopes", scopes}}, .body = to_text(body)};
  }

  Task<Result<std::shared_ptr<net::WebSocket>, net::Fault>> connect(std::string /*url*/, Duration /*limit*/) override {
    sockets.push_back(std::make_shared<Socket>(clock_));
    sockets.back()->push(R"({"type":"hello","num_connections":1})");
    co_return sockets.back();
  }
  void drop_idle() override {}

  /// A person's message, stored but not announced.
  std::string say(const std::string& text, const std::string& thread = "") {
    latest_ = std::max(latest_ + 1ms, clock_.now());
    const std::string ts = ts_of(latest_);
    messages[ts] = {{"ts", ts}, {"text", text}, {"user", "UANN"}};
    if (thread.empty()) return ts;
    messages[ts]["thread_ts"] = thread;
    messages[thread]["latest_reply"] = ts;
    return ts;
  }

  [[nodiscard]] std::vector<std::string> bot_texts() const {
    std::vector<std::string> texts;
    for (const auto& [ts, message] : messages) {
      if (message.contains("bot_id")) texts.push_back(text_at(message, "text"));
    }
    return texts;
  }
  [[nodiscard]] auto count(const std::string& method) const { return std::ranges::count(calls, method, &Call::method); }
  [[nodiscard]] auto open_sockets() const {
    return std::ranges::count_if(sockets, [](const auto& socket) { return socket->open; });
  }

  std::string scopes =
      "chat:write,chat:write.customize,channels:read,groups:read,im:read,im:write,users:read,reactions:write";
  std::map<std::string, std::deque<Reply>> scripted;  ///< By method: given in place of its next answers.
  std::map<std::string, Duration> latency;
  std::optional<std::size_t> break_call;  ///< An index into `calls`.
  bool break_after_effect = false;
  std::vector<Call> calls;
  std::vector<std::shared_ptr<Socket>> sockets;
  std::map<std::string, Json> messages;

 private:
  Json perform(const std::string& method, Arguments arguments) {
    if (method == "auth.test") return {{"user_id", "UBOT"}, {"bot_id", "BBOT"}, {"team_id", "T1"}};
    if (method == "conversations.history" || method == "conversations.replies") return list(arguments);
    if (!method.starts_with("chat.")) return Json::object();
    const std::string ts = method == "chat.postMessage" ? say("", arguments["thread_ts"]) : arguments["ts"];
    if (!messages.contains(ts)) return {{"error", "message_not_found"}};
    messages[ts].update(Json{{"user", "UBOT"}, {"bot_id", "BBOT"}, {"text", arguments["text"]}});
    if (arguments.contains("metadata")) messages[ts]["metadata"] = parse_json_or_null(arguments["metadata"]);
    if (method == "chat.delete") messages.erase(ts);
    return {{"ts", ts}};
  }

  Json list(Arguments& arguments) const {
    const std::string root = arguments["ts"];
    std::vector<Json> all;
    for (const auto& [ts, message] : messages) {
      if (!arguments["latest"].empty() && ts >= arguments["latest"]) continue;
      if (ts == root || (text_at(message, "thread_ts") == root && ts > arguments["oldest"])) all.push_back(message);
    }
    if (root.empty()) std::ranges::reverse(all);
    const auto from = to_integer(arguments["cursor"]).value_or(0);
    const auto to = std::min<std::int64_t>(from + 15, std::ssize(all));
    Json page;
    page["messages"] = std::vector<Json>(all.begin() + from, all.begin() + to);
    page["response_metadata"]["next_cursor"] = to < std::ssize(all) ? std::to_string(to) : "";
    return page;
  }

  Clock& clock_;
  Time latest_;
};

class Ears final : public chat::Listener {
 public:
  Task<> starting(std::string /*account*/) override { co_return states.push_back("starting"); }
  void connected(const std::string& /*account*/) override { states.emplace_back("connected"); }
  void disconnected(const std::string& /*account*/, Time /*alive_at*/) override { states.emplace_back("disconnected"); }
  Task<Result<>> receive(chat::Message message) override {
    heard.push_back(message);
    while (holding) co_await released.wait();
    if (message.text == "unstorable") co_return fail("the disk is full");
    co_return Result<>{};
  }
  Task<Result<>> edited(chat::Message /*message*/, std::vector<std::string> /*mentioned_before*/) override {
    co_return Result<>{};
  }
  Task<Result<>> deleted(chat::Message /*message*/) override { co_return Result<>{}; }
  Task<Result<>> pressed(chat::Message message) override {
    presses.push_back(std::move(message));
    co_return Result<>{};
  }

  std::vector<std::string> states;
  std::vector<chat::Message> heard;
  std::vector<chat::Message> presses;
  bool holding = false;
  Signal released;
};

struct Workspace {
  Workspace() = default;
  ~Workspace() { loop.stop(); }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  /// Starts the account, or reloads it, with `account` as its settings.
  void apply() {
    auto snapshot = std::make_shared<config::Snapshot>();
    snapshot->accounts = {account};
    config.set(snapshot);
    accounts.apply();
    loop.advance();
  }
  /// A new Channel that remembers nothing, as after a restart.
  void restart() {
    account.credentials.tokens["appToken"] += "x";
    apply();
  }
  [[nodiscard]] chat::Channel& channel() const { return *channels.find("main"); }
  Result<chat::Posted, chat::Fault> deliver(chat::Post post) { return loop.run(channel().deliver(std::move(post))); }

  test::Loop loop;
  Slack slack{loop};
  Ears ears;
  config::Account account{
      .id = "main",
      .platform = &adapter(),
      .credentials = {{{"botToken", "xoxb-test"}, {"appToken", "xapp-test"}}, "https://slack.test/api/"}};
  config::Live config{nullptr};
  chat::Channels channels;
  std::unique_ptr<store::Database> db = store::Database::open(":memory:", std::array{chat::History::schema()}).value();
  store::Writer writer{*db, loop};
  chat::History history{*db};
  platform::Connections accounts{{loop.scope(), loop, slack, config, channels, ears, writer, history}};
};

using Texts = std::vector<std::string>;

inline Texts texts_of(const std::vector<chat::Message>& messages) {
  Texts texts;
  for (const chat::Message& message : messages) texts.push_back(message.text);
  return texts;
}

}  // namespace crewd::slack::fake
