#include "crewd/queue/sender.hpp"

#include <algorithm>

#include "crewd/base/files.hpp"
#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/queue/renames.hpp"

namespace crewd::queue {
namespace {

constexpr int lanes_per_account = 32;
/// How long one message is tried, in awake time, before it is parked.
constexpr Duration patience = 72h;

/// Empty for a post that answers no message there, or one from long ago.
std::string message_answered(store::Database& db, const OutboxRow& row) {
  return db.text(R"(SELECT json_extract(details, '$.message') FROM inbox
                    WHERE id > (SELECT max(id) - 1000 FROM inbox) AND reply = ? AND conversation = ? ORDER BY id DESC)",
                 {row.key, row.to.conversation});
}

/// The running account that a binding names for this conversation; empty when there is none.
std::string host_of(const config::Snapshot& config, const std::string& conversation) {
  for (const config::Binding& binding : config.bindings) {
    const config::Account* account = binding.peer == conversation ? config.find_account(binding.account) : nullptr;
    if (account != nullptr && account->unusable.empty()) return account->id;
  }
  return {};
}

}  // namespace

chat::Persona persona_of(const config::Agent& agent, const chat::History& history, const chat::Address& thread) {
  return {agent.name, agent.emoji, agent.avatar_url, history.shares_account(thread, agent.id)};
}

OutboxSender::OutboxSender(Scope& scope, Clock& clock, store::Writer& writer, const config::Live& config,
                           const chat::Channels& channels, chat::History& history, Outbox& outbox)
    : scope_(scope),
      clock_(clock),
      writer_(writer),
      config_(config),
      channels_(channels),
      history_(history),
      outbox_(outbox) {}

void OutboxSender::start() {
  uncertain_up_to_ = outbox_.latest_id();
  outbox_.added_ = [this](const chat::Address& to) { enqueue(to); };
  for (const chat::Address& to : outbox_.pending_addresses()) enqueue(to);
}

bool OutboxSender::idle() const {
  return std::ranges::all_of(lanes_, [](const auto& entry) { return entry.second.known.empty(); });
}

void OutboxSender::enqueue(const chat::Address& to) {
  const chat::Address conversation{to.account, to.conversation, ""};
  Lanes& lanes = lanes_[conversation];
  if (!lanes.known.insert(to).second) return;
  lanes.waiting.push_back(to);
  add_lane(conversation);
}

void OutboxSender::add_lane(const chat::Address& conversation) {
  Lanes& lanes = lanes_[conversation];
  int& of_account = lanes_of_account_[conversation.account];
  if (lanes.running >= std::ssize(lanes.known) || (lanes.running > 0 && of_account >= lanes_per_account)) return;
  ++lanes.running;
  ++of_account;
  scope_.spawn("delivery", run_lane(conversation));
}

/// A conversation whose only lane is stuck may have threads waiting for another.
void OutboxSender::offer_lane(const std::string& account) {
  for (auto each = lanes_.lower_bound({account, "", ""});
       each != lanes_.end() && each->first.account == account && lanes_of_account_[account] < lanes_per_account;
       ++each) {
    add_lane(each->first);
  }
}

Task<> OutboxSender::run_lane(chat::Address conversation) {
  Lanes& lanes = lanes_[conversation];
  const Finally leave([&] {
    --lanes_of_account_[conversation.account];
    if (--lanes.running == 0) lanes_.erase(conversation);
    offer_lane(conversation.account);
  });
  while (!lanes.waiting.empty()) {
    const chat::Address to = std::move(lanes.waiting.front());
    lanes.waiting.pop_front();
    std::int64_t in_hand = 0;
    try {
      while (auto row = outbox_.next(to)) {
        in_hand = row->id;
        co_await deliver(std::move(*row));
      }
      lanes.known.erase(to);
      continue;
    } catch (const std::exception& exception) {
      if (is_cancellation(exception)) throw;
      log::error("delivery to {} failed and will be tried again: {}", to.conversation, exception.what());
    }
    uncertain_up_to_ = std::max(uncertain_up_to_, in_hand);
    co_await clock_.sleep(10s);
    lanes.waiting.push_back(to);
  }
}

Task<> OutboxSender::deliver(OutboxRow row) {
  const auto channel = co_await channel_for(row);
  if (!channel) {
    row.error = fmt::format(R"(the account "{}" is not running)", row.to.account);
  } else if (row.parts.empty()) {
    row.parts = channel->split(row.text);
    if (row.parts.empty()) row.parts.emplace_back();
    if (row.parts.size() > 1) co_await writer_.commit([&](auto& tx) { outbox_.save_progress(tx, row); });
  }
  // After a restart between parts, the first of those that remain stands for the message.
  std::optional<chat::Posted> first;
  // After a restore, not only the next part may be out already, but all of them.
  const bool uncertain = row.id <= uncertain_up_to_;
  while (row.error.empty()) {
    auto post = co_await post_for(row, row.parts_sent);
    if (post) post->uncertain = uncertain;
    const std::string changed = post ? post->replaces : "";
    const Result<chat::Posted> sent = post ? co_await send(row, std::move(*post)) : std::unexpected(post.error());
    if (!sent) {
      row.error = sent.error().message;
      break;
    }
    if (!first) first = *sent;
    if (row.parts_sent == 0) row.message = sent->id.empty() ? changed : sent->id;
    if (++row.parts_sent == row.parts.size()) break;
    co_await writer_.commit([&](auto& tx) { outbox_.save_progress(tx, row); });
  }
  row.delivery = row.error.empty() ? Delivery::delivered : Delivery::parked;
  if (!row.error.empty()) {
    log::error("[{}] a message to {} cannot be delivered: {}", row.to.account, row.to.conversation, row.error);
  }
  co_await writer_.commit([&](store::Transaction& tx) {
    record(tx, row, first.value_or(chat::Posted{row.to.conversation}));
    outbox_.settle(tx, row);
  });
}

/// An account can be missing for a while, between a bad edit and its repair. If it comes back under another name, the
/// row is readdressed.
Task<std::shared_ptr<chat::Channel>> OutboxSender::channel_for(OutboxRow& row) {
  const Duration deadline = clock_.awake() + patience;
  for (int attempt = 0;; ++attempt) {
    row.to.account = current_name(writer_.db(), *config_.get(), row.to.account);
    auto channel = channels_.find(row.to.account);
    if (channel || clock_.awake() >= deadline) co_return channel;
    co_await nudged_.wait_for(clock_, backoff(attempt, 100ms, 30s));
  }
}

Task<Result<chat::Post>> OutboxSender::post_for(const OutboxRow& row, std::size_t part) {
  const auto config = config_.get();
  chat::Post post{.to = row.to,
                  .key = outbox_.stamp(part == 0 ? row.key : fmt::format("{}#{}", row.key, part + 1)),
                  .text = row.parts.at(part),
                  .since = row.draft_since.value_or(row.added_at)};
  if (const auto* agent = config->find_agent(row.agent)) post.persona = persona_of(*agent, history_, row.to);
  if (part + 1 == row.parts.size()) post.buttons = row.buttons;
  const config::Account* account = config->find_account(row.to.account);
  if (account != nullptr && account->platform->can.quotes) {
    post.thread_title = history_.title_of(row.to);
    if (account->quotes == config::ReplyTo::all || (account->quotes == config::ReplyTo::first && part == 0)) {
      post.quotes = message_answered(writer_.db(), row);
    }
  }
  if (part > 0) co_return post;

  post.draft = outbox_.stamp(row.draft);
  if (const auto earlier = row.replaces.empty() ? std::nullopt : outbox_.find(row.replaces)) {
    post.replaces = earlier->message;
    post.replaced_key = outbox_.stamp(earlier->key);
  }
  if (!row.file.empty()) {
    const std::size_t limit = account != nullptr ? account->max_file_bytes : 0;
    CREWD_CO_TRY(auto&& content, co_await offload([&] { return read_beneath(row.file_root, row.file, limit); }));
    post.file_name = row.file.filename();
    post.file_content = mask_secrets(std::move(content));
  }
  co_return post;
}

Task<Result<chat::Posted>> OutboxSender::send(OutboxRow& row, chat::Post post) {
  const Duration deadline = clock_.awake() + patience;
  for (int attempt = 0;; ++attempt) {
    const auto channel = co_await channel_for(row);
    if (!channel) co_return fail(R"(the account "{}" is not running)", row.to.account);
    post.to = row.to;
    auto sent = co_await channel->deliver(post);
    if (sent) co_return std::move(*sent);
    const chat::Fault& fault = sent.error();
    if (const std::string host = fault.is_no_member ? host_of(*config_.get(), row.to.conversation) : "";
        !host.empty() && host != row.to.account) {
      row.to.account = host;
      post.persona.must_show = true;
      continue;
    }
    if (fault.kind == chat::Fault::Kind::permanent || clock_.awake() >= deadline) co_return fail("{}", fault.message);
    post.uncertain = post.uncertain || fault.kind == chat::Fault::Kind::uncertain;
    if (attempt % 20 == 0) {
      log::warn("[{}] a message to {} will be tried again: {}", row.to.account, row.to.conversation, fault.message);
    }
    if (fault.retry_after) {
      co_await clock_.sleep(std::max<Duration>(*fault.retry_after, 100ms));
    } else {
      co_await nudged_.wait_for(clock_, backoff(attempt, 500ms, 30s));
    }
  }
}

void OutboxSender::record(store::Transaction& tx, const OutboxRow& row, const chat::Posted& posted) {
  if (row.message.empty()) return;
  const auto channel = channels_.find(row.to.account);
  const std::string attached = row.file.empty() ? "" : fmt::format("\n[file: {}]", (row.file_root / row.file).string());
  chat::HistoryRow entry{.conversation = posted.conversation,
                         .id = row.message,
                         .ordinal = posted.ordinal,
                         .root = row.to.thread.empty() ? row.message : row.to.thread,
                         .at = tx.now(),
                         .author = row.notice ? chat::Author::daemon : chat::Author::agent,
                         .sender = channel ? channel->identity().user_id : "",
                         .text = row.text + attached,
                         .buttons = row.buttons,
                         .account = row.to.account,
                         .agent = row.agent,
                         .session = row.session,
                         .hidden = row.notice};
  if (const auto known = row.replaces.empty() ? std::nullopt : history_.find(entry.conversation, entry.id)) {
    // What the gateway adds to an agent's message is no part of what the agent said.
    if (row.notice && known->author == chat::Author::agent) entry.text = known->text;
    history_.revise(tx, entry);
  } else if (!entry.text.empty()) {
    history_.record(tx, entry);
  }
}

}  // namespace crewd::queue
