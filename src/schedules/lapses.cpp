#include "lapses.hpp"

#include <algorithm>

#include "crewd/intake/pairing.hpp"
#include "crewd/intake/records.hpp"
#include "crewd/phrases/upkeep.hpp"
#include "crewd/queue/renames.hpp"
#include "crewd/routing/routing.hpp"

#include "job_records.hpp"

namespace crewd::schedules {
namespace {

/// Null for the local chat, which has no gate, and for an account that is not in the config.
const config::Account* account_at(store::Database& db, const config::Snapshot& config, const chat::Address& place) {
  const config::Account* account = config.find_account(queue::current_name(db, config, place.account));
  return account != nullptr && account->id != config::local_account ? account : nullptr;
}

/// Where the config names no owners they are the workspace's admins, whom only the platform knows.
bool is_former_owner(const config::Account* account, const std::string& person) {
  return account != nullptr && !account->owners.empty() && !config::has_id(account->owners, person);
}

/// A job that nobody asked for in a chat was the operator's choice, and may post to whomever the account answers.
bool may_post_to(store::Database& db, const config::Account& account, const CronJob& job) {
  const std::string& person = job.to.conversation;
  if (!is_former_owner(&account, person)) return true;
  const auto own = find_work_of(db, job.id);
  return (!own || work::requests_behind(db, own->id).empty()) &&
         (intake::is_paired(db, account.id, person) || config::has_id(account.allow_from.value.ids, person));
}

std::optional<Lapse> lapse_of_place(store::Database& db, const config::Snapshot& config, const CronJob& job) {
  const chat::Address& place = job.to;
  const config::Account* account = account_at(db, config, place);
  if (account == nullptr || place.conversation.empty()) return std::nullopt;
  const auto kind = account->platform->target(place.conversation).kind;
  if (kind == config::Reference::Kind::person && !may_post_to(db, *account, job)) {
    return Lapse{phrases::job_posts_to_stranger(place.conversation)};
  }
  if (kind != config::Reference::Kind::channel) return std::nullopt;
  const auto refusal = routing::refuse_conversation(*account, intake::known_conversation(db, place.conversation));
  if (!refusal || refusal->reason != routing::Reason::channel_not_allowed) return std::nullopt;
  return Lapse{phrases::job_channel_not_allowed(place.conversation)};
}

/// Whether people asked for the job, and it holds of all their requests.
bool all_who_asked(store::Database& db, const CronJob& job, const auto& holds) {
  const auto own = job.taken_over ? std::nullopt : find_work_of(db, job.id);
  if (!own) return false;
  const auto requests = work::requests_behind(db, own->id);
  return !requests.empty() && std::ranges::all_of(requests, holds);
}

}  // namespace

bool has_lost_its_owners(store::Database& db, const config::Snapshot& config, const CronJob& job) {
  return all_who_asked(db, job, [&](const work::Work& request) {
    return is_former_owner(account_at(db, config, request.thread), request.sender);
  });
}

bool has_lost_its_admins(store::Transaction& tx, const config::Snapshot& config, work::Audiences& audiences,
                         const CronJob& job) {
  return all_who_asked(tx.db(), job, [&](const work::Work& request) {
    const config::Account* account = account_at(tx.db(), config, request.thread);
    return account != nullptr && account->owners.empty() && request.by_owner && audiences.is_from_no_admin(tx, request);
  });
}

std::optional<Lapse> lapse_of(store::Database& db, const config::Snapshot& config, const CronJob& job) {
  if (job.state != JobState::active || job.heartbeat) return std::nullopt;
  auto lapse = has_lost_its_owners(db, config, job) ? Lapse{no_longer_an_owner} : lapse_of_place(db, config, job);
  if (config.find_agent(job.agent) != nullptr) return lapse;
  return Lapse{phrases::job_agent_gone(job.agent), !lapse};
}

}  // namespace crewd::schedules
