#include "crewd/intake/zones.hpp"

#include "crewd/base/zones.hpp"
#include "crewd/config/schedules.hpp"
#include "crewd/queue/owners.hpp"

namespace crewd::intake {
namespace {

std::string stored_zone(store::Database& db, std::string_view person) {
  return db.text("SELECT zone FROM zones WHERE person = ?", {person});
}

}  // namespace

std::string zone_of(store::Database& db, const config::Snapshot& config, std::string_view account,
                    std::string_view person) {
  if (!config.schedules->user_zone.empty()) return config.schedules->user_zone;
  if (!person.empty()) return stored_zone(db, person);
  const bool has_profiles = !account.empty() && account != config::local_account;
  const auto owners = queue::owners_to_call(db, config, {has_profiles ? std::string(account) : config.default_account});
  return owners.empty() ? "" : stored_zone(db, owners.front());
}

Task<> learn_zone(store::Writer& writer, std::shared_ptr<chat::Channel> channel, std::string person) {
  const std::string zone = (co_await channel->person(person)).value_or(chat::Person{}).zone;
  if (zone.empty() || zone == stored_zone(writer.db(), person) || !check_zone(zone)) co_return;
  std::ignore = co_await writer.try_commit(
      [&](store::Transaction& tx) { tx.run("REPLACE INTO zones VALUES (?, ?)", {person, zone}); });
}

}  // namespace crewd::intake
