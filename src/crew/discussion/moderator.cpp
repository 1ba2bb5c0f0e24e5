#include "moderator.hpp"

#include <algorithm>

#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/phrases/discussions.hpp"
#include "crewd/queue/owners.hpp"
#include "crewd/queue/renames.hpp"

#include "../tasks/steps.hpp"
#include "notes.hpp"
#include "records.hpp"
#include "terms.hpp"

namespace crewd::crew {
namespace {

constexpr const char* silence_kind = "discussion.silence";
constexpr Duration longest_silence = 30min;
constexpr int posts_searched = 50;

/// One that may hand work to nobody must not get round that by writing a spec.
bool may_ask_anyone(const config::Agent* agent) {
  return agent != nullptr && (agent->role.empty() || !agent->delegates_to.empty());
}

chat::Language language_of(store::Database& db, const Discussion& discussion) {
  return chat::language_at(db, discussion.thread).value_or(chat::language_of(discussion.topic));
}

std::string reminder_key(const Discussion& discussion) {
  return fmt::format("discussion:{}:reminder:{}", discussion.id, discussion.round);
}

bool may_start_discussion(const agent::Turn& turn) {
  if (turn.reply_to().conversation.empty() || turn.first().kind != queue::WakeKind::message) return false;
  const config::Agent* agent = turn.agent();
  if (!may_ask_anyone(agent)) return false;
  return agent->role == "orchestrator" ||
         std::ranges::any_of(turn.wakes, [](const auto& wake) { return forms::mentions_discussion(wake.text); });
}

}  // namespace

std::optional<chat::HistoryRow> last_post(const chat::History& history, const agent::Turn& turn) {
  const auto posts = history.between(turn.reply_to(), turn.first().heard, history.latest_sequence(), posts_searched);
  const auto own = std::find_if(posts.rbegin(), posts.rend(), [&](const chat::HistoryRow& said) {
    return said.author == chat::Author::agent && said.session == turn.session.key;
  });
  return own == posts.rend() ? std::nullopt : std::optional(*own);
}

Moderator::Moderator(store::Database& db, const config::Live& config, const chat::History& history, queue::Inbox& inbox,
                     queue::Outbox& outbox, queue::Timers& timers, intake::Intake& intake, Tasks& tasks,
                     const Names& names)
    : db_(db),
      config_(config),
      history_(history),
      inbox_(inbox),
      outbox_(outbox),
      timers_(timers),
      intake_(intake),
      tasks_(tasks),
      names_(names) {
  outbox.on_settled([this](store::Transaction& tx, const queue::OutboxRow& row) {
    if (row.hands_over) return;
    for (const PendingWake& next : take_cues(tx, row.key)) cue(tx, row, next.agent, next.discussion);
  });
  timers.on(silence_kind, [this](store::Transaction& tx, const queue::Timer& timer) {
    if (auto discussion = find_discussion(db_, to_integer(timer.key).value_or(0)))
      timed_out(tx, std::move(*discussion));
  });
}

std::optional<Discussion> Moderator::going_on(const chat::Address& thread) const {
  auto discussion = thread.conversation.empty() ? std::nullopt : discussion_in(db_, thread);
  return discussion && discussion->state != DiscussionState::closed ? discussion : std::nullopt;
}

std::optional<Discussion> Moderator::discussion_for(store::Transaction& tx, const agent::Turn& turn,
                                                    const queue::Outgoing& post) const {
  const std::string& agent = turn.session.agent;
  auto discussion = going_on(post.to);
  if (discussion && discussion->orchestrator != agent)
    return takes_part(*discussion, agent) ? discussion : std::nullopt;

  auto spec = forms::read_spec(mask_secrets(post.text));
  // A person's spec starts one when the agent that was given it turns to a colleague.
  if (!spec && !discussion && turn.first().origin == queue::Origin::person) {
    spec = forms::read_spec(turn.first().text);
    if (spec && names_.addressees(post).empty()) spec.reset();
  }
  if (!spec || post.to.conversation.empty()) return discussion;
  if (!discussion) {
    discussion =
        Discussion{.thread = post.to,
                   .orchestrator = agent,
                   .session = same_place(post.to, turn.reply_to()) ? turn.session.key
                                                                   : names_.summons_for(agent, post.to).route.session,
                   .person = turn.first().origin == queue::Origin::person ? turn.first().sender
                                                                          : history_.starter(turn.reply_to()),
                   .speakers = {agent},
                   .started_at = tx.now()};
  }
  spec->max_rounds = round_limit(turn, spec->max_rounds);
  adopt_spec(*discussion, *spec);
  return discussion;
}

bool Moderator::has_more_coming(const agent::Turn& turn, const Discussion& discussion) const {
  return expects_wake(db_, turn.session.key) || is_cued(db_, {discussion.id, turn.session.agent}) ||
         !inbox_.open(turn.session.key, turn.wakes.back().id).empty();
}

Result<> Moderator::check_question(const agent::Turn& turn, const std::string& question) const {
  const auto asked = names_.addressees({.to = turn.reply_to(), .text = question, .agent = turn.session.agent});
  const Handles handle = [&](const std::string& agent) { return names_.handle(agent, turn.reply_to()); };
  if (asked.empty()) {
    return fail("The message mentions no colleague, so nobody would answer. They are: {}.",
                colleagues_of(*turn.config, turn.session.agent, handle));
  }
  for (const std::string& agent : asked) {
    if (may_ask_anyone(turn.agent()) || names_.summons_for(agent, turn.reply_to()).invited) continue;
    return fail("{} hands work to nobody, so it can ask only those whom a person has named here, and {} is not one.",
                turn.session.agent, agent);
  }
  return {};
}

std::optional<queue::Outgoing> Moderator::hear(store::Transaction& tx, const agent::Turn& turn, queue::Outgoing& post,
                                               std::optional<queue::Ending> ending) {
  auto discussion = discussion_for(tx, turn, post);
  if (!discussion) return std::nullopt;
  post.hands_over = false;
  const bool spoke =
      !post.text.empty() && !post.notice && ending.value_or(queue::Ending::answered) == queue::Ending::answered;
  const auto earlier = spoke ? std::nullopt : last_post(history_, turn);
  Contribution said{.agent = turn.session.agent,
                    .attended = turn.attended(),
                    .final = ending && !has_more_coming(turn, *discussion),
                    .silent = !spoke && !earlier};
  if (spoke) {
    said.addressees = names_.addressees(post);
    said.marks = forms::read_spec(post.text) ? std::nullopt : forms::read_marks(post.text, discussion->criteria.size());
    said.close = forms::read_close(mask_secrets(post.text));
    said.may_be_reminded =
        !forms::asks(post.text) && chat::mentions_in(post.text).empty() && !inbox_.find(reminder_key(*discussion));
  }
  if (ending == queue::Ending::stopped) pause(*discussion, Halt::needs_person);
  const Move move = ending == queue::Ending::stopped ? Move{} : advance(*discussion, said);
  save(tx, *discussion);
  if (move.remind) remind(tx, turn, *discussion);
  if (discussion->state == DiscussionState::closed) record_close(tx, tasks_, turn, *discussion, said.close.value());

  // Handing back undoes the hop that the question took: rounds are bounded by the discussion's own limit.
  if (said.agent != discussion->orchestrator) post.hops = std::max(turn.next_hop() - 2, 0);
  for (const std::string& agent : move.wake) {
    if (spoke) {
      add_cue(tx, post.key, {discussion->id, agent});
    } else if (earlier) {
      queue::OutboxRow row{
          {.to = post.to, .text = earlier->text, .agent = said.agent, .hops = post.hops, .work = post.work}};
      row.message = earlier->id;
      cue(tx, row, agent, discussion->id);
    }
  }
  const bool called_already = !discussion->person.empty() && chat::mentions(post.text, discussion->person);
  return move.call_person && !called_already ? std::optional(call(*discussion, post.key)) : std::nullopt;
}

void Moderator::save(store::Transaction& tx, Discussion& discussion) {
  save_discussion(tx, discussion);
  const std::string key = std::to_string(discussion.id);
  if (discussion.state != DiscussionState::running) return timers_.cancel(tx, silence_kind, key);
  timers_.set(tx, {.kind = silence_kind, .key = key, .due = tx.now() + longest_silence, .deadline = true});
}

void Moderator::remind(store::Transaction& tx, const agent::Turn& turn, const Discussion& discussion) {
  // Should it be refused, the silence is noticed.
  std::ignore = inbox_.add(tx, {.key = reminder_key(discussion),
                                .agent = turn.session.agent,
                                .session = turn.session.key,
                                .reply_to = turn.reply_to(),
                                .work = turn.first().work,
                                .text = std::string(floor_reminder),
                                .kind = queue::WakeKind::task_reminder});
}

void Moderator::cue(store::Transaction& tx, const queue::OutboxRow& row, const std::string& agent, std::int64_t id) {
  auto discussion = find_discussion(db_, id);
  if (!discussion || !has_floor(*discussion, agent)) return;
  discussion->thread.account = queue::current_name(db_, *config_.get(), discussion->thread.account);
  // A spec posted at the top level of a channel is the root of its discussion's thread.
  if (discussion->thread.thread.empty() && !row.message.empty()) {
    discussion->thread.thread = row.message;
    discussion->session = names_.summons_for(discussion->orchestrator, discussion->thread).route.session;
    save(tx, *discussion);
  }
  intake::Addressee summons = names_.summons_for(agent, discussion->thread);
  summons.counted = false;
  // The role matrix is for handing over work, and a question is none.
  if (may_ask_anyone(config_.get()->find_agent(discussion->orchestrator))) summons.invited = true;
  if (agent == discussion->orchestrator) {
    summons.invited = true;
    summons.route.session = discussion->session;
    summons.route.reply_to = discussion->thread;
  }
  if (intake_.summon(tx, row, summons)) return;

  std::erase(discussion->speakers, agent);
  std::erase(discussion->workers, agent);
  const bool paused = discussion->speakers.empty() && pause(*discussion, Halt::needs_person);
  save(tx, *discussion);
  if (!paused) return;
  queue::Outgoing notice = call(*discussion, row.key);
  notice.text += phrases::speaker_not_woken(language_of(db_, *discussion), agent);
  outbox_.add(tx, notice);
}

void Moderator::timed_out(store::Transaction& tx, Discussion discussion) {
  if (!pause(discussion, Halt::silence)) return;
  save(tx, discussion);
  outbox_.add(tx, call(discussion, iso_time(tx.now())));
}

std::vector<std::pair<Discussion, std::string>> Moderator::deserted() const {
  const auto config = config_.get();
  std::vector<std::pair<Discussion, std::string>> found;
  for (const Discussion& discussion : running_discussions(db_)) {
    std::vector<std::string> needed = discussion.speakers;
    needed.push_back(discussion.orchestrator);
    const auto gone = std::ranges::find(needed, nullptr, [&](const std::string& id) { return config->find_agent(id); });
    if (gone != needed.end()) found.emplace_back(discussion, *gone);
  }
  return found;
}

void Moderator::pause_deserted(store::Transaction& tx) {
  for (auto& [discussion, agent] : deserted()) {
    pause(discussion, Halt::needs_person);
    save(tx, discussion);
    queue::Outgoing notice = call(discussion, iso_time(tx.now()));
    notice.text += phrases::speaker_removed(language_of(db_, discussion), agent);
    outbox_.add(tx, notice);
  }
}

queue::Outgoing Moderator::call(const Discussion& discussion, std::string_view cause) const {
  const std::string text = discussion.person.empty() ? queue::mention_owners(db_, *config_.get(), discussion.thread)
                                                     : fmt::format("<@{}> ", discussion.person);
  return {.key = fmt::format("discussion:{}:call:{}", discussion.id, cause),
          .to = discussion.thread,
          .text = text + call_for_person(discussion, language_of(db_, discussion)),
          .notice = true};
}

std::string Moderator::note(const agent::Turn& turn) const {
  const Handles handle = [&](const std::string& agent) { return names_.handle(agent, turn.reply_to()); };
  if (const auto discussion = going_on(thread_of(turn))) {
    return takes_part(*discussion, turn.session.agent) ? discussion_note(*discussion, turn.session.agent, handle) : "";
  }
  if (may_start_discussion(turn))
    return invitation_note(colleagues_of(*turn.config, turn.session.agent, handle), round_limit(turn, {}));
  const queue::Item& wake = turn.first();
  const bool called = wake.origin == queue::Origin::agent || wake.origin == queue::Origin::reply;
  if (!called || wake.kind != queue::WakeKind::message || current_task(db_, turn.session.key)) return {};
  return fmt::format("[{} hears your reply only if it says {}.]", wake.sender, handle(wake.sender));
}

void Moderator::share_folder(const agent::Turn& turn, permissions::Boundary& boundary) const {
  const chat::Address& thread = turn.reply_to();
  // An orchestrator may write its spec's file before it posts the spec.
  if (thread.conversation.empty() || !(may_start_discussion(turn) || discussion_in(db_, thread))) return;
  std::string name = thread.conversation + "-" + thread.thread;
  std::ranges::replace_if(name, [](char letter) { return letter == '/' || letter == '.'; }, '-');
  const fs::path folder = turn.config->paths.state / "discussions" / name;
  if (const auto made = make_private_folder(folder); !made) return log::warn("[crew] {}", made.error().message);
  boundary.add(folder, permissions::Access::write);
  boundary.alias(boundary.workspace() / "discussions", folder);
}

}  // namespace crewd::crew
