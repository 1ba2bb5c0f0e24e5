#include <algorithm>

#include "crewd/base/text.hpp"

#include "account_settings.hpp"
#include "channel_rules.hpp"

namespace crewd::config {
namespace {

constexpr std::int64_t most_history = 200;
constexpr std::int64_t usual_channel_history = 50;
constexpr std::int64_t largest_chunk = 8000;
constexpr std::int64_t any_size = 1'000'000;

std::optional<int> read_history_limit(const Setting& setting) {
  const std::optional<std::int64_t> limit = setting.integer(0, any_size);
  return limit ? std::optional(static_cast<int>(std::min(*limit, most_history))) : std::nullopt;
}

void read_history(const Layers& layers, Account& account) {
  const Setting thread = layers["thread"];
  const auto whole_channel = thread["historyScope"].choice<bool>({{"thread", false}, {"channel", true}});
  const std::optional<int> limit =
      read_history_limit(layers["historyLimit"].otherwise(layers.file["messages"]["groupChat"]["historyLimit"]));
  account.thread_history = read_history_limit(thread["initialHistoryLimit"]).value_or(account.thread_history);
  if (limit == 0) account.thread_history = 0;
  account.channel_history = limit.value_or(whole_channel == true ? usual_channel_history : account.channel_history);
  account.dm_history = read_history_limit(layers["dmHistoryLimit"]).value_or(0);
  thread["inheritParent"].read(account.inherit_parent);
}

std::string shortcode(std::string_view written) { return replace_all(trim(written), ":", ""); }

void read_reactions(const Layers& layers, Account& account) {
  const Setting messages = layers.file["messages"];
  if (const auto ack = layers["ackReaction"].otherwise(messages["ackReaction"]).text()) {
    account.ack_reaction = shortcode(*ack);
  }
  layers["ackReactionScope"]
      .otherwise(messages["ackReactionScope"])
      .read<AckScope>(account.ack_scope, {{"group-mentions", AckScope::group_mentions},
                                          {"group-all", AckScope::group_all},
                                          {"direct", AckScope::direct},
                                          {"all", AckScope::all},
                                          {"off", AckScope::off},
                                          {"none", AckScope::off}});
  account.typing_reaction = shortcode(layers["typingReaction"].text().value_or(""));
}

}  // namespace

void read_manners(const Layers& layers, Account& account) {
  read_history(layers, account);
  read_reactions(layers, account);
  if (layers.platform.can.quotes) {
    account.quotes = read_reply_to(layers["replyToMode"]).value_or(account.quotes);
  } else {
    const ReplyTo usual = read_reply_to(layers["replyToMode"]).value_or(ReplyTo::off);
    account.reply_to_direct = read_reply_to(layers["replyToModeByChatType"]["direct"]).value_or(usual);
    account.reply_to_group = read_reply_to(layers["replyToModeByChatType"]["group"]).value_or(usual);
  }
  for (const Setting& layer : {layers.root, layers.own}) {
    layer["streaming"]["mode"].read<bool>(account.stream_partial,
                                          {{"off", false}, {"partial", true}, {"block", false}, {"progress", false}});
  }
  if (const auto limit = layers["textChunkLimit"].integer(1, any_size)) {
    account.chunk_limit = static_cast<std::size_t>(std::min(*limit, largest_chunk));
  }
  if (const auto megabytes = layers["mediaMaxMb"].number(0, 1024)) {
    account.max_file_bytes = static_cast<std::size_t>(*megabytes * (1 << 20));
  }
  layers["responsePrefix"].otherwise(layers.file["messages"]["responsePrefix"]).read(account.response_prefix);
}

}  // namespace crewd::config
