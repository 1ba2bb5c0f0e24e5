// Who and where, as one app sees them: our bots, people, groups and DMs. Each is asked about once, to spare the
// tenant's quota. Use from the event loop only.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "crewd/platform/adapter.hpp"
#include "crewd/platform/state.hpp"

#include "api.hpp"
#include "item.hpp"

namespace crewd::feishu {

/// Stores a value in a map that must not grow for ever. What is dropped is looked up again.
template <class T>
T& keep(std::map<std::string, T>& map, const std::string& key, T value) {
  constexpr std::size_t most_kept = 5000;
  if (map.size() >= most_kept) map.erase(map.begin());
  return map[key] = std::move(value);
}

struct Group {
  std::string name;
  bool has_topics = false;  ///< Every message at its top level begins a thread.
  bool is_public = false;
  bool is_dissolved = false;
  std::string tenant;
};
[[nodiscard]] Group read_group_facts(const Json& chat);

/// Ids have no prefix, unless they are crewd's own types'.
class Directory {
 public:
  Directory(const platform::Services& services, std::string account, std::shared_ptr<Api> api);

  [[nodiscard]] const std::string& account() const { return account_; }
  /// The account's settings as they are now; the defaults once a reload has removed it.
  [[nodiscard]] std::shared_ptr<const config::Account> settings() const;
  /// Whether the config admits the group. Nothing optional is looked up for others.
  [[nodiscard]] bool serves(const std::string& chat) const;

  /// Learns who the bot is, unless that is known.
  Task<Done> identify();
  [[nodiscard]] const BotProfile& self() const { return self_; }
  /// Which of this gateway's bots that is, if any. An app knows other apps' bots, and at times its own, by ids that
  /// they do not know themselves, so a bot is also known by its name.
  [[nodiscard]] std::optional<BotProfile> our_bot(const Party& party);

  /// Empty when Feishu does not say at once.
  Task<chat::Person> person(std::string id);
  Task<Group> group(std::string chat);
  void learn_name(const Party& party);
  void forget_group(const std::string& chat) { groups_.erase(chat); }
  [[nodiscard]] bool is_private(const std::string& chat) const;
  /// As compose() needs it, from one of crewd's ids. It asks nothing.
  [[nodiscard]] Party describe(std::string_view id);

  // Feishu neither lists DMs nor finds one by its person, so they are stored.
  Task<> note_direct(Party person, std::string chat);
  [[nodiscard]] std::string direct_with(const std::string& person) const { return state_.get("dm with " + person); }
  [[nodiscard]] std::string person_in(const std::string& chat) const { return state_.get("person in " + chat); }

  Task<Result<std::vector<chat::Conversation>, Fault>> conversations();
  /// For a chat, or a person's DM.
  Task<Result<chat::Audience, Fault>> audience(std::string id);

 private:
  [[nodiscard]] std::vector<BotProfile> our_bots() const;
  Task<Answer> ask_briefly(Call call);
  Task<Result<std::set<std::string>, Fault>> union_ids_in(std::string chat);

  platform::Services services_;
  std::string account_;
  std::shared_ptr<Api> api_;
  platform::State state_;
  BotProfile self_;
  std::map<std::string, chat::Person> people_;
  std::map<std::string, std::string> names_;
  std::map<std::string, Group> groups_;
  std::map<std::string, std::string> aliases_;  ///< Other open_ids of our bots, with their app ids.
  bool may_read_people_ = true;
};

}  // namespace crewd::feishu
