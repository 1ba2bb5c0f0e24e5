#include "crewd/queue/owners.hpp"

#include <algorithm>

#include "crewd/queue/renames.hpp"

namespace crewd::queue {
namespace {

constexpr int wakes_searched_for_owner = 5000;

bool is_same_person(const config::Snapshot& config, const std::string& one, const std::string& other) {
  const auto& links = config.sessions.identity_links;
  return one == other || (links.contains(one) && links.contains(other) && links.at(one) == links.at(other));
}

}  // namespace

std::vector<std::string> owners_to_call(store::Database& db, const config::Snapshot& config,
                                        const chat::Address& place) {
  const config::Account* account = config.find_account(current_name(db, config, place.account));
  if (account != nullptr && !account->owners.empty()) return account->owners;
  std::string person = db.text(R"(SELECT sender FROM inbox WHERE id > (SELECT max(id) FROM inbox) - ? AND account = ?
                                  AND origin = ? AND json_extract(details, '$.owner') ORDER BY id DESC LIMIT 1)",
                               {wakes_searched_for_owner, place.account, Origin::person});
  if (person.empty()) person = chat::History(db).starter(place);
  return person.empty() ? std::vector<std::string>() : std::vector{person};
}

std::string mention_owners(store::Database& db, const config::Snapshot& config, const chat::Address& place) {
  std::string mentions;
  if (place.account == config::local_account) return mentions;
  for (const std::string& owner : owners_to_call(db, config, place)) mentions += fmt::format("<@{}> ", owner);
  return mentions;
}

std::optional<chat::Address> owners_dm(store::Database& db, const config::Snapshot& config) {
  for (const config::Account& account : config.accounts) {
    if (account.id == config::local_account || !account.unusable.empty()) continue;
    const auto owners = account.owners.empty() ? owners_to_call(db, config, {account.id}) : account.owners;
    if (!owners.empty()) return chat::Address{account.id, owners.front()};
  }
  return std::nullopt;
}

bool may_decide(const config::Snapshot& config, std::string_view card_account, const Wake& message) {
  const std::string& heard_on = message.reply_to.account;
  if (heard_on == card_account || heard_on == config::local_account) return message.from_owner;
  // Another of our bots heard it, and that one's owners need not be the card's.
  const config::Account* ours = config.find_account(card_account);
  const config::Account* theirs = config.find_account(heard_on);
  if (!ours || ours->id == config::local_account) return message.from_owner;
  if (!ours->owners.empty()) {
    return std::ranges::any_of(ours->owners,
                               [&](const auto& owner) { return is_same_person(config, owner, message.sender); });
  }
  return message.from_owner && theirs && theirs->owners.empty();
}

bool is_owners_dm(store::Database& db, std::string_view conversation) {
  return db.integer(R"(SELECT json_extract(details, '$.owner') FROM inbox WHERE conversation = ? AND origin = ?
                       ORDER BY id DESC LIMIT 1)",
                    {conversation, Origin::person}) != 0;
}

}  // namespace crewd::queue
