// The calls that post, change and find messages. Each carries its key in its metadata. Use from the event loop only.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "crewd/platform/poster.hpp"

#include "api.hpp"

namespace crewd::slack {

class Messenger final : public platform::Messenger {
 public:
  explicit Messenger(std::shared_ptr<Api> api) : api_(std::move(api)) {}

  [[nodiscard]] std::vector<std::string> split(std::string_view markdown) const override;
  Task<bool> get_ready(int connections) override {
    return api_->http().preconnect(api_->credentials().api_url, connections);
  }
  Task<Done> prepare(chat::Post& post, Pace pace) override;
  Task<Sent> send(chat::Post post, Pace pace) override;
  Task<Done> edit(chat::Post post, std::string id, Pace pace) override;
  Task<Done> remove(chat::Address where, std::string id) override;
  Task<Result<std::optional<platform::Traces>, Fault>> search(chat::Post post, Pace pace) override;
  [[nodiscard]] chat::Posted posted(const chat::Post& post, std::string id) const override;
  [[nodiscard]] std::unique_ptr<platform::WorkSign> sign_for(const chat::Work& work) override;

 private:
  std::string remember_direct(const std::string& user, const std::string& channel);
  [[nodiscard]] bool as_persona(const chat::Post& post) const;

  std::shared_ptr<Api> api_;
  std::map<std::string, std::string> direct_channels_;  ///< By user.
};

}  // namespace crewd::slack
