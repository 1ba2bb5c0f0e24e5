#include "crewd/agent/zone.hpp"

#include "crewd/intake/zones.hpp"

namespace crewd::agent {

std::string zone_of(store::Database& db, const Turn& turn) {
  std::string_view person;
  for (const queue::Item& wake : turn.wakes) {
    if (wake.origin == queue::Origin::person && wake.reply_to.account != config::local_account) person = wake.sender;
  }
  return intake::zone_of(db, *turn.config, turn.reply_to().account, person);
}

}  // namespace crewd::agent
