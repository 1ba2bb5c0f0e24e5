#include "crewd/work/audience.hpp"

#include <algorithm>

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/messaging.hpp"
#include "crewd/phrases/refusals.hpp"
#include "crewd/queue/renames.hpp"

namespace crewd::work {
namespace {

/// Not every app is told when people come and go.
constexpr Duration answer_life = 5min;
constexpr Duration failure_life = 10s;
constexpr Duration longest_question = 8s;
constexpr int most_open_questions = 32;
constexpr std::size_t most_answers_held = 2000;
constexpr int longest_thread_searched = 500;

bool is_nowhere(const chat::Address& place) { return place.conversation.empty(); }
bool is_local(const chat::Address& place) { return place.account == config::local_account; }

std::unexpected<Error> unknown(const chat::Fault& fault) { return phrases::counts_as_private.error(fault.message); }

/// No answer means that work is refused or moved, which one dropped call should not cause.
Task<Result<chat::Audience, chat::Fault>> ask_twice(chat::Channel& channel, std::string conversation, Clock& clock) {
  auto told = co_await channel.audience(conversation);
  if (told || told.error().kind != chat::Fault::Kind::transient) co_return told;
  const Duration pause = told.error().retry_after.value_or(250ms);
  if (pause > longest_question / 2) co_return told;
  co_await clock.sleep(pause);
  co_return co_await channel.audience(std::move(conversation));
}

/// Someone whom session.identityLinks lists is the same person under each of their ids.
std::string person_of(const config::Snapshot& config, const std::string& id) {
  const auto link = config.sessions.identity_links.find(id);
  return link == config.sessions.identity_links.end() ? id : "linked " + link->second;
}

chat::Audience with_people_linked(const config::Snapshot& config, chat::Audience audience) {
  for (std::set<std::string>* ids : {&audience.members, &audience.guests}) {
    for (const std::string& id : std::exchange(*ids, {})) ids->insert(person_of(config, id));
  }
  return audience;
}

bool includes_everyone(const config::Snapshot& config, const chat::Audience& source, const chat::Audience& readers) {
  if (source.workspace == readers.workspace || config.sessions.identity_links.empty()) return source.includes(readers);
  return with_people_linked(config, source).includes(with_people_linked(config, readers));
}

}  // namespace

Audiences::Audiences(Scope& scope, Clock& clock, const config::Live& config, chat::Channels& channels,
                     const chat::History& history, Known known)
    : scope_(scope), clock_(clock), config_(config), channels_(channels), history_(history), known_(std::move(known)) {
  channels.audiences_changed = [this] { forget(); };
}

const Audiences::Answer& Audiences::answer_for(store::Transaction& tx, const chat::Address& place) {
  const Key key{queue::current_name(tx.db(), *config_.get(), place.account), place.conversation};
  Answer& answer = answers_[key];
  if (clock_.awake() < answer.fresh_until) return answer;
  if (!answer.asking && asking_ < most_open_questions) {
    answer.asking = true;
    ++asking_;
    scope_.spawn("who can read a conversation", ask(key));
  }
  tx.redo_after([this] { return answered(); });
  return answer;
}

Task<> Audiences::ask(Key key) {
  const Finally done([&] {
    answers_[key].asking = false;
    --asking_;
    answered_.notify();
  });
  answers_[key].overtaken = false;
  Result<chat::Audience, chat::Fault> told = std::unexpected(chat::Fault{.message = "the account is not running"});
  if (const auto channel = channels_.find(key.first)) {
    told = (co_await within(clock_, longest_question, ask_twice(*channel, key.second, clock_)))
               .value_or(std::unexpected(chat::Fault{.message = "the chat did not answer in time"}));
  }
  if (answers_.size() > most_answers_held) {
    std::erase_if(answers_,
                  [&](const auto& each) { return !each.second.asking && each.second.fresh_until < clock_.awake(); });
  }
  Answer& answer = answers_[key];
  if (answer.overtaken) co_return;
  answer.fresh_until = clock_.awake() + (told ? answer_life : failure_life);
  if (!told) log::info("[{}] it is not known who can read {}: {}", key.first, key.second, told.error().message);
  // An old answer serves through an outage.
  if (told || !answer.audience || told.error().kind == chat::Fault::Kind::permanent) answer.audience = std::move(told);
}

Task<> Audiences::answered() {
  const Duration deadline = clock_.awake() + longest_question;
  while (asking_ > 0 && clock_.awake() < deadline) co_await answered_.wait_for(clock_, deadline - clock_.awake());
}

void Audiences::forget() {
  std::erase_if(answers_, [](const auto& each) { return !each.second.asking; });
  for (auto& [key, answer] : answers_) answer = {.asking = true, .overtaken = true};
}

bool Audiences::has_only_owners(const chat::Address& place, const chat::Audience& audience) const {
  const auto config = config_.get();
  const config::Account* account = config->find_account(place.account);
  if (account == nullptr || audience.partial || !audience.guests.empty()) return false;
  return std::ranges::all_of(audience.members, [&](const std::string& person) {
    return account->owners.empty() ? audience.admins.contains(person) : contains_ignoring_case(account->owners, person);
  });
}

Result<> Audiences::may_pass(store::Transaction& tx, const chat::Address& from, const chat::Address& to) {
  // Whoever can use the local chat can read the database.
  if (is_nowhere(from) || is_nowhere(to) || is_local(to)) return {};
  if (!is_local(from) && from.conversation == to.conversation) return {};
  const auto& readers = answer_for(tx, to).audience;
  if (is_local(from)) {
    if (!readers) return unknown(readers.error());
    return has_only_owners(to, *readers) ? Result<>() : fail("is private");
  }
  const auto& source = answer_for(tx, from).audience;
  if (!source) return unknown(source.error());
  const bool is_open_there = source->open && &config::platform_of(from.account) == &config::platform_of(to.account);
  if (!readers) return is_open_there ? Result<>() : unknown(readers.error());
  if (readers->unseen && is_open_there) return {};
  // An owner has another id in another workspace.
  const bool between_owners = source->workspace != readers->workspace && has_only_owners(to, *readers) &&
                              (source->open || has_only_owners(from, *source));
  return between_owners || includes_everyone(*config_.get(), *source, *readers) ? Result<>() : fail("is private");
}

bool Audiences::is_crews_own(const chat::Address& thread) const {
  const auto is_ours = [](const chat::HistoryRow& row) {
    return row.author == chat::Author::agent || row.author == chat::Author::daemon;
  };
  const auto root = history_.find(thread.conversation, thread.thread);
  if (!root || !is_ours(*root)) return false;
  const auto said = history_.between(thread, 0, history_.latest_sequence(), longest_thread_searched);
  return std::ssize(said) < longest_thread_searched &&
         std::ranges::all_of(said, [&](const chat::HistoryRow& row) { return row.hidden || is_ours(row); });
}

/// Work in a narrower channel than it was asked for in may read nothing of that channel. So until someone speaks in its
/// thread, it holds only what came from above.
Result<> Audiences::check_source(store::Database& db, Id id, const Check& check) const {
  for (auto work = find(db, id); work; work = find(db, work->parent)) {
    if (is_nowhere(work->thread)) continue;
    const Result<> passes = check(work->thread);
    if (passes || work->parent == 0 || !is_crews_own(work->thread)) return passes;
    if (is_nowhere(find(db, work->parent).value_or(Work{}).thread)) return passes;
  }
  // Such as a job that posts nowhere.
  for (const Work& request : requests_behind(db, id)) {
    CREWD_TRY(is_nowhere(request.thread) ? Result<>() : check(request.thread));
  }
  return {};
}

Result<> Audiences::may_show(store::Transaction& tx, Id work, const chat::Address& to) {
  return check_source(tx.db(), work, [&](const chat::Address& from) { return may_pass(tx, from, to); });
}

std::vector<chat::Address> Audiences::crew_channels(store::Database& db) const {
  const auto config = config_.get();
  std::map<std::string, std::string> account_by_channel;
  for (const config::Account& account : config->accounts) {
    if (account.id == config::local_account || !account.unusable.empty()) continue;
    for (const auto& [id, rules] : account.channels_by_id) {
      if (rules.enabled.value) account_by_channel.emplace(id, account.id);
    }
    if (account.group_policy.value != config::GroupPolicy::open && !account.has_wildcard &&
        account.channels_by_name.empty() && account.inside.empty()) {
      continue;
    }
    for (const chat::Conversation& known : known_(db)) {
      if (known.kind == chat::Kind::channel && &config::platform_of(known.id) == account.platform)
        account_by_channel.emplace(known.id, account.id);
    }
  }
  std::vector<chat::Address> channels;
  for (const auto& [id, account] : account_by_channel) channels.push_back({account, id, ""});
  return channels;
}

Result<> Audiences::may_keep(store::Transaction& tx, Id work) {
  return check_source(tx.db(), work, [&](const chat::Address& from) -> Result<> {
    Result<> verdict;
    for (const chat::Address& channel : crew_channels(tx.db())) {
      const auto& readers = answer_for(tx, channel).audience;
      // Nobody can ask for anything in a channel that the bot cannot see.
      if (readers && readers->unseen) continue;
      Result<> passes = may_pass(tx, from, channel);
      // While answers are missing, the rest are asked for too.
      if (!passes && readers) return passes;
      if (!passes) verdict = std::move(passes);
    }
    return verdict;
  });
}

/// The converse of check_source(): what is said in the crew's own thread goes up unchecked.
std::vector<chat::Address> Audiences::places_reached_by(store::Database& db, Id id) const {
  std::vector<chat::Address> places;
  for (auto work = find(db, id); work; work = find(db, work->parent)) {
    places.push_back(work->thread);
    if (is_nowhere(work->thread)) continue;
    if (!is_crews_own(work->thread)) break;
    // Other work can wake a delegate in its thread, and it still reports to its delegator.
    if (work->owns_session) continue;
    for (const Work& above : above_session(db, work->session)) places.push_back(above.thread);
  }
  return places;
}

Result<> Audiences::may_read(store::Transaction& tx, Id reader, const chat::Address& from) {
  for (const chat::Address& place : places_reached_by(tx.db(), reader)) {
    const Result<> passes = may_pass(tx, from, place);
    if (passes) continue;
    // The thread under its own anchor holds nothing else of that channel.
    const bool is_its_own = is_crews_own(from) && history_.find(from.conversation, from.thread).value().session ==
                                                      find(tx.db(), reader).value().session;
    return is_its_own ? Result<>() : passes;
  }
  return {};
}

Result<> Audiences::may_read(store::Transaction& tx, Id reader, Id work) {
  return check_source(tx.db(), work, [&](const chat::Address& from) { return may_read(tx, reader, from); });
}

Result<> Audiences::may_read_session(store::Transaction& tx, Id reader, std::string_view session,
                                     const chat::Address& last) {
  bool has_last = false;
  for (const Work& work : latest_by_conversation(tx.db(), session)) {
    // A call over HTTP is as private as the local chat.
    const bool is_call = work.kind == Kind::request && is_nowhere(work.thread);
    if (Result<> passes = is_call ? may_read(tx, reader, owners_only()) : may_read(tx, reader, work.id); !passes) {
      return passes;
    }
    has_last = has_last || work.thread.conversation == last.conversation;
  }
  return has_last ? Result<>() : may_read(tx, reader, last);
}

Result<> Audiences::may_post(store::Transaction& tx, Id work, const chat::Address& to) {
  for (const Work& request : requests_behind(tx.db(), work)) {
    if (request.by_owner || is_nowhere(request.thread) || may_pass(tx, to, request.thread)) continue;
    const auto& there = answer_for(tx, to).audience;
    if (!there) return unknown(there.error());
    const auto config = config_.get();
    const bool is_open_to_them =
        there->open && &config::platform_of(request.thread.account) == &config::platform_of(to.account);
    if (!is_open_to_them && !with_people_linked(*config, *there).names(person_of(*config, request.sender)))
      return fail("is private");
  }
  return {};
}

bool Audiences::is_gone(store::Transaction& tx, const chat::Address& place) {
  if (is_nowhere(place) || is_local(place)) return false;
  const auto& readers = answer_for(tx, place).audience;
  return readers && (readers->archived || readers->unseen);
}

bool Audiences::is_from_no_admin(store::Transaction& tx, const Work& request) {
  const auto& dm = answer_for(tx, {request.thread.account, request.sender, ""}).audience;
  return dm && dm->admins_listed_at > request.started_at && !dm->admins.contains(request.sender);
}

chat::Address owners_only() { return {config::local_account, "OWNER", ""}; }

namespace {

bool is_from_visitor(const config::Snapshot& config, const Work& request) {
  if (request.conversation_kind != chat::Kind::direct || request.by_owner) return false;
  const config::Account* account = config.find_account(request.thread.account);
  return !(account != nullptr && contains_ignoring_case(account->owners, request.sender)) &&
         !contains_ignoring_case(config.messaging->trusted_people, request.sender);
}

}  // namespace

std::string visitor_behind(store::Database& db, const config::Snapshot& config, const queue::Wake& wake) {
  const bool is_request = wake.origin == queue::Origin::person || wake.origin == queue::Origin::outside_bot;
  for (const Work& request : is_request ? std::vector{begun_by(wake)} : requests_behind(db, wake.work)) {
    if (is_from_visitor(config, request)) return request.thread.conversation;
  }
  return {};
}

}  // namespace crewd::work
