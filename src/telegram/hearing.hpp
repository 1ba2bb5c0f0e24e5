// Turns updates into what the Listener takes. Use from the event loop only.
#pragma once

#include <memory>
#include <vector>

#include "api.hpp"
#include "content.hpp"
#include "ledger.hpp"

namespace crewd::telegram {

class Hearing : public std::enable_shared_from_this<Hearing> {
 public:
  Hearing(std::shared_ptr<Api> api, std::shared_ptr<Ledger> ledger)
      : api_(std::move(api)), ledger_(std::move(ledger)) {}

  /// Succeeds once all of them are stored. An update that is taken twice has no further effect.
  Task<Result<>> take(std::vector<wire::Update> updates);

 private:
  /// An update, and the messages that continue its own.
  struct Event {
    wire::Update update;
    std::vector<wire::Message> continued;
  };

  [[nodiscard]] static std::vector<Event> gather(std::vector<wire::Update> updates);
  Task<> let_posts_settle(const std::vector<Event>& events);
  static Task<> handle(std::shared_ptr<Hearing> self, Event event, std::shared_ptr<Result<>> outcome);
  Task<Result<>> hear(const Event& event);
  Task<Result<>> hear_press(const wire::Press& press);
  Task<Result<>> hear_notice(const wire::Message& notice);
  void learn_member(const wire::Peer& person, const wire::Peer& chat);

  [[nodiscard]] Place place_named(const wire::Peer& chat) const;
  [[nodiscard]] Spot spot_of(const wire::Message& message) const;
  [[nodiscard]] Spot spot_of_reply(Spot spot, const wire::Content& parent) const;
  [[nodiscard]] std::string id_of(const wire::Content& message) const;
  [[nodiscard]] chat::Message envelope(const wire::Message& message, const wire::Peer& sender, Spot spot) const;
  void add_quotation(const wire::Message& reply, chat::Message& message) const;
  [[nodiscard]] Said read(std::span<const wire::Content* const> pieces) const;

  std::shared_ptr<Api> api_;
  std::shared_ptr<Ledger> ledger_;
};

}  // namespace crewd::telegram
