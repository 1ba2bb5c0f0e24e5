#include "answers.hpp"

#include "crewd/base/text.hpp"
#include "crewd/phrases/approvals.hpp"
#include "crewd/phrases/commands.hpp"
#include "crewd/queue/owners.hpp"
#include "crewd/queue/renames.hpp"

#include "wording.hpp"

namespace crewd::permissions {
namespace {

std::vector<std::int64_t> requests_open_at(store::Database& db, const ApprovalCards& cards, const chat::Address& where,
                                           std::int64_t ordinal) {
  std::vector<std::int64_t> ids;
  for (const Approval& approval : undecided_approvals(db)) {
    if (cards.can_answer(approval, where, ordinal)) ids.push_back(approval.id);
  }
  return ids;
}

/// A plain reply counts only beside a card, so that elsewhere "approve" stays a word for the agent.
std::optional<std::string> command_for_reply(store::Database& db, const ApprovalCards& cards,
                                             const chat::Message& message, std::string_view text) {
  const std::optional<TypedAnswer> typed = parse_typed_answer(text);
  if (!typed) return std::nullopt;
  const auto open =
      requests_open_at(db, cards, {message.account, message.conversation.id, message.thread}, message.ordinal);
  if (open.empty()) return std::nullopt;
  const std::optional<std::int64_t> id = typed->id || open.size() > 1 ? typed->id : open.front();
  return fmt::format("/{} {} {}", typed->answer == Answer::deny ? "deny" : "approve", id ? std::to_string(*id) : "",
                     typed->answer == Answer::always ? "always" : "");
}

Result<std::int64_t> only_open_request(store::Database& db, const ApprovalCards& cards, const queue::Wake& wake,
                                       chat::Language in) {
  // The platform's own kind of command is no message, and has no place among them.
  const auto said = chat::History(db).find(wake.reply_to.conversation, wake.message);
  const auto open = requests_open_at(db, cards, wake.reply_to, said ? said->ordinal : INT64_MAX);
  if (open.empty()) return fail("{}", phrases::nothing_to_approve(in));
  if (open.size() > 1) return fail("{}", phrases::several_requests(in, open.front()));
  return open.front();
}

Result<> answer_from_chat(store::Transaction& tx, const intake::Invocation& invocation, const config::Snapshot& config,
                          ApprovalService& approvals, const ApprovalCards& cards) {
  const queue::Wake& wake = invocation.wake;
  const std::optional<TypedAnswer> typed = parse_typed_answer(invocation.name + " " + invocation.argument);
  const chat::Language in = invocation.language;
  if (!typed) return fail("{}", phrases::approve_usage(in));
  CREWD_TRY(const auto& id, typed->id ? *typed->id : only_open_request(tx.db(), cards, wake, in));
  const std::optional<Approval> approval = find_approval(tx.db(), id);
  if (approval && !queue::may_decide(config, queue::current_name(tx.db(), config, approval->thread.account), wake)) {
    return fail("{}", phrases::only_owner_decides(in, id));
  }
  const bool has_name = !wake.sender_name.empty() && wake.sender_name != wake.sender;
  return approvals.decide(tx, id, typed->answer,
                          has_name ? fmt::format("{} ({})", wake.sender_name, wake.sender) : wake.sender);
}

}  // namespace

void add_approval_commands(intake::Commands& commands, const config::Live& config, store::Database& db,
                           ApprovalService& approvals, const ApprovalCards& cards) {
  const auto run = [&config, &approvals, &cards](store::Transaction& tx, const intake::Invocation& invocation) {
    const Result<> decided = answer_from_chat(tx, invocation, *config.get(), approvals, cards);
    return decided ? std::string() : decided.error().message;
  };
  commands.add({"approve", "[number] [always]", phrases::approve_does, run});
  commands.add({"deny", "[number]", phrases::deny_does, run});
  commands.add([&db, &cards](const chat::Message& message, std::string_view text) {
    return command_for_reply(db, cards, message, text);
  });
}

}  // namespace crewd::permissions
