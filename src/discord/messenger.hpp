// The calls that put a post on Discord, change it and find it again. Use from the event loop only.
#pragma once

#include <deque>
#include <memory>
#include <string>

#include "crewd/platform/poster.hpp"

#include "directory.hpp"
#include "webhooks.hpp"

namespace crewd::discord {

class Messenger final : public platform::Messenger {
 public:
  explicit Messenger(std::shared_ptr<Directory> directory) : directory_(std::move(directory)), webhooks_(*directory_) {}

  [[nodiscard]] std::vector<std::string> split(std::string_view markdown) const override;
  Task<bool> get_ready(int connections) override { return directory_->api.preconnect(connections); }
  Task<Done> prepare(chat::Post& post, Pace pace) override;
  Task<Sent> send(chat::Post post, Pace pace) override;
  Task<Done> edit(chat::Post post, std::string id, Pace pace) override;
  Task<Done> remove(chat::Address where, std::string id) override;
  Task<Result<std::optional<platform::Traces>, Fault>> search(chat::Post post, Pace pace) override;
  [[nodiscard]] chat::Posted posted(const chat::Post& post, std::string id) const override;
  [[nodiscard]] std::unique_ptr<platform::WorkSign> sign_for(const chat::Work& work) override;

 private:
  Task<Done> open_thread(const Place& channel, chat::Post& post, Pace pace);
  Task<Sent> send_new(const chat::Post& post, Pace pace);
  Task<Sent> send_as_bot(const chat::Post& post, std::string channel, Pace pace);
  Task<Sent> send_by_webhook(const chat::Post& post, std::string channel, std::string webhook, Pace pace);
  Task<Sent> start_forum_post(const chat::Post& post, Pace pace);
  /// For a call with no nonce: looks for the post first, if an earlier attempt may have made it.
  Task<Sent> send_unless_found(const chat::Post& post, Call call);
  Task<Sent> create(const chat::Post& post, Call call);
  /// Edits or deletes a message, whichever of the bot and its webhook wrote it. Without `post` it is deleted.
  Task<Done> alter(std::string channel, std::string id, const chat::Post* post, Pace pace);
  Task<Answer> in_open_thread(std::string channel, Call call);
  Task<Result<std::vector<std::string>, Fault>> channels_to_search(const chat::Post& post, Pace pace);
  [[nodiscard]] std::string thread_query(const std::string& channel) const;
  [[nodiscard]] bool is_forum_post(const chat::Post& post) const;
  [[nodiscard]] bool belongs_to_another(const std::string& message, const chat::Post& post) const;

  std::shared_ptr<Directory> directory_;
  Webhooks webhooks_;
  /// The latest messages that were made, each with its post's key.
  std::deque<std::pair<std::string, std::string>> made_;
};

}  // namespace crewd::discord
