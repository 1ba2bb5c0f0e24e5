#include "crewd/routing/decision.hpp"

#include <algorithm>
#include <array>

namespace crewd::routing {
namespace {

struct Wording {
  Reason reason;
  std::string_view name;
  std::string_view sentence;
};

constexpr auto wordings = std::to_array<Wording>({
    {Reason::mentioned, "mentioned", "It mentions this bot."},
    {Reason::direct_message, "direct_message", "It is a direct message from someone who is allowed to send one."},
    {Reason::no_mention_needed, "no_mention_needed", "This channel needs no mention."},
    {Reason::holds_thread, "holds_thread", "This bot was last addressed in the thread, or spoke first in it."},
    {Reason::command, "command", "It is a chat command, which the gateway answers itself."},
    {Reason::own_message, "own_message", "This bot wrote it."},
    {Reason::unknown_account, "unknown_account", "The account is no longer in the config."},
    {Reason::bots_not_allowed, "bots_not_allowed", "A bot wrote it, and allowBots is off here."},
    {Reason::channel_not_allowed, "channel_not_allowed",
     "This account does not serve the channel. With groupPolicy allowlist, it needs an entry that is enabled."},
    {Reason::channel_name_unknown, "channel_name_unknown",
     "The config restricts channels by name, and this channel's name could not be found. List channels by id."},
    {Reason::dm_disabled, "dm_disabled", "Direct messages are off for this account."},
    {Reason::dm_not_allowed, "dm_not_allowed", "The sender is not in allowFrom."},
    {Reason::needs_pairing, "needs_pairing", "The sender has not been paired. See `crewd pairing list`."},
    {Reason::sender_not_allowed, "sender_not_allowed", "The sender is not among the users allowed here."},
    {Reason::command_not_allowed, "command_not_allowed", "The sender may not give commands."},
    {Reason::no_agent, "no_agent", "No binding matches, and there is no default agent."},
    {Reason::another_bot_mentioned, "another_bot_mentioned", "It is addressed to another of our bots."},
    {Reason::another_bot_holds_thread, "another_bot_holds_thread", "Another of our bots has this thread."},
    {Reason::someone_else_mentioned, "someone_else_mentioned", "It mentions someone else, and not this bot."},
    {Reason::not_mentioned, "not_mentioned", "It would have needed to mention this bot."},
    {Reason::empty, "empty", "It has no text and no file."},
    {Reason::too_many_bot_turns, "too_many_bot_turns", "The bots have had their turns here; a person must speak next."},
    {Reason::bot_too_fast, "bot_too_fast", "This bot has sent more messages than botLoopProtection allows."},
    {Reason::handover_refused, "handover_refused", "The agent that wrote it may not hand work to this one."},
    {Reason::already_answered, "already_answered",
     "This bot had already answered it, from another gateway or before a restore."},
    {Reason::too_old, "too_old", "It was missed, and was too old to act on when it was found."},
    {Reason::deleted, "deleted", "It was deleted before an agent had seen it."},
});

}  // namespace

std::string_view name(Reason reason) { return std::ranges::find(wordings, reason, &Wording::reason)->name; }

std::string_view explain(std::string_view name) {
  const auto found = std::ranges::find(wordings, name, &Wording::name);
  return found == wordings.end() ? name : found->sentence;
}

}  // namespace crewd::routing
