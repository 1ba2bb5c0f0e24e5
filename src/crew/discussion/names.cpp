#include "names.hpp"

#include <algorithm>
#include <cctype>

#include "crewd/agent/places.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/forms/markdown.hpp"
#include "crewd/intake/records.hpp"

#include "../tasks/steps.hpp"

namespace crewd::crew {
namespace {

/// How far back a person's request for an agent is looked for.
constexpr int messages_searched = 200;

bool continues_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '-' || letter == '/';
}

/// The agent whose id or name the text starts with; the longest, so that "cto-2" is not "cto".
const config::Agent* agent_named_at(const config::Snapshot& config, std::string_view text) {
  const config::Agent* found = nullptr;
  std::size_t longest = 0;
  for (const config::Agent& agent : config.agents) {
    for (const std::string_view name : {std::string_view(agent.id), std::string_view(agent.name)}) {
      if (name.size() <= longest || !equal_ignoring_case(text.substr(0, name.size()), name)) continue;
      const std::string_view after = text.substr(name.size());
      const bool joined = after.size() > 1 && (after[0] == '.' || after[0] == '_') && continues_name(after[1]);
      if (joined || (!after.empty() && continues_name(after[0]))) continue;
      found = &agent;
      longest = name.size();
    }
  }
  return found;
}

void add_once(std::vector<std::string>& agents, const std::string& agent) {
  if (!agent.empty() && !contains_ignoring_case(agents, agent)) agents.push_back(agent);
}

}  // namespace

std::vector<std::string> named_in(const config::Snapshot& config, std::string_view text) {
  std::vector<std::string> agents;
  if (!text.contains('@')) return agents;
  const std::string prose = chat::without_code(text);
  for (const std::string_view line : lines(prose)) {
    if (forms::is_quoted(line)) continue;
    for (std::size_t at = 0; at < line.size(); ++at) {
      if (line[at] != '@' || (at > 0 && continues_name(line[at - 1]))) continue;
      if (const auto* agent = agent_named_at(config, line.substr(at + 1))) add_once(agents, agent->id);
    }
  }
  return agents;
}

Names::Names(const config::Live& config, const chat::History& history, intake::Intake& intake, queue::Outbox& outbox)
    : config_(config), history_(history), intake_(intake) {
  outbox.on_settled([this](store::Transaction& tx, const queue::OutboxRow& row) { posted(tx, row); });
}

std::vector<std::string> Names::addressees(const queue::Outgoing& post) const {
  const auto config = config_.get();
  std::vector<std::string> agents = named_in(*config, post.text);
  std::erase(agents, post.agent);
  const std::vector<std::string> named = agents;
  for (const routing::Bot& bot : intake_.bots()) {
    if (!chat::mentions(post.text, bot.user_id)) continue;
    const config::Account* account = config->find_account(bot.account);
    if (account == nullptr) continue;
    // In "<@shared bot> @builder", the name says which of the bot's agents is meant.
    const auto shares_it = [&](const std::string& agent) {
      return agent::seat_of(*config, agent, post.to).account == bot.account;
    };
    if (!std::ranges::any_of(named, shares_it))
      add_once(agents, agent::agent_at(*config, {bot.account, post.to.conversation}));
  }
  std::erase(agents, post.agent);
  return agents;
}

std::string Names::handle(const std::string& agent, const chat::Address& thread) const {
  const auto config = config_.get();
  const chat::Address seat = agent::seat_of(*config, agent, thread);
  const auto bots = intake_.bots();
  const auto bot = std::ranges::find(bots, seat.account, &routing::Bot::account);
  const bool has_mention =
      bot != bots.end() && agent::agent_at(*config, seat) == agent && seat.account != config::local_account;
  return has_mention ? fmt::format("<@{}>", bot->user_id) : "@" + agent;
}

intake::Addressee Names::summons_for(const std::string& agent, const chat::Address& thread) const {
  const auto config = config_.get();
  const queue::Wake wake = agent::wake_in(*config, agent, agent::seat_of(*config, agent, thread));
  const auto asks_for_it = [&](const chat::HistoryRow& row) {
    return row.author == chat::Author::person && !row.hidden &&
           contains_ignoring_case(named_in(*config, row.text), agent);
  };
  return {.route = {.agent = agent, .session = wake.session, .reply_to = wake.reply_to, .at_home = wake.at_home},
          .own_bot = agent::agent_at(*config, wake.reply_to) == agent,
          .invited = std::ranges::any_of(history_.between(thread, 0, history_.latest_sequence(), messages_searched),
                                         asks_for_it)};
}

void Names::posted(store::Transaction& tx, const queue::OutboxRow& row) {
  if (row.notice || !row.hands_over || row.agent.empty() || !row.replaces.empty()) return;
  if (!row.text.contains('@') || row.message.empty()) return;
  const auto config = config_.get();
  if (intake::known_conversation(tx.db(), row.to.conversation).kind != chat::Kind::channel) return;
  const chat::Address thread{row.to.account, row.to.conversation, row.to.thread.empty() ? row.message : row.to.thread};
  // A name in a closeout or a checkpoint says who owns something, and asks for nothing.
  for (const std::string& agent : named_in(*config, without_entries(row.text))) {
    if (agent != row.agent) intake_.summon(tx, row, summons_for(agent, thread));
  }
}

}  // namespace crewd::crew
