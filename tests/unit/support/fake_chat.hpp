// A chat platform in memory, seen through one account. It outlives the gateway, as the real one does.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "crewd/chat/channel.hpp"

namespace crewd::test {

class FakeChat final : public chat::Channel {
 public:
  static constexpr const char* bot = "UBOT";

  FakeChat(std::string account, Clock& clock) : account_(std::move(account)), clock_(clock) {}

  /// Adds to the platform's history, and tells nobody.
  chat::Message add(std::string conversation, std::string thread, chat::Sender sender, std::string text);
  /// The texts that the bot has posted in a thread, or at the top level.
  [[nodiscard]] std::vector<std::string> posted(std::string_view conversation, std::string_view thread) const;

  std::vector<chat::Message> messages;
  /// Every attempt to deliver, whether or not it worked.
  std::vector<chat::Post> attempts;
  /// Asked before and after a post takes effect.
  std::function<std::optional<chat::Fault>(const chat::Post&)> fault_before;
  std::function<std::optional<chat::Fault>(const chat::Post&)> fault_after;
  /// How long it takes to list the conversations, or to read the latest messages of one.
  Duration reading_time{};
  /// How long a scan of history takes.
  Duration scan_time{};

  [[nodiscard]] chat::Identity identity() const override { return {bot, "BBOT"}; }
  [[nodiscard]] chat::Status status() const override;
  /// Splits at form feeds.
  [[nodiscard]] std::vector<std::string> split(std::string_view markdown) const override;
  Task<Result<chat::Posted, chat::Fault>> deliver(chat::Post post) override;
  [[nodiscard]] std::unique_ptr<chat::Activity> begin(chat::Work /*work*/) override { return nullptr; }
  void acknowledge(const chat::Address& /*where*/, const std::string& /*message*/,
                   const std::string& /*emoji*/) override {}
  Task<std::optional<chat::Person>> person(std::string id) override;

  /// Every conversation is open to all.
  Task<Result<chat::Audience, chat::Fault>> audience(std::string /*conversation*/) override {
    co_return chat::Audience{.open = true, .partial = true};
  }

  using Messages = Result<std::vector<chat::Message>, chat::Fault>;
  Task<Messages> thread(chat::Conversation conversation, std::string root, int limit) override;
  Task<Messages> recent(chat::Conversation conversation, int limit) override;
  Task<Result<std::vector<chat::Conversation>, chat::Fault>> conversations() override;
  Task<Messages> said_since(chat::Conversation conversation, chat::Search search) override;
  Task<Result<std::string, chat::Fault>> download(chat::File file) override;

 private:
  [[nodiscard]] std::vector<chat::Message> matching(const std::function<bool(const chat::Message&)>& wanted) const;

  std::string account_;
  Clock& clock_;
};

}  // namespace crewd::test
