// Telegram's side of posting. Use from the event loop only.
#pragma once

#include <memory>

#include "crewd/platform/poster.hpp"

#include "api.hpp"
#include "ledger.hpp"
#include "threads.hpp"

namespace crewd::telegram {

class Messenger final : public platform::Messenger {
 public:
  Messenger(std::shared_ptr<Api> api, std::shared_ptr<Ledger> ledger)
      : api_(std::move(api)), ledger_(std::move(ledger)) {}

  [[nodiscard]] std::vector<std::string> split(std::string_view markdown) const override;
  Task<bool> get_ready(int connections) override { return api_->client.preconnect(connections); }
  Task<Done> prepare(chat::Post& post, Pace pace) override;
  Task<Sent> send(chat::Post post, Pace pace) override;
  Task<Done> edit(chat::Post post, std::string id, Pace pace) override;
  Task<Done> remove(chat::Address where, std::string id) override;
  Task<Result<std::optional<platform::Traces>, Fault>> search(chat::Post post, Pace pace) override;
  [[nodiscard]] chat::Posted posted(const chat::Post& post, std::string id) const override;
  [[nodiscard]] std::unique_ptr<platform::WorkSign> sign_for(const chat::Work& work) override;

 private:
  Task<Sent> send_one(const chat::Post& post, Pace pace);
  Task<Answer> send_file(const chat::Post& post, Json arguments);
  Task<Answer> write(std::string method, Json arguments, const chat::Post& post, Pace pace,
                     const net::FormPart* upload = nullptr);
  Task<Fault> readdressed(Fault failure, const chat::Address& to, const Destination& where);

  std::shared_ptr<Api> api_;
  std::shared_ptr<Ledger> ledger_;
};

}  // namespace crewd::telegram
