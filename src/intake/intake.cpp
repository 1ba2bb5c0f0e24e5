#include "crewd/intake/intake.hpp"

#include <algorithm>

#include "crewd/intake/zones.hpp"

#include "catch_up.hpp"

namespace crewd::intake {

Intake::Intake(Scope& scope, Clock& clock, store::Writer& writer, const config::Live& config,
               const chat::Channels& channels, chat::History& history, queue::Inbox& inbox, queue::Outbox& outbox,
               const Commands& commands)
    : scope_(scope),
      clock_(clock),
      writer_(writer),
      config_(config),
      channels_(channels),
      admission_(std::make_unique<Admission>(writer.db(), config, channels, history, inbox, outbox, commands)),
      gaps_(std::make_unique<Gaps>(clock, writer, channels)),
      catch_up_(std::make_unique<CatchUp>(scope, clock, writer, channels, history, outbox, *admission_, *gaps_)) {
  scope.spawn("keeping time", gaps_->keep_time());
}

Intake::~Intake() = default;

Task<> Intake::starting(std::string account) { return gaps_->begin(std::move(account)); }

void Intake::connected(const std::string& account) {
  const auto channel = channels_.find(account);
  if (!channel) return;
  const chat::Identity identity = channel->identity();
  admission_->learn({account, identity.user_id, identity.bot_id});
  gaps_->open(account, channel->status().alive_at);
  catch_up_->start(account);
  // A heartbeat or a job may need the owner's zone before they have ever written.
  const auto config = config_.get();
  if (const config::Account* settings = config->find_account(account); settings && !settings->owners.empty()) {
    scope_.spawn("the owner's time zone", learn_zone(writer_, channel, settings->owners.front()));
  }
}

void Intake::disconnected(const std::string& account, Time alive_at) {
  catch_up_->pause(account);
  gaps_->open(account, alive_at);
}

Task<Result<>> Intake::receive(chat::Message message) {
  if (admission_->is_echo(message)) co_return Result<>();
  const Arrival arrival = co_await admission_->identify(std::move(message));
  const auto stored = co_await writer_.try_commit([&](store::Transaction& tx) {
    if (!catch_up_->hold(tx, arrival.message)) admission_->admit(tx, arrival);
  });
  // The platform stops offering a message after some minutes, so it is looked for once the store works again.
  if (!stored && arrival.message.account != config::local_account) connected(arrival.message.account);
  co_return stored;
}

Task<Result<>> Intake::edited(chat::Message message, std::vector<std::string> mentioned_before) {
  if (admission_->is_decided(message) || catch_up_->is_held(message) ||
      admission_->asks_anew(message, mentioned_before, clock_.now())) {
    co_return co_await receive(std::move(message));
  }
  co_return co_await writer_.try_commit([&](store::Transaction& tx) { admission_->amend(tx, message); });
}

Task<Result<>> Intake::deleted(chat::Message message) {
  co_return co_await writer_.try_commit([&](store::Transaction& tx) {
    if (deleted_) deleted_(tx, message);
    catch_up_->drop(tx, message);
    admission_->forget(tx, message);
  });
}

Task<Result<>> Intake::pressed(chat::Message message) {
  Arrival arrival = co_await admission_->identify(std::move(message));
  arrival.pressed = true;
  co_return co_await writer_.try_commit([&](store::Transaction& tx) { admission_->admit(tx, arrival); });
}

bool Intake::summon(store::Transaction& tx, const queue::OutboxRow& row, const Addressee& summons) {
  return admission_->summon(tx, row, summons);
}

void Intake::on_decided(std::function<void(routing::Reason)> listener) { admission_->on_decided(std::move(listener)); }

Task<> Intake::check_for_lost_posts(std::vector<chat::Address> threads) {
  return catch_up_->check_for_lost_posts(std::move(threads));
}

bool Intake::catching_up() const {
  return std::ranges::any_of(channels_.all, [&](const auto& account) {
    // One whose token is refused will not catch up by being waited for.
    return missing(account.first) == Missing::any && account.second->status().state != chat::Status::State::failed;
  });
}

Missing Intake::missing(std::string_view account) const {
  const auto gap = gaps_->find(account);
  return !gap ? Missing::none : gap->recent_read ? Missing::old_replies : Missing::any;
}

std::span<const routing::Bot> Intake::bots() const { return admission_->bots(); }

}  // namespace crewd::intake
