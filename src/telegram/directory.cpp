#include "directory.hpp"

#include "crewd/base/text.hpp"

namespace crewd::telegram {
namespace {

/// For what grows with traffic. A reply to an older post is placed by the gateway's own history.
constexpr Duration kept_for = 24h * 90;

std::string spot_text(const Spot& spot) { return spot.conversation + " " + spot.thread; }

std::optional<Spot> spot_from(const std::string& text) {
  const auto space = text.find(' ');
  if (space == std::string::npos) return std::nullopt;
  return Spot{text.substr(0, space), text.substr(space + 1)};
}

std::string task_key(const Place& topic) { return fmt::format("task {} {}", topic.chat, topic.topic); }

}  // namespace

Task<Result<>> Directory::note_our_bot(wire::Me bot) const {
  const std::string id = user_id(bot.id);
  if (our_bot(bot.username) == id) co_return Result<>();
  co_return co_await state_.set({{"bot " + lower(bot.username), id}, {"name " + id, "@" + bot.username}});
}

std::string Directory::our_bot(std::string_view username) const { return state_.get("bot " + lower(username)); }

std::vector<std::string> Directory::our_bots() const { return state_.values_under("bot "); }

Task<Result<>> Directory::note_person(wire::Peer person, std::string chat) const {
  const std::string id = user_id(person.id);
  std::vector<platform::State::Entry> news{{"name " + id, person.name(), kept_for},
                                           {fmt::format("member {} {}", chat, id), id, kept_for}};
  std::erase_if(news, [this](const auto& entry) { return state_.get(entry.key) == entry.value; });
  if (news.empty() || person.is_bot || person.id <= 0) co_return Result<>();
  co_return co_await state_.set(std::move(news));
}

std::string Directory::name_of(std::string_view user) const { return state_.get(fmt::format("name {}", user)); }

std::vector<std::string> Directory::people_in(const std::string& chat) const {
  return state_.values_under(fmt::format("member {} ", chat));
}

Task<Result<>> Directory::note_name(chat::Conversation conversation) const {
  const std::string key = "title " + conversation.id;
  const std::string value = spot_text({conversation.id, conversation.name});
  if (conversation.name.empty() || state_.get(key) == value) co_return Result<>();
  co_return co_await state_.set(key, value, kept_for);
}

std::vector<chat::Conversation> Directory::named_conversations() const {
  std::vector<chat::Conversation> all;
  for (const std::string& value : state_.values_under("title ")) {
    if (auto pair = spot_from(value)) all.push_back({std::move(pair->conversation), std::move(pair->thread)});
  }
  return all;
}

Task<Result<>> Directory::note_post(std::string chat, std::string id, Spot spot) const {
  return state_.set(fmt::format("post {} {}", chat, id), spot_text(spot), kept_for);
}

std::optional<Spot> Directory::spot_of_post(const std::string& chat, const std::string& id) const {
  return spot_from(state_.get(fmt::format("post {} {}", chat, id)));
}

Task<Result<>> Directory::note_topic(Spot thread, std::optional<std::int64_t> topic) const {
  std::vector<platform::State::Entry> entries{{"topic " + spot_text(thread), topic ? std::to_string(*topic) : ""}};
  entries.push_back({"unlinked " + spot_text(thread), topic > 0 ? "yes" : ""});
  if (topic > 0) entries.push_back({task_key({current_place(thread.conversation).chat, *topic}), spot_text(thread)});
  return state_.set(std::move(entries));
}

std::optional<std::int64_t> Directory::topic_of(const Spot& thread) const {
  return to_integer(state_.get("topic " + spot_text(thread)));
}

std::optional<Spot> Directory::thread_in(const Place& topic) const { return spot_from(state_.get(task_key(topic))); }

bool Directory::owes_link(const Spot& thread) const { return !state_.get("unlinked " + spot_text(thread)).empty(); }

Task<Result<>> Directory::note_link(Spot thread) const { return state_.set("unlinked " + spot_text(thread), ""); }

Task<Result<>> Directory::note_move(std::string from, std::string to) const {
  return state_.set({{"moved " + from, to}, {"former " + to, from}});
}

Place Directory::current_place(std::string_view conversation) const {
  Place place = place_of(conversation);
  if (!place.is_basic_group()) return place;
  if (std::string moved = state_.get("moved " + place.chat); !moved.empty()) place.chat = std::move(moved);
  return place;
}

std::string Directory::former_id(const std::string& chat) const { return state_.get("former " + chat); }

}  // namespace crewd::telegram
