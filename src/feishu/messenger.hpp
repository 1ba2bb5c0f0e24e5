// Sending, changing and finding our own messages. Use from the event loop only.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "crewd/platform/poster.hpp"

#include "archive.hpp"
#include "compose.hpp"
#include "directory.hpp"

namespace crewd::feishu {

class Messenger final : public platform::Messenger {
 public:
  Messenger(const platform::Services& services, std::shared_ptr<Api> api, std::shared_ptr<Directory> directory,
            std::shared_ptr<Archive> archive);

  [[nodiscard]] std::vector<std::string> split(std::string_view markdown) const override;
  Task<bool> get_ready(int connections) override { return api_->get_ready(connections); }
  Task<Done> prepare(chat::Post& post, Pace pace) override;
  Task<Sent> send(chat::Post post, Pace pace) override;
  Task<Done> edit(chat::Post post, std::string id, Pace pace) override;
  Task<Done> remove(chat::Address where, std::string id) override;
  Task<Result<std::optional<platform::Traces>, Fault>> search(chat::Post post, Pace pace) override;
  [[nodiscard]] chat::Posted posted(const chat::Post& post, std::string id) const override;
  [[nodiscard]] std::unique_ptr<platform::WorkSign> sign_for(const chat::Work& work) override;

 private:
  /// What is remembered of a message of ours.
  struct Shown {
    bool is_card = false;
    Time at;
  };

  [[nodiscard]] Form form_for(const chat::Post& post) const;
  [[nodiscard]] Body body_of(const chat::Post& post, Form form) const;
  [[nodiscard]] std::string chat_of(const chat::Address& where) const;
  Task<Sent> send_words(const chat::Post& post, Form form, Pace pace);
  Task<Sent> send_file(chat::Post post, Pace pace);
  Task<Sent> send_body(const chat::Post& post, const Body& body, Pace pace);
  Task<Answer> place(const chat::Post& post, const Body& body, Pace pace);
  Task<Sent> find(const chat::Post& post, const Body& body, Pace pace);
  Task<Done> change(const chat::Post& post, const std::string& id, Form form, Pace pace);
  Task<Done> succeed(chat::Post post, std::string original, std::string shown);

  Clock& clock_;
  const chat::History& history_;
  std::shared_ptr<Api> api_;
  std::shared_ptr<Directory> directory_;
  std::shared_ptr<Archive> archive_;
  platform::State state_;
  std::map<std::string, Shown> shown_;
};

}  // namespace crewd::feishu
