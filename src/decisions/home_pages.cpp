#include "crewd/decisions/home_pages.hpp"

#include "crewd/base/text.hpp"
#include "crewd/permissions/inert.hpp"
#include "crewd/routing/routing.hpp"

namespace crewd::decisions {
namespace {

constexpr Duration gather_changes_for = 500ms;
constexpr int decisions_counted = 200;
constexpr std::size_t most_cards = 24;
constexpr std::size_t longest_card_detail = 1500;

chat::Card card_for(const Decision& decision, std::string_view account) {
  const std::string detail = permissions::inert(decision.detail);
  const bool whole = detail.size() <= longest_card_detail;
  const bool here = decision.thread.account == account && !decision.thread.conversation.empty();
  chat::Card card{.about = decision.thread};
  // Nobody should agree to what they have seen only the start of.
  if (whole && here) card.buttons = decision.buttons;
  card.text =
      fmt::format("{}Since {}\n```\n{}\n{}{}\n```", here ? fmt::format("<#{}> · ", decision.thread.conversation) : "",
                  local_time(decision.since, "%b %d, %H:%M %Z"), permissions::inert(excerpt(decision.title, 300)),
                  head(detail, longest_card_detail), whole ? "" : "…");
  if (card.buttons.empty()) card.text += "\n" + decision.next;
  return card;
}

}  // namespace

chat::Home home_page(const std::vector<Decision>& decisions, std::string_view account) {
  chat::Home home{.title = decisions.empty() ? "Nothing is waiting for you"
                                             : fmt::format("Waiting for you: {}", decisions.size())};
  for (const Decision& decision : std::span(decisions).first(std::min(decisions.size(), most_cards))) {
    home.cards.push_back(card_for(decision, account));
  }
  if (decisions.size() > most_cards) home.cards.push_back({.text = "`crewd inbox` lists the rest."});
  return home;
}

HomePages::HomePages(Scope& scope, Clock& clock, store::Database& db, const config::Live& config,
                     chat::Channels& channels, queue::Outbox& outbox, crew::Tasks& tasks)
    : scope_(scope), clock_(clock), db_(db), config_(config), channels_(channels) {
  channels.home_opened = [this](const std::string& account, const std::string& user) {
    scope_.spawn("home page", show({account, user}, true));
  };
  // Whatever joins or leaves the queue posts a message or saves a task.
  const auto changed = [this](store::Transaction& tx, const auto& /*row*/) {
    if (!shown_.empty()) tx.after_commit([this] { refresh(); });
  };
  outbox.on_settled(changed);
  tasks.on_saved(changed);
}

void HomePages::refresh() {
  if (!shown_.empty() && !std::exchange(refreshing_, true)) scope_.spawn("home pages", refresh_soon());
}

Task<> HomePages::refresh_soon() {
  co_await clock_.sleep(gather_changes_for);
  refreshing_ = false;
  for (const auto& [viewer, decisions] : shown_) scope_.spawn("home page", show(viewer, false));
}

Task<> HomePages::show(Viewer viewer, bool opened) {
  const auto& [account_id, user] = viewer;
  const auto config = config_.get();
  const config::Account* account = config->find_account(account_id);
  const auto channel = channels_.find(account_id);
  if (account == nullptr || !channel) co_return;
  std::optional<chat::Person> person;
  if (account->owners.empty()) person = co_await channel->person(user);
  if (!routing::is_owner(*account, {.id = user}, person && person->is_admin)) {
    shown_.erase(viewer);
    co_return channel->show_home(user, {.title = "This page is for the crew's owners"});
  }
  auto decisions = decision_queue(db_, clock_.now(), decisions_counted);
  if (opened || decisions != shown_[viewer]) channel->show_home(user, home_page(decisions, account_id));
  for (Decision& decision : decisions) decision.detail.clear();
  shown_[viewer] = std::move(decisions);
}

}  // namespace crewd::decisions
