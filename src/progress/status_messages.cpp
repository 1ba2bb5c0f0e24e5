#include "status_messages.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/phrases/stopping.hpp"
#include "crewd/work/language.hpp"
#include "crewd/work/status.hpp"

#include "status_text.hpp"

namespace crewd::progress {
namespace {

/// A message that has stood for this long takes no share.
constexpr Duration counted_for = 10min;
/// How long the status waits for a first reply that it could join, and the most bytes that such a reply may have.
constexpr Duration host_awaited = 10s;
constexpr std::size_t longest_host = 750;

/// For each of an account's status messages, so that together they make 10 edits in the first minute, and fewer after.
/// The strictest platform allows 20 messages a minute in a group, edits included, and answers need the rest.
Duration between_edits(Duration elapsed) { return elapsed < 20s ? 4s : 8s; }

/// How long the time and the cost may stand while nothing else changes.
Duration figures_last(Duration elapsed) { return std::max<Duration>(1min, elapsed / 10); }

}  // namespace

bool is_status(const queue::Outgoing& post) { return post.key.starts_with(work::status_prefix); }

std::optional<Time> StatusMessages::update(store::Transaction& tx, Followed followed, const Outline& outline) {
  store::Database& db = tx.db();
  const work::Work& root = outline.front().work;
  const bool live = is_live(outline);
  const bool running = std::ranges::count(outline, Standing::working, &Part::standing) > 0;
  if (followed.fingerprint.empty()) {
    // A card says all that there is to say of one agent that waits for it.
    if (!live || (outline.size() == 1 && !(running && steps.contains(root.session)))) return std::nullopt;
    const Time due =
        std::min(followed.since, tx.now()) + (expects_host(outline) ? host_awaited : brief_with_colleagues);
    if (outline.size() > 1 && followed.since <= tx.now() && tx.now() < due) return due;
    if (outline.size() == 1 && tx.now() < root.started_at + brief_alone) return root.started_at + brief_alone;
  }
  // Someone may have deleted it. Only its last words are worth another try.
  const auto last = outbox_.find(followed.last_key);
  if (live && last && last->delivery == queue::Delivery::parked) return std::nullopt;

  const chat::Language in = work::language_of(db, root.id);
  const auto step = [&](const Part& part) -> std::optional<std::string> {
    if (!audiences_.may_show(tx, part.work.id, root.thread)) return std::nullopt;
    const auto found = steps.find(part.work.session);
    return found == steps.end() ? "" : found->second;
  };
  const std::string headline = headline_of(outline, in);
  const auto host = host_of(root);
  const std::string lines = lines_of(outline, step, host ? std::min(host->text.size(), longest_host) : 0, in);
  const Duration elapsed = tx.now() - root.started_at;
  const std::string said = fingerprint(headline + lines);
  if (live && followed.shown_at <= tx.now()) {
    const Duration pace = between_edits(elapsed) *
                          std::max<std::int64_t>(count_shown(db, root.thread.account, tx.now() - counted_for), 1);
    const bool is_news = said != followed.fingerprint;
    if (!is_news && !running) return std::nullopt;
    const Time due = followed.shown_at + (is_news ? pace : std::max(pace, figures_last(elapsed)));
    if (tx.now() < due) return due;
  }
  followed.fingerprint = said;
  queue::Outgoing status{.key = work::status_key(root),
                         .to = root.thread,
                         .text = headline + figures_of(elapsed, agent::cost_of_request(db, root.id), in) + lines,
                         .notice = true};
  if (live) status.buttons = {{phrases::stop(in), "/stop", chat::Button::Style::danger}};
  post(tx, followed, std::move(status), host);
  return running ? std::optional(tx.now() + figures_last(elapsed)) : std::nullopt;
}

std::optional<queue::OutboxRow> StatusMessages::host_of(const work::Work& root) const {
  // A platform that adds a button by posting anew leaves the old post at a top level. The local chats show no edits.
  if (root.thread.thread.empty() || root.thread.account == config::local_account) return std::nullopt;
  const auto first = outbox_.find(work::status_key(root));
  auto reply = outbox_.find(first ? first->replaces : inbox_.find(root.key).value_or(queue::Item{}).reply);
  // Progress is kept only for a reply in several parts.
  if (!reply || reply->notice || reply->to != root.thread || reply->parts_sent > 0) return std::nullopt;
  const auto said = history_.find(root.thread.conversation, reply->message);
  const bool stands = said && !said->deleted;
  if (stands) reply->text = said->text;
  // An edit may call again whoever is mentioned.
  if (!first && (!stands || reply->text.size() > longest_host || reply->text.contains('@'))) return std::nullopt;
  return reply;
}

/// A delegator's turn ends soon after it has handed over.
bool StatusMessages::expects_host(const Outline& outline) const {
  const auto asked = inbox_.find(outline.front().work.key);
  const auto is_delegated = [](const Part& part) {
    return part.depth == 1 && part.work.kind == work::Kind::delegation;
  };
  return asked && !asked->finished_at && std::ranges::any_of(outline, is_delegated);
}

void StatusMessages::post(store::Transaction& tx, Followed& followed, queue::Outgoing status,
                          const std::optional<queue::OutboxRow>& host) {
  if (const auto first = outbox_.find(status.key)) {
    if (first->message.empty()) return;
    // Without the reply's words, an edit would wipe them out.
    if (!host && !first->replaces.empty()) return;
    status.replaces = status.key;
    status.key += ":" + random_id(8);
  }
  if (host) {
    status.text = host->text + "\n\n" + status.text;
    status.agent = host->agent;
    status.replaces = host->key;
  }
  outbox_.add(tx, status);
  followed.shown_at = tx.now();
  followed.last_key = status.key;
  save(tx, followed);
}

}  // namespace crewd::progress
